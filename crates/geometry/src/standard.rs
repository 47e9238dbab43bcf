//! The built-in vertex shaders.

use rastrum_math::{PlainVaryings, Real, SurfaceVaryings, Vec4};

use crate::{Transforms, Vertex, VertexShader, VertexStage};

/// Leaves vertices where they are, and passes on every attribute.
#[derive(Clone, Copy, Debug, Default)]
pub struct SurfaceVertexShader;

impl SurfaceVertexShader {
    /// The shader behind `dyn`, as compiled in this crate.
    #[inline(never)]
    pub fn stage() -> &'static dyn VertexStage {
        &Self
    }
}

impl VertexShader for SurfaceVertexShader {
    type Varyings = SurfaceVaryings;
    const MOVES_VERTICES: bool = false;

    #[inline(always)]
    fn shade<R: Real>(&self, vertex: Vertex<R>, transforms: &Transforms) -> (Vec4<R>, SurfaceVaryings<R>) {
        let Vertex { position: local, uv, second_uv, color, .. } = vertex;
        let (clip, PlainVaryings { position, normal }) = PlainVertexShader.shade(vertex, transforms);
        let tangent = transforms.tangent(vertex.tangent);
        (clip, SurfaceVaryings { position, normal, uv, tangent, second_uv, color, local })
    }
}

/// Leaves vertices where they are, and passes on only their position and normal.
#[derive(Clone, Copy, Debug, Default)]
pub struct PlainVertexShader;

impl PlainVertexShader {
    /// The shader behind `dyn`, as compiled in this crate.
    #[inline(never)]
    pub fn stage() -> &'static dyn VertexStage {
        &Self
    }
}

impl VertexShader for PlainVertexShader {
    type Varyings = PlainVaryings;
    const MOVES_VERTICES: bool = false;

    #[inline(always)]
    fn shade<R: Real>(&self, vertex: Vertex<R>, transforms: &Transforms) -> (Vec4<R>, PlainVaryings<R>) {
        let (position, normal) = (transforms.position(vertex.position), transforms.normal(vertex.normal));
        (transforms.clip(vertex.position), PlainVaryings { position, normal })
    }
}
