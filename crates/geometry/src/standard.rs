//! The built-in vertex shaders.

use rastrum_math::{PlainVaryings, Real, ScreenVaryings, SurfaceVaryings, Vec2, Vec4};

use crate::stage::Inlined;
use crate::{Transforms, Vertex, VertexShader, VertexStage};

/// Leaves vertices where they are, and passes on every attribute.
#[derive(Clone, Copy, Debug, Default)]
pub struct SurfaceVertexShader;

impl SurfaceVertexShader {
    /// The shader behind `dyn`, as compiled in this crate.
    #[inline(never)]
    pub fn stage() -> &'static dyn VertexStage {
        &Inlined(&Self)
    }
}

impl VertexShader for SurfaceVertexShader {
    type Varyings = SurfaceVaryings;
    const MOVES_VERTICES: bool = false;
    const BUILT_IN: Option<fn() -> &'static dyn VertexStage> = Some(Self::stage);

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
        &Inlined(&Self)
    }
}

impl VertexShader for PlainVertexShader {
    type Varyings = PlainVaryings;
    const MOVES_VERTICES: bool = false;
    const BUILT_IN: Option<fn() -> &'static dyn VertexStage> = Some(Self::stage);

    #[inline(always)]
    fn shade<R: Real>(&self, vertex: Vertex<R>, transforms: &Transforms) -> (Vec4<R>, PlainVaryings<R>) {
        let position = transforms.position(vertex.position);
        let normal = transforms.normal(vertex.normal);
        (transforms.clip(vertex.position), PlainVaryings { position, normal })
    }
}

/// Takes each vertex's x and y as those of clip space, so that a quad of side 2 fills the picture.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScreenVertexShader;

impl VertexShader for ScreenVertexShader {
    type Varyings = ScreenVaryings;

    #[inline(always)]
    fn shade<R: Real>(&self, vertex: Vertex<R>, _: &Transforms) -> (Vec4<R>, ScreenVaryings<R>) {
        let Vec2 { x, y } = vertex.position.xy();
        let uv = Vec2::new(x, -y) * 0.5 + 0.5;
        (Vec4::new(x, y, 0.0.into(), 1.0.into()), ScreenVaryings { uv })
    }
}
