//! Shaders of the user's own.

use std::any::{Any, type_name};
use std::fmt;
use std::sync::{Arc, Once};

use rastrum_geometry::{Mesh, Transforms, VertexInput, VertexShader, VertexStage};
use rastrum_math::nalgebra::{Affine3, Point3, Translation3, Vector3};
use rastrum_math::{Aabb, Projection, SimdLevel, SurfaceVaryings, Vec2, runs_apart, set_bits};
use rastrum_shading::{
    FragmentBatch, FragmentShader, FragmentStage, Material, MaterialShader, ShaderScratch, ShadingError,
    Traits,
};
use rayon::prelude::*;

trait AnyVertexStage: VertexStage + Any {}
impl<V: VertexStage + Any> AnyVertexStage for V {}

trait AnyFragmentStage: FragmentStage + Any {}
impl<F: FragmentStage + Any> AnyFragmentStage for F {}

/// A vertex shader and a fragment shader that agree on their varyings. Clones share them.
#[derive(Clone)]
pub struct Program {
    vertex: Arc<dyn AnyVertexStage>,
    fragment: Arc<dyn AnyFragmentStage>,
    /// In place of the fragment shader's own.
    traits: Option<Traits>,
    /// Those of the shaders' types.
    name: &'static str,
}

impl Program {
    /// Pairs two shaders.
    pub fn new<V, F>(vertex: V, fragment: F) -> Self
    where
        V: VertexShader + 'static,
        F: FragmentShader<Varyings = V::Varyings> + 'static,
    {
        Self {
            vertex: Arc::new(vertex),
            fragment: Arc::new(fragment),
            traits: None,
            name: type_name::<(V, F)>(),
        }
    }

    /// Pairs a vertex shader with the built-in fragment shader. The renderer's overrides do not
    /// reach the material, and a normal map needs a mesh that has tangents.
    pub fn with_material<V>(vertex: V, material: Material) -> Result<Self, ShadingError>
    where
        V: VertexShader<Varyings = SurfaceVaryings> + 'static,
    {
        material.validate()?;
        Ok(Self {
            vertex: Arc::new(vertex),
            fragment: Arc::new(BuiltIn(material)),
            traits: None,
            name: type_name::<V>(),
        })
    }

    /// The program, drawn with other traits than its fragment shader's.
    pub fn with_traits(self, traits: Traits) -> Self {
        Self { traits: Some(traits), ..self }
    }

    /// How it is drawn.
    pub fn traits(&self) -> Traits {
        self.traits.unwrap_or_else(|| self.fragment.stage_traits())
    }

    /// Whether it stops enough light to cast a shadow. Only a built-in material may not.
    pub fn casts_shadows(&self) -> bool {
        self.built_in().is_none_or(|built_in| built_in.shader().casts_shadows())
    }

    /// The one from [`with_material`](Self::with_material).
    pub(crate) fn material(&self) -> Option<&Material> {
        self.built_in().map(|built_in| &built_in.0)
    }

    fn built_in(&self) -> Option<&BuiltIn> {
        let shader: &dyn Any = &*self.fragment;
        shader.downcast_ref()
    }

    /// The vertex shader.
    pub fn vertex(&self) -> &dyn VertexStage {
        &*self.vertex
    }

    /// The fragment shader.
    pub fn fragment(&self) -> &dyn FragmentStage {
        &*self.fragment
    }

    /// The vertex shader, for changing its uniforms, if it is a `V`. Clones of the program keep the old ones.
    pub fn vertex_mut<V: VertexShader + Clone + 'static>(&mut self) -> Option<&mut V> {
        let shader: &dyn Any = &*self.vertex;
        self.vertex = Arc::new(shader.downcast_ref::<V>()?.clone());
        let copy: &mut dyn Any = Arc::get_mut(&mut self.vertex)?;
        copy.downcast_mut()
    }

    /// The same for the fragment shader. Shadow maps are kept, unless it discards.
    pub fn fragment_mut<F: FragmentShader + Clone + 'static>(&mut self) -> Option<&mut F> {
        let shader: &dyn Any = &*self.fragment;
        self.fragment = Arc::new(shader.downcast_ref::<F>()?.clone());
        let copy: &mut dyn Any = Arc::get_mut(&mut self.fragment)?;
        copy.downcast_mut()
    }

    /// Whether both surely leave the same samples of a mesh covered.
    pub(crate) fn covers_same(&self, other: &Self) -> bool {
        let moves = self.vertex.moves_vertices() || other.vertex.moves_vertices();
        let casts_whole_shadow = |program: &Self| program.casts_shadows() && !program.traits().discards;
        if !casts_whole_shadow(self) || !casts_whole_shadow(other) {
            self == other
        } else {
            !moves || Arc::ptr_eq(&self.vertex, &other.vertex)
        }
    }

    /// Runs its shaders through `run`. Should they be far slower than they need be, it says so on
    /// standard error, once in a process, since nothing else would show it.
    pub fn watch(&self, run: impl FnOnce()) {
        static WARNING: Once = Once::new();
        if runs_apart(run) {
            WARNING.call_once(|| {
                eprintln!(
                    "warning: part of the shader {} is not inlined, and so runs several times slower. Mark its \
                     functions #[inline(always)], and either write loops in place of iterator chains or build \
                     with codegen-units = 1. It also needs an opt-level above 0.",
                    self.name
                );
            });
        }
    }

    /// Runs the vertex shader, in a view whose clip space has the world's axes and scale.
    pub(crate) fn bounds(&self, mesh: &Mesh, transform: &Affine3<f64>) -> Aabb {
        if self.vertex.ignores_camera() {
            return Aabb::EMPTY;
        }
        let origin = transform * Point3::origin();
        let identity = Projection::orthographic(2.0, 1.0, 0.0, 1.0).expect("these sizes are valid");
        let transforms = Transforms::new(&Translation3::from(origin).into(), &identity, transform);
        let input = VertexInput { stroke_radius: Vec2::splat(0.0), ..VertexInput::new(mesh, transforms) };
        let clusters = mesh.clusters();
        let simd = SimdLevel::best();
        let of_cluster = |triangles: &mut Vec<_>, cluster| -> Aabb {
            triangles.clear();
            self.watch(|| self.vertex.project(simd, &input, clusters.triangles(cluster), triangles));
            let corners =
                triangles.iter().flat_map(|packet| set_bits(packet.live).flat_map(|lane| packet.lane(lane)));
            corners.map(|corner| origin + Vector3::from(corner.xyz()).cast()).collect()
        };
        (0..clusters.len()).into_par_iter().map_init(Vec::new, of_cluster).reduce(Aabb::default, Aabb::union)
    }
}

struct BuiltIn(Material);

impl BuiltIn {
    fn shader(&self) -> MaterialShader<'_> {
        MaterialShader { vertex_colors: true, ..MaterialShader::new(&self.0) }
    }
}

impl FragmentStage for BuiltIn {
    fn stage_traits(&self) -> Traits {
        self.shader().traits()
    }

    fn shade_batch(&self, batch: FragmentBatch, scratch: &mut ShaderScratch) {
        self.shader().as_stage().shade_batch(batch, scratch);
    }
}

/// Programs are equal if one is a clone of the other.
impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.vertex, &other.vertex)
            && Arc::ptr_eq(&self.fragment, &other.fragment)
            && self.traits == other.traits
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Program{}", self.name)
    }
}
