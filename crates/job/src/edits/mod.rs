//! Changes to every material and mesh of a scene, for trying a technique on any model.
//!
//! ```
//! use rastrum_geometry::shapes;
//! use rastrum_job::edits::{Edits, Relief, Swatch};
//! use rastrum_scene::Scene;
//! use rastrum_shading::Material;
//! use rastrum_texture::Pattern;
//!
//! let mut scene = Scene::default();
//! scene.add(shapes::icosphere(1.0, 1)?, Material::default());
//! let craters = Relief { map: Swatch::Solid { pattern: Pattern::Fractal, size: 0.2, seed: 7 }, height: 0.1 };
//! let edits = Edits { displacement: Some(craters), subdivisions: Some(2), ..Edits::default() };
//! edits.apply(&mut scene, 2.0)?;
//! assert_eq!(scene.objects[0].mesh.primitive_count(), 80 * 16);
//! # Ok::<(), rastrum_pipeline::Error>(())
//! ```

mod distinct;
mod error;
mod material;
mod mesh;

use std::sync::Arc;

use rastrum_geometry::{Mesh, NormalWeighting, Topology};
use rastrum_math::Rgb;
use rastrum_scene::{Appearance, Object, Scene};
use rastrum_shading::Map;
use rastrum_texture::{Pattern, Solid, Texture, Wrap};

use self::distinct::Distinct;

pub use self::error::Error;

/// A map that suits a model of any size.
#[derive(Clone, Debug, PartialEq)]
pub enum Swatch {
    /// An image, placed by the first set of texture coordinates.
    Image(Texture),
    /// A solid texture, which needs no texture coordinates.
    Solid {
        /// What it looks like.
        pattern: Pattern,
        /// The size of its features, as a share of the model's.
        size: f32,
        /// Picks its noise.
        seed: u32,
    },
}

impl Swatch {
    /// The map for a mesh in whose units the model is `extent` long.
    fn map(&self, extent: f32) -> Result<Map, Error> {
        Ok(match *self {
            Self::Image(ref texture) => texture.clone().into(),
            Self::Solid { pattern, size, seed } => Solid::new(pattern, size * extent, seed)?.into(),
        })
    }
}

/// A constant, times a map if there is one.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Paint<T> {
    pub factor: T,
    pub map: Option<Swatch>,
}

/// Heights over a surface.
#[derive(Clone, Debug, PartialEq)]
pub struct Relief {
    /// The heights, in the red channel.
    pub map: Swatch,
    /// The height of 1, as a share of the model's size.
    pub height: f32,
}

/// What replaces the scene's own. Objects with shaders of their own keep their looks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits {
    /// The base colour, in place of the materials' and the vertices'.
    pub kd: Option<Paint<Rgb>>,
    /// The answer to ambient light.
    pub ka: Option<Paint<Rgb>>,
    /// The colour of Phong and Blinn-Phong highlights.
    pub ks: Option<Paint<Rgb>>,
    /// Their exponent.
    pub exponent: Option<Paint<f32>>,
    /// With this or a roughness, every material becomes a metallic-roughness one.
    pub metallic: Option<f32>,
    /// Perceptual roughness.
    pub roughness: Option<f32>,
    /// A tangent-space normal map.
    pub normal_map: Option<Texture>,
    /// Heights that only bend the normals.
    pub bump: Option<Relief>,
    /// How much ambient and environment light arrives.
    pub occlusion: Option<Swatch>,
    /// The wrap mode of every image.
    pub wrap: Option<Wrap>,
    /// Whether every material draws back faces.
    pub double_sided: Option<bool>,
    /// Leaves out the objects that are made of lines.
    pub without_lines: bool,
    /// Leaves out those that are made of points.
    pub without_points: bool,
    /// Draws every point as a disc of this radius, in the world's units.
    pub point_radius: Option<f32>,
    /// New vertex normals with this weighting; or, with `Some(None)`, none at all.
    pub normals: Option<Option<NormalWeighting>>,
    /// Where new normals leave an edge sharp, in radians. Without one, all edges are smooth.
    pub crease_angle: Option<f32>,
    /// How often each triangle is cut into four. Without a number, a displaced scene gets up to half
    /// a million triangles.
    pub subdivisions: Option<u32>,
    /// Heights that move the vertices.
    pub displacement: Option<Relief>,
}

impl Edits {
    /// Whether they change nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Changes a scene. Sizes and heights are shares of `extent`, which is in the world's units.
    pub fn apply(&self, scene: &mut Scene, extent: f64) -> Result<(), Error> {
        scene.objects.retain(|object| self.keep(object));
        if scene.objects.is_empty() {
            return Ok(());
        }
        if self.has_image() && !scene.objects.iter().any(|object| object.mesh.uvs(0).is_some()) {
            return Err(Error::NoTextureCoordinates);
        }
        let extents: Vec<_> = scene.objects.iter().map(|object| local_extent(object, extent)).collect();
        let meshes = self.meshes(scene, extent)?;

        let materials = scene.objects.iter().zip(&extents);
        let materials =
            materials.filter_map(|(object, &extent)| Some((object.appearance.material()?, extent)));
        let mut materials =
            Distinct::of(materials).edited(|own, extent| self.material(own, extent))?.into_iter();
        for (object, mesh) in scene.objects.iter_mut().zip(meshes) {
            object.mesh = mesh;
            if let Appearance::Material(own) = &mut object.appearance {
                *own = materials.next().expect("each material was edited");
            }
        }
        self.point_radius.map_or(Ok(()), |radius| give_points_radius(scene, radius))
    }

    /// Whether an object stays in the scene.
    pub fn keep(&self, object: &Object) -> bool {
        match object.mesh.topology() {
            Topology::Points => !self.without_points,
            Topology::Lines => !self.without_lines,
            Topology::Triangles => true,
        }
    }

    /// The mesh of each object. Those that stay the same keep what a renderer has worked out about them.
    fn meshes(&self, scene: &Scene, extent: f64) -> Result<Vec<Arc<Mesh>>, Error> {
        if !self.change_meshes() {
            return Ok(scene.objects.iter().map(|object| object.mesh.clone()).collect());
        }
        let meshes = self.distinct_meshes(scene, extent);
        let levels = self.levels(meshes.triangle_count())?;
        meshes.edited(|mesh, extent| self.mesh(mesh, levels, extent))
    }

    /// About how many bytes [`apply`](Self::apply) takes for the meshes that it makes.
    pub fn memory(&self, scene: &Scene, extent: f64) -> Result<u64, Error> {
        // The peak for each triangle, with its vertices, its cluster and the tables that make them.
        let bytes = if self.normal_map.is_some() {
            200
        } else if self.displacement.is_some() || self.normals.flatten().is_some() {
            140
        } else if self.subdivisions.is_some_and(|levels| levels > 0) {
            80
        } else {
            return Ok(0);
        };
        let triangles = self.distinct_meshes(scene, extent).triangle_count();
        Ok(triangles * 4_u64.pow(self.levels(triangles)?.min(16)) * bytes)
    }

    /// Only displacement tells the instances of a mesh apart.
    fn distinct_meshes<'a>(&self, scene: &'a Scene, extent: f64) -> Distinct<'a, Mesh> {
        let local = |object| if self.displacement.is_some() { local_extent(object, extent) } else { 1.0 };
        Distinct::of(scene.objects.iter().map(|object| (&object.mesh, local(object))))
    }

    /// Whether what they do depends on the objects' transforms, or on the `extent` that follows from those.
    pub fn depend_on_transforms(&self) -> bool {
        let has_length = self.bump.is_some() || self.displacement.is_some() || self.point_radius.is_some();
        has_length || self.swatches().any(|map| matches!(map, Swatch::Solid { .. }))
    }

    fn has_image(&self) -> bool {
        self.normal_map.is_some() || self.swatches().any(|map| matches!(map, Swatch::Image(_)))
    }

    fn swatches(&self) -> impl Iterator<Item = &Swatch> {
        let colors = [&self.kd, &self.ka, &self.ks].into_iter().flatten().map(|paint| &paint.map);
        let paints = colors.chain(self.exponent.iter().map(|paint| &paint.map)).chain([&self.occlusion]);
        let reliefs = self.bump.iter().chain(&self.displacement).map(|relief| &relief.map);
        paints.flatten().chain(reliefs)
    }
}

fn give_points_radius(scene: &mut Scene, radius: f32) -> Result<(), Error> {
    let mut clouds: Vec<_> =
        scene.objects.iter_mut().filter(|object| object.mesh.topology() == Topology::Points).collect();
    let radii = clouds.iter().map(|object| (&object.mesh, local_extent(object, radius.into())));
    let meshes = Distinct::of(radii).edited(|mesh, radius| Ok(mesh.clone().with_point_radius(radius)?))?;

    for (object, mesh) in clouds.iter_mut().zip(meshes) {
        object.mesh = mesh;
    }
    Ok(())
}

/// A length of the world in a mesh's own units. It is rounded, so that instances that are only
/// turned differently agree on it.
fn local_extent(object: &Object, extent: f64) -> f32 {
    let scale = object.transform.matrix().fixed_view::<3, 3>(0, 0).norm() / 3_f64.sqrt();
    // Adding half of 2¹⁰ and clearing the lowest ten bits rounds the mantissa to 13 bits.
    let rounded = f32::from_bits(((extent / scale) as f32).to_bits().saturating_add(0x200) & !0x3ff);
    if rounded.is_normal() { rounded } else { 1.0 }
}
