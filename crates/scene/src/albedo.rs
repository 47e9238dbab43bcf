//! A guess at the colour of whatever stands near a surface.

use rastrum_geometry::Topology;
use rastrum_math::Rgb;
use rastrum_math::nalgebra::Vector3;
use rastrum_shading::pbr::Microfacets;
use rastrum_shading::{Material, Overrides, Reflectance};

use crate::{Appearance, Object, Scene};

/// Of a larger scene, only about this many objects are looked at.
const SAMPLE: usize = 256;

/// What a map, vertex colours or a user's shader are taken to reflect. Finding out would read all of them.
const UNKNOWN: Rgb = Rgb::new(0.5, 0.5, 0.5);

/// [`Microfacets::albedo`] does not depend on it.
const ANY_ROUGHNESS: f32 = 1.0;

impl Scene {
    /// About the share of light that the surfaces which cast shadows reflect. Each counts by the area of its box.
    /// Nothing is known unless one of them has a material.
    pub fn mean_albedo(&self, overrides: Overrides) -> Option<Rgb> {
        let mut sum = Vector3::zeros();
        let mut total_area = 0.0;
        let mut is_known = false;
        for object in self.objects.iter().step_by(self.objects.len() / SAMPLE + 1) {
            let area = box_area(object);
            if let Some(albedo) = albedo(object, overrides).filter(|_| area.is_finite()) {
                sum += Vector3::from(albedo.clamp(0.0, 1.0).to_array()).cast::<f64>() * area;
                total_area += area;
                is_known |= area > 0.0 && material_of(object).is_some();
            }
        }
        is_known.then(|| <[f32; 3]>::from((sum / total_area).cast::<f32>()).into())
    }
}

/// Also one that follows a vertex shader of the user's.
fn material_of(object: &Object) -> Option<&Material> {
    match &object.appearance {
        Appearance::Program(program) => program.material(),
        Appearance::Material(material) => Some(material),
    }
}

/// None, if it blocks no light. The gloss of every PBR material is taken to be that of the default dielectric.
fn albedo(object: &Object, overrides: Overrides) -> Option<Rgb> {
    if !object.casts_shadows || object.mesh.topology() != Topology::Triangles {
        return None;
    }
    let Some(material) = material_of(object) else { return Some(UNKNOWN) };
    let varies = material.base_color.map.is_some() || object.mesh.colors().is_some();
    let base = if varies { material.base_color.factor * UNKNOWN } else { material.base_color.factor };
    let albedo = match overrides.reflectance.unwrap_or(material.reflectance) {
        Reflectance::Pbr => {
            Microfacets::metallic_roughness(base, material.metallic.factor, ANY_ROUGHNESS).albedo()
        }
        _ => base,
    };
    object.material_shader(material, overrides).casts_shadows().then_some(albedo)
}

/// That of three sides of the mesh's box, in the world.
fn box_area(object: &Object) -> f64 {
    let size = object.mesh.clusters().bounds().size();
    let [x, y, z] = [0, 1, 2].map(|axis| object.transform.matrix().column(axis).norm() * size[axis]);
    x * y + y * z + z * x
}
