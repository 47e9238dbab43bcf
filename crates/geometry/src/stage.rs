//! Running a vertex shader over packets of triangles.
//!
//! Fetching vertices is far more code than most shaders. It is compiled once, here, and calls a
//! user's shader through `dyn`, so that editing one rebuilds little. The built-in ones are inlined.

use rastrum_math::nalgebra::{Affine3, Isometry3, Vector3};
use rastrum_math::{
    Corners, Floats, Packet, Projection, Simd, SimdLevel, Triangles, Vec4, dispatch_or_trace,
};

use crate::input::{CornerShader, Slot};
use crate::{Primitives, Transforms, Vertex, VertexInput, VertexShader};

/// A [`VertexShader`] behind `dyn`: it chooses the instruction set once per batch.
pub trait VertexStage: Send + Sync {
    /// See [`VertexShader::MOVES_VERTICES`].
    fn moves_vertices(&self) -> bool;

    /// Whether it puts vertices straight into clip space, whatever the camera, as for a full-screen quad.
    fn ignores_camera(&self) -> bool {
        false
    }

    /// Appends the triangles in clip space to `output`.
    fn project(
        &self,
        simd: SimdLevel,
        input: &VertexInput,
        triangles: &[Primitives],
        output: &mut Vec<Triangles>,
    );

    /// [`project`](Self::project)s at most [`BATCH`](rastrum_math::BATCH) packets, and stores their varyings too.
    ///
    /// # Panics
    /// If there are more.
    fn shade_triangles(
        &self,
        simd: SimdLevel,
        input: &VertexInput,
        triangles: &[Primitives],
        output: &mut Vec<Triangles>,
        varyings: &mut Corners,
    );
}

impl<V: VertexShader> VertexStage for V {
    fn moves_vertices(&self) -> bool {
        V::MOVES_VERTICES
    }

    fn ignores_camera(&self) -> bool {
        V::MOVES_VERTICES
            && is_same_from_anywhere(&|transforms| self.shade(Vertex::<f32>::default(), transforms).0)
    }

    fn project(
        &self,
        simd: SimdLevel,
        input: &VertexInput,
        triangles: &[Primitives],
        output: &mut Vec<Triangles>,
    ) {
        match V::BUILT_IN {
            Some(stage) => stage().project(simd, input, triangles, output),
            None => run_apart(simd, self, input, triangles, output, None),
        }
    }

    fn shade_triangles(
        &self,
        simd: SimdLevel,
        input: &VertexInput,
        triangles: &[Primitives],
        output: &mut Vec<Triangles>,
        varyings: &mut Corners,
    ) {
        match V::BUILT_IN {
            Some(stage) => stage().shade_triangles(simd, input, triangles, output, varyings),
            None => run_apart(simd, self, input, triangles, output, Some(varyings)),
        }
    }
}

/// A perspective camera changes `w` as it backs away from a vertex that it has any bearing on.
fn is_same_from_anywhere(clip: &dyn Fn(&Transforms) -> Vec4) -> bool {
    let projection = Projection::perspective(1.0, 1.0, 1.0, 2.0).expect("these sizes are valid");
    let [near, far] = [3.0, 7.0].map(|distance| {
        let pose = Isometry3::from(Vector3::z() * distance);
        clip(&Transforms::new(&pose, &projection, &Affine3::identity()))
    });
    near == far && near.w > 0.0
}

/// A shader that is compiled into the loop over triangles.
pub(crate) struct Inlined<'a, V>(pub &'a V);

impl<V: VertexShader> CornerShader for Inlined<'_, V> {
    #[inline(always)]
    fn moves_vertices(&self) -> bool {
        V::MOVES_VERTICES
    }

    #[inline(always)]
    fn shade<S: Simd>(
        &self,
        vertex: Vertex<Floats<S>>,
        transforms: &Transforms,
        slot: Option<Slot>,
    ) -> Vec4<Floats<S>> {
        let (clip, values) = self.0.shade(vertex, transforms);
        if let Some(Slot { varyings, first_triangle, corner }) = slot {
            varyings.set(first_triangle, corner, values);
        }
        clip
    }
}

impl<V: VertexShader> VertexStage for Inlined<'_, V> {
    fn moves_vertices(&self) -> bool {
        V::MOVES_VERTICES
    }

    fn project(
        &self,
        simd: SimdLevel,
        input: &VertexInput,
        triangles: &[Primitives],
        output: &mut Vec<Triangles>,
    ) {
        dispatch_or_trace!(simd, simd => input.run(simd, self, triangles, output, None));
    }

    fn shade_triangles(
        &self,
        simd: SimdLevel,
        input: &VertexInput,
        triangles: &[Primitives],
        output: &mut Vec<Triangles>,
        varyings: &mut Corners,
    ) {
        dispatch_or_trace!(simd, simd => input.run(simd, self, triangles, output, Some(varyings)));
    }
}

/// A shader that is compiled apart from that loop, and gets its vertices through memory.
trait Apart: VertexStage {
    fn shade_stored(
        &self,
        simd: SimdLevel,
        vertex: &Vertex<Packet>,
        transforms: &Transforms,
        slot: Option<Slot>,
    ) -> Vec4<Packet>;
}

impl<V: VertexShader> Apart for V {
    fn shade_stored(
        &self,
        simd: SimdLevel,
        vertex: &Vertex<Packet>,
        transforms: &Transforms,
        slot: Option<Slot>,
    ) -> Vec4<Packet> {
        #[inline(always)]
        fn load<S: Simd>(_: S, vertex: &Vertex<Packet>) -> Vertex<Floats<S>> {
            vertex.load()
        }
        dispatch_or_trace!(simd, simd => Inlined(self).shade(load(simd, vertex), transforms, slot).store())
    }
}

impl CornerShader for &dyn Apart {
    #[inline(always)]
    fn moves_vertices(&self) -> bool {
        VertexStage::moves_vertices(*self)
    }

    #[inline(always)]
    fn shade<S: Simd>(
        &self,
        vertex: Vertex<Floats<S>>,
        transforms: &Transforms,
        slot: Option<Slot>,
    ) -> Vec4<Floats<S>> {
        self.shade_stored(S::LEVEL, &vertex.store(), transforms, slot).load()
    }
}

#[inline(never)]
fn run_apart(
    simd: SimdLevel,
    shader: &dyn Apart,
    input: &VertexInput,
    triangles: &[Primitives],
    output: &mut Vec<Triangles>,
    varyings: Option<&mut Corners>,
) {
    dispatch_or_trace!(simd, simd => input.run(simd, &shader, triangles, output, varyings));
}
