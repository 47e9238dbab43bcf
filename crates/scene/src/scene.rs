//! What one picture shows.

use std::sync::Arc;

use rastrum_geometry::Mesh;
use rastrum_math::nalgebra::Affine3;
use rastrum_math::{Aabb, Axis};
use rastrum_shading::{Light, Material};

use crate::Camera;

/// What gives an object its colours.
#[derive(Clone, Debug)]
pub enum Appearance {
    /// The built-in shaders, with these parameters.
    Material(Arc<Material>),
}

impl Appearance {
    /// The material, unless the object has shaders of its own.
    pub fn material(&self) -> Option<&Arc<Material>> {
        match self {
            Self::Material(material) => Some(material),
        }
    }
}

impl From<Arc<Material>> for Appearance {
    fn from(material: Arc<Material>) -> Self {
        Self::Material(material)
    }
}

impl From<Material> for Appearance {
    fn from(material: Material) -> Self {
        Self::Material(Arc::new(material))
    }
}

/// A mesh in its place.
#[derive(Clone, Debug)]
pub struct Object {
    /// Its shape. Objects that share a mesh share the work of preparing it.
    pub mesh: Arc<Mesh>,
    /// Its material or shaders.
    pub appearance: Appearance,
    /// From the mesh's coordinates to the world's.
    pub transform: Affine3<f64>,
    /// What the ID buffer holds where the object is seen. 0 there means nothing.
    pub id: u32,
}

/// Objects, lights and cameras in one world. Change it freely between frames.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// At equal depth, the earlier object is seen.
    pub objects: Vec<Object>,
    /// The lights that belong to the scene.
    pub lights: Vec<Light>,
    /// The cameras that belong to the scene.
    pub cameras: Vec<Camera>,
    /// Orients the default camera and lighting.
    pub up: Axis,
}

impl Scene {
    /// Adds an object at the origin, with an ID one above the last object's, and returns it.
    pub fn add(&mut self, mesh: impl Into<Arc<Mesh>>, appearance: impl Into<Appearance>) -> &mut Object {
        let id = self.objects.last().map_or(1, |last| last.id.saturating_add(1));
        let object =
            Object { mesh: mesh.into(), appearance: appearance.into(), transform: Affine3::identity(), id };
        self.objects.push_mut(object)
    }

    /// The smallest box around the finite vertices in use.
    pub fn bounds(&self) -> Aabb {
        let of_object = |object: &Object| {
            let positions = object.mesh.positions();
            object
                .mesh
                .indices()
                .iter()
                .map(|&index| object.transform * positions[index as usize].cast())
                .collect()
        };
        self.objects.iter().map(of_object).fold(Aabb::EMPTY, Aabb::union)
    }
}
