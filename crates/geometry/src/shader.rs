//! Vertex shaders.

use rastrum_math::{Floats, Packet, Real, Rgba, Simd, Varyings, Vec2, Vec3, Vec4};

use crate::{Transforms, VertexStage};

/// A vertex in its mesh's own coordinates.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vertex<R = f32> {
    /// Where it is.
    pub position: Vec3<R>,
    /// Its normal; the face's, if the mesh has none.
    pub normal: Vec3<R>,
    /// Its tangent and handedness.
    pub tangent: Vec4<R>,
    /// Texture coordinate set 0, or zero.
    pub uv: Vec2<R>,
    /// Texture coordinate set 1, or zero.
    pub second_uv: Vec2<R>,
    /// Its colour, or white.
    pub color: Rgba<R>,
    /// [Values of your own](crate::Mesh::with_attribute), or zero.
    pub attributes: [Vec4<R>; 2],
}

/// Applies a method to every field.
macro_rules! convert {
    ($vertex:ident.$method:ident($($argument:expr)?)) => {
        Vertex {
            position: $vertex.position.$method($($argument)?),
            normal: $vertex.normal.$method($($argument)?),
            tangent: $vertex.tangent.$method($($argument)?),
            uv: $vertex.uv.$method($($argument)?),
            second_uv: $vertex.second_uv.$method($($argument)?),
            color: $vertex.color.$method($($argument)?),
            attributes: [$vertex.attributes[0].$method($($argument)?), $vertex.attributes[1].$method($($argument)?)],
        }
    };
}

impl<S: Simd> Vertex<Floats<S>> {
    #[inline(always)]
    pub(crate) fn store(self) -> Vertex<Packet> {
        convert!(self.store())
    }
}

impl Vertex<Packet> {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self) -> Vertex<Floats<S>> {
        convert!(self.load())
    }

    pub(crate) fn lane(&self, lane: usize) -> Vertex {
        convert!(self.lane(lane))
    }
}

/// Places each vertex in the picture, and says what is interpolated from it. Its fields are its uniforms.
pub trait VertexShader: Send + Sync {
    /// What the fragment shader gets.
    type Varyings: Varyings;

    /// Set this to `false` only if `shade` always returns `transforms.clip(vertex.position)`.
    /// Whole clusters can then be culled by their bounds, unshaded.
    const MOVES_VERTICES: bool = true;

    /// A built-in shader's stage, which is compiled once, in this crate.
    #[doc(hidden)]
    const BUILT_IN: Option<fn() -> &'static dyn VertexStage> = None;

    /// The vertex in clip space, and its varyings. Mark it `#[inline(always)]`.
    fn shade<R: Real>(
        &self,
        vertex: Vertex<R>,
        transforms: &Transforms,
    ) -> (Vec4<R>, <Self::Varyings as Varyings>::Of<R>);
}
