//! A mesh in its place, with its looks.

use std::sync::Arc;

use rastrum_geometry::{Mesh, Topology};
use rastrum_math::nalgebra::{Affine3, Isometry3, Point3, Vector3};
use rastrum_math::{Aabb, TangentBasis, prefetch_all};
use rastrum_shading::{FragmentShader, Material, MaterialShader, Overrides, Traits};

use crate::Program;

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

    /// Whether one is a clone of the other.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Material(ours), Self::Material(theirs)) => Arc::ptr_eq(ours, theirs),
            (Self::Program(ours), Self::Program(theirs)) => ours == theirs,
            _ => false,
        }
    }

    /// Asks for the material's memory ahead of its use.
    pub fn prefetch(&self) {
        if let Self::Material(material) = self {
            prefetch_all(std::slice::from_ref(&**material));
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
    /// Whether it casts shadows. They fall on it either way.
    pub casts_shadows: bool,
}

impl Object {
    /// An object at the origin, which casts shadows.
    pub fn new(mesh: impl Into<Arc<Mesh>>, appearance: impl Into<Appearance>, id: u32) -> Self {
        let transform = Affine3::identity();
        Self { mesh: mesh.into(), appearance: appearance.into(), transform, id, casts_shadows: true }
    }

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
            scale: match material.volume {
                Some(_) => {
                    (self.transform.matrix().fixed_view::<3, 3>(0, 0).norm_squared() / 3.0).sqrt() as f32
                }
                None => 1.0,
            },
            blocking_alpha: None,
        }
    }

    /// How it is drawn, where nothing overrides its material.
    pub(crate) fn traits(&self) -> Traits {
        match &self.appearance {
            Appearance::Material(material) => self.material_shader(material, Overrides::default()).traits(),
            Appearance::Program(program) => program.traits(),
        }
    }

    /// If a vertex shader moves the vertices, the world's box around the places where it puts them.
    pub fn moved_bounds(&self) -> Option<Aabb> {
        let Appearance::Program(program) = &self.appearance else { return None };
        program.vertex().moves_vertices().then(|| program.bounds(&self.mesh, &self.transform))
    }

    /// Its shaders, if it has its own, for changing their uniforms.
    pub fn program_mut(&mut self) -> Option<&mut Program> {
        match &mut self.appearance {
            Appearance::Program(program) => Some(program),
            Appearance::Material(_) => None,
        }
    }

    /// Whether both surely cast the same shadow: that of one mesh in one place, whatever its colours.
    pub fn casts_same_shadow(&self, other: &Self, overrides: Overrides) -> bool {
        let casts_whole_shadow = |material: &Material| {
            let mut shader = self.material_shader(material, overrides);
            shader.blocking_alpha = Some(MaterialShader::HALF_OPAQUE);
            shader.casts_shadows() && !shader.traits().discards
        };
        let covers_same = match (&self.appearance, &other.appearance) {
            (Appearance::Material(ours), Appearance::Material(theirs)) => {
                Arc::ptr_eq(ours, theirs) || casts_whole_shadow(ours) && casts_whole_shadow(theirs)
            }
            (Appearance::Program(ours), Appearance::Program(theirs)) => ours.covers_same(theirs),
            _ => false,
        };
        self.casts_shadows == other.casts_shadows
            && covers_same
            && Arc::ptr_eq(&self.mesh, &other.mesh)
            && self.transform == other.transform
    }
}
