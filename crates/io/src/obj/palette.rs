//! Gives each mesh its material, and settles which of its colours count.

use std::collections::BTreeMap;
use std::sync::Arc;

use rastrum_geometry::Mesh;
use rastrum_math::nalgebra::{Vector3, Vector4};
use rastrum_math::{Rgb, srgb8_to_linear};
use rastrum_scene::Part;
use rastrum_shading::Material;

use super::library::Definitions;
use super::slot::Slot;
use crate::assembly::default_material;

/// One material of the file.
struct Paint {
    material: Arc<Material>,
    /// For a mesh without texture coordinates, which would vanish if the one texel that it reads were clear.
    unmapped: Arc<Material>,
    hides_vertex_colors: bool,
}

pub(super) struct Palette {
    paints: BTreeMap<String, Paint>,
    /// Whether the only material is for every mesh.
    is_lone: bool,
    /// For meshes without colours, and with.
    defaults: [Arc<Material>; 2],
}

/// Whether these are the white or the light grey that MeshLab gives to vertices that were never coloured.
fn are_unset(colors: &[Vector4<f32>]) -> bool {
    [255, 192]
        .map(srgb8_to_linear)
        .iter()
        .any(|&gray| colors.iter().all(|color| color.xyz() == Vector3::repeat(gray)))
}

impl Palette {
    /// `model_size` gives the diagonal of the model's bounds.
    pub fn new(
        definitions: Definitions,
        is_lone: bool,
        vertex_colors: &[Vector4<f32>],
        model_size: impl FnOnce() -> f64,
    ) -> Self {
        let has_bumps = definitions.values().any(|(_, definition)| definition.maps.contains_key(&Slot::Bump));
        let model_size = if has_bumps { model_size() } else { 0.0 };
        let has_vertex_colors = !are_unset(vertex_colors);

        let mut paints = BTreeMap::new();
        for (name, (_, mut definition)) in definitions {
            definition.follow_habits();
            let mut material = Material { name: name.clone(), ..definition.material(model_size) };
            let colors_faces = definition.habits.colors_faces;
            if colors_faces && has_vertex_colors {
                material.base_color.factor = Rgb::WHITE;
            }

            let unmapped = Arc::new(material);
            let material = match definition.cut_out() {
                Some(alpha_mode) => Arc::new(Material { alpha_mode, ..Material::clone(&unmapped) }),
                None => unmapped.clone(),
            };
            paints.insert(
                name,
                Paint { material, unmapped, hides_vertex_colors: colors_faces && !has_vertex_colors },
            );
        }
        Self {
            paints,
            is_lone,
            defaults: [false, true].map(|has_colors| Arc::new(default_material(has_colors))),
        }
    }

    pub fn materials(&self) -> Vec<Arc<Material>> {
        self.paints.values().map(|paint| paint.material.clone()).collect()
    }

    /// A mesh with the material that `usemtl` named for it.
    pub fn part(&self, name: &str, mesh: Mesh) -> Part {
        let Some(paint) = (if self.is_lone { self.paints.values().next() } else { self.paints.get(name) })
        else {
            let material = self.defaults[usize::from(mesh.colors().is_some())].clone();
            return Part::new(mesh, material);
        };
        let has_uvs = mesh.uvs(0).is_some();
        let material = if has_uvs { &paint.material } else { &paint.unmapped };
        // Scanners store the same colours both ways, and their product would be too dark.
        let is_textured = has_uvs && material.base_color.map.is_some();
        let mesh = if is_textured || paint.hides_vertex_colors { mesh.without_colors() } else { mesh };
        Part::new(mesh, material.clone())
    }
}
