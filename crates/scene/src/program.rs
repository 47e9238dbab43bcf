//! Shaders of the user's own.

use std::fmt;
use std::sync::Arc;

use rastrum_geometry::{Mesh, VertexInput, VertexShader, VertexStage, View};
use rastrum_math::nalgebra::{Affine3, Point3, Translation3, Vector3};
use rastrum_math::{Aabb, Projection, SimdLevel, SurfaceVaryings, Vec2, set_bits};
use rastrum_shading::{
    FragmentBatch, FragmentShader, FragmentStage, Material, MaterialShader, ShaderScratch, ShadingError,
    Traits,
};
use rayon::prelude::*;

/// A vertex shader and a fragment shader that agree on their varyings. Clones share them.
#[derive(Clone)]
pub struct Program {
    vertex: Arc<dyn VertexStage>,
    fragment: Arc<dyn FragmentStage>,
}

impl Program {
    /// Pairs two shaders.
    pub fn new<V, F>(vertex: V, fragment: F) -> Self
    where
        V: VertexShader + 'static,
        F: FragmentShader<Varyings = V::Varyings> + 'static,
    {
        Self { vertex: Arc::new(vertex), fragment: Arc::new(fragment) }
    }

    /// Pairs a vertex shader with the built-in fragment shader. The renderer's overrides do not
    /// reach the material, and a normal map needs a mesh that has tangents.
    pub fn with_material(
        vertex: impl VertexShader<Varyings = SurfaceVaryings> + 'static,
        material: Material,
    ) -> Result<Self, ShadingError> {
        material.validate()?;
        Ok(Self { vertex: Arc::new(vertex), fragment: Arc::new(BuiltIn(material)) })
    }

    /// The vertex shader.
    pub fn vertex(&self) -> &dyn VertexStage {
        &*self.vertex
    }

    /// The fragment shader.
    pub fn fragment(&self) -> &dyn FragmentStage {
        &*self.fragment
    }

    /// Runs the vertex shader, in a view whose clip space has the world's axes and scale.
    pub(crate) fn bounds(&self, mesh: &Mesh, transform: &Affine3<f64>) -> Aabb {
        let origin = transform * Point3::origin();
        let identity = Projection::orthographic(2.0, 1.0, 0.0, 1.0).expect("these sizes are valid");
        let transforms = View::new(&Translation3::from(origin).into(), &identity).transforms(transform);
        let input = VertexInput { stroke_radius: Vec2::splat(0.0), ..VertexInput::new(mesh, transforms) };
        let (clusters, simd) = (mesh.clusters(), SimdLevel::best());
        let of_cluster = |triangles: &mut Vec<_>, cluster| -> Aabb {
            triangles.clear();
            self.vertex.project(simd, &input, clusters.triangles(cluster), triangles);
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
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Program")
    }
}
