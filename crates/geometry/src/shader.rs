//! Vertex shaders, and the stage that runs them.

use rastrum_math::{
    Corners, Floats, Ints, LANES, Real, Rgba, Simd, SimdLevel, Triangles, Varyings, Vec2, Vec3, Vec4,
    dispatch,
};

use crate::fetch::{Assembled, prefetch_vertices};
use crate::{Mesh, Primitives, Topology, Transforms};

/// A vertex in its mesh's own coordinates.
#[derive(Clone, Copy, Debug)]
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
}

/// Places each vertex in the picture, and says what is interpolated from it. Its fields are its uniforms.
pub trait VertexShader: Send + Sync {
    /// What the fragment shader gets.
    type Varyings: Varyings;

    /// Set this to `false` only if `shade` always returns `transforms.clip(vertex.position)`.
    /// Whole clusters can then be culled by their bounds, unshaded.
    const MOVES_VERTICES: bool = true;

    /// The vertex in clip space, and its varyings. Mark it `#[inline(always)]`.
    fn shade<R: Real>(
        &self,
        vertex: Vertex<R>,
        transforms: &Transforms,
    ) -> (Vec4<R>, <Self::Varyings as Varyings>::Of<R>);
}

/// A mesh in its place, ready for a vertex shader.
#[derive(Clone, Copy, Debug)]
pub struct VertexInput<'a> {
    /// The mesh.
    pub mesh: &'a Mesh,
    /// Its place.
    pub transforms: Transforms,
    /// The ID of its first triangle.
    pub first_id: i32,
    /// Whether every corner takes its face's normal.
    pub flat: bool,
    /// If the mesh has no tangents, faces get their own from this set of texture coordinates.
    pub tangent_set: Option<usize>,
    /// Half the width of points and lines, as a share of half the picture's width and height.
    pub stroke_radius: Vec2,
}

impl<'a> VertexInput<'a> {
    /// A mesh as it is, with IDs from 0, and points and lines a two-hundredth of the picture wide.
    pub fn new(mesh: &'a Mesh, transforms: Transforms) -> Self {
        Self {
            mesh,
            transforms,
            first_id: 0,
            flat: false,
            tangent_set: None,
            stroke_radius: Vec2::splat(0.005),
        }
    }

    /// Opens the two triangles of each line or point into a rectangle with square ends.
    #[inline(always)]
    fn widen<S: Simd>(&self, corners: &mut [Vec4<Floats<S>>; 3], triangles: Ints<S>) {
        let ([a, b, _], radius) = (*corners, self.stroke_radius.broadcast::<Floats<S>>());
        // Cross-multiplying keeps the direction right when one end is behind the eye.
        let along = Vec2::new(b.x * a.w - a.x * b.w, b.y * a.w - a.y * b.w) / radius;
        let along = along / along.x.abs().max(along.y.abs());
        let length = along.dot(along).sqrt();
        let along = Vec2::select(length.greater(0.0), along / length, Vec2::new(1.0, 0.0).broadcast());
        let (along, across) = (along * radius, Vec2::new(-along.y, along.x) * radius);
        let is_first = (triangles & 1).equals(0);
        let offsets = [
            -along - across,
            Vec2::select(is_first, along - across, along + across),
            Vec2::select(is_first, along + across, across - along),
        ];
        for (corner, offset) in corners.iter_mut().zip(offsets) {
            (corner.x, corner.y) = (corner.x + offset.x * corner.w, corner.y + offset.y * corner.w);
        }
    }

    #[inline(always)]
    fn run<S: Simd, V: VertexShader>(
        &self,
        _: S,
        shader: &V,
        triangles: &[Primitives],
        output: &mut Vec<Triangles>,
        mut varyings: Option<&mut Corners>,
    ) {
        let mesh = self.mesh;
        let flat = self.flat || mesh.normals().is_none();
        let tangent_set = self.tangent_set.filter(|_| mesh.tangents().is_none());
        prefetch_vertices(mesh, triangles, V::MOVES_VERTICES || varyings.is_some());
        for (packet, triangles) in triangles.iter().enumerate() {
            let (assembled, triangles) = (Assembled::new(mesh, triangles), triangles.numbers.load::<S>());
            let mut corners = [Vec4::splat(Floats::<S>::from(0.0)); 3];
            if V::MOVES_VERTICES || varyings.is_some() {
                let normal = if flat { Some(assembled.face_normal()) } else { None };
                let mut tangent = None;
                if let Some(set) = tangent_set {
                    tangent = Some(assembled.face_tangent(mesh, set));
                }
                for (corner, clip) in corners.iter_mut().enumerate() {
                    let vertex = assembled.vertex(mesh, corner, normal.as_ref(), tangent.as_ref());
                    let values;
                    (*clip, values) = shader.shade(vertex, &self.transforms);
                    if let Some(varyings) = &mut varyings {
                        varyings.set(packet * LANES, corner, values);
                    }
                }
            } else {
                let [a, b, c] = assembled.positions;
                corners = [self.transforms.clip(a), self.transforms.clip(b), self.transforms.clip(c)];
            }
            if mesh.topology() != Topology::Triangles {
                self.widen(&mut corners, triangles);
            }
            output.push(Triangles::new(
                &corners,
                (triangles + self.first_id).store(),
                triangles.at_least(0).bits(),
            ));
        }
    }
}

/// A [`VertexShader`] behind `dyn`: it chooses the instruction set once per batch.
pub trait VertexStage: Send + Sync {
    /// See [`VertexShader::MOVES_VERTICES`].
    fn moves_vertices(&self) -> bool;

    /// Appends the triangles in clip space to `output`.
    fn project(
        &self,
        simd: SimdLevel,
        input: &VertexInput,
        triangles: &[Primitives],
        output: &mut Vec<Triangles>,
    );

    /// [`project`](Self::project)s at most [`BATCH`](rastrum_math::BATCH) packets, and stores their varyings too.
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

    fn project(
        &self,
        simd: SimdLevel,
        input: &VertexInput,
        triangles: &[Primitives],
        output: &mut Vec<Triangles>,
    ) {
        dispatch!(simd, simd => input.run(simd, self, triangles, output, None));
    }

    fn shade_triangles(
        &self,
        simd: SimdLevel,
        input: &VertexInput,
        triangles: &[Primitives],
        output: &mut Vec<Triangles>,
        varyings: &mut Corners,
    ) {
        dispatch!(simd, simd => input.run(simd, self, triangles, output, Some(varyings)));
    }
}
