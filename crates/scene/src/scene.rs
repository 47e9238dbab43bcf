//! What one picture shows.

use std::collections::HashSet;
use std::sync::Arc;

use rastrum_geometry::{Mesh, Topology};
use rastrum_math::nalgebra::{Affine3, Isometry3, Point3, Vector3};
use rastrum_math::{Aabb, Axis, TangentBasis};
use rastrum_shading::{FragmentShader, Light, Material, MaterialShader, Overrides, Traits};
use rayon::prelude::*;

use crate::{Camera, Program};

/// What gives an object its colours.
#[derive(Clone, Debug)]
pub enum Appearance {
    /// The built-in shaders, with these parameters.
    Material(Arc<Material>),
    /// Shaders of the user's own.
    Program(Program),
}

impl Appearance {
    /// The material, unless the object has shaders of its own.
    pub fn material(&self) -> Option<&Arc<Material>> {
        match self {
            Self::Material(material) => Some(material),
            Self::Program(_) => None,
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

impl From<Program> for Appearance {
    fn from(program: Program) -> Self {
        Self::Program(program)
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

impl Object {
    /// Sets the transform: scales the mesh, turns it about `rotation` by that vector's length in
    /// radians, and moves its origin to `position`.
    pub fn place(&mut self, position: Point3<f64>, rotation: Vector3<f64>, scale: f64) -> &mut Self {
        let rigid = Isometry3::new(position.coords, rotation).to_homogeneous();
        self.transform = Affine3::from_matrix_unchecked(rigid.prepend_scaling(scale));
        self
    }

    /// The shader that draws the mesh with a material.
    pub fn material_shader<'a>(&self, material: &'a Material, overrides: Overrides) -> MaterialShader<'a> {
        let tangent_basis = match self.mesh.tangents() {
            Some(_) => self.mesh.tangent_basis(),
            // Each face then gets its own, from the coordinates as they are.
            None => MaterialShader::new(material).tangent_set().map(TangentBasis::of_set),
        };
        MaterialShader {
            material,
            overrides,
            vertex_colors: self.mesh.colors().is_some(),
            has_normals: self.mesh.topology() == Topology::Triangles || self.mesh.normals().is_some(),
            tangent_basis,
        }
    }

    /// How it is drawn, where nothing overrides its material.
    pub(crate) fn traits(&self) -> Traits {
        match &self.appearance {
            Appearance::Material(material) => self.material_shader(material, Overrides::default()).traits(),
            Appearance::Program(program) => program.fragment().stage_traits(),
        }
    }

    /// If a vertex shader moves the vertices, the world's box around the places where it puts them.
    pub fn moved_bounds(&self) -> Option<Aabb> {
        let Appearance::Program(program) = &self.appearance else { return None };
        program.vertex().moves_vertices().then(|| program.bounds(&self.mesh, &self.transform))
    }

    /// Whether both show the same mesh, with the same material or shaders, in the same place.
    pub fn is_same(&self, other: &Self) -> bool {
        let same_appearance = match (&self.appearance, &other.appearance) {
            (Appearance::Material(ours), Appearance::Material(theirs)) => Arc::ptr_eq(ours, theirs),
            (Appearance::Program(ours), Appearance::Program(theirs)) => ours == theirs,
            _ => false,
        };
        same_appearance && Arc::ptr_eq(&self.mesh, &other.mesh) && self.transform == other.transform
    }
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

    /// Builds the clusters of every mesh that has none yet, in parallel. Whatever needs them calls this.
    pub fn prepare(&self) {
        if self.objects.par_iter().with_min_len(512).all(|object| object.mesh.has_clusters()) {
            return;
        }
        let mut seen = HashSet::new();
        let meshes = self.objects.iter().map(|object| &object.mesh);
        let unprepared: Vec<_> =
            meshes.filter(|mesh| !mesh.has_clusters() && seen.insert(Arc::as_ptr(mesh))).collect();
        unprepared.par_iter().for_each(|mesh| _ = mesh.clusters());
    }

    /// The largest dot product of a direction with any finite vertex in use, or −∞ if there is none.
    /// An object whose vertex shader moves it counts with its [box](Object::moved_bounds).
    pub fn reach(&self, direction: &Vector3<f64>) -> f64 {
        self.prepare();
        self.objects.iter().fold(f64::NEG_INFINITY, |known, object| {
            if let Some(bounds) = object.moved_bounds() {
                let reaches = bounds.corners().map(|corner| direction.dot(&corner.coords));
                return if bounds.is_empty() { known } else { reaches.into_iter().fold(known, f64::max) };
            }
            let along = object.transform.matrix().fixed_rows::<3>(0).tr_mul(direction);
            if !along.iter().all(|value| value.is_finite()) {
                return known;
            }
            let reach = object.mesh.reach(&along.xyz(), known - along.w);
            if reach > known - along.w { reach + along.w } else { known }
        })
    }

    /// The smallest box around the finite vertices in use.
    pub fn bounds(&self) -> Aabb {
        let side = |sign: f64| {
            Point3::from([0, 1, 2].map(|axis| sign * self.reach(&Vector3::ith(axis, sign)) + 0.0))
        };
        Aabb { min: side(-1.0), max: side(1.0) }
    }
}
