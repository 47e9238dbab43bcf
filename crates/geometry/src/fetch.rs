//! Reading the corners of 16 triangles from a mesh.

use rastrum_math::nalgebra::Point3;
use rastrum_math::{
    Floats, LANES, Packet, Real, Rgba, Simd, SimdLevel, Vec2, Vec3, Vec4, dispatch, gather_records, prefetch,
};

use crate::mesh::Attribute;
use crate::{Mesh, Primitives, Vertex};

/// Sixteen triangles: the vertex and the position at each of their corners.
pub struct Assembled<'a, S: Simd> {
    vertices: &'a [Packet<i32>; 3],
    pub positions: [Vec3<Floats<S>>; 3],
}

#[inline(always)]
pub fn vec3<S: Simd>(values: &[f32], vertex: &Packet<i32>) -> Vec3<Floats<S>> {
    Vec4::from(gather_records::<S, 3>(values, vertex)).xyz()
}

#[inline(always)]
pub fn vec4<S: Simd>(values: &[f32], vertex: &Packet<i32>) -> Vec4<Floats<S>> {
    gather_records::<S, 4>(values, vertex).into()
}

#[inline(always)]
pub fn uv<S: Simd>(mesh: &Mesh, set: usize, vertex: &Packet<i32>) -> Vec2<Floats<S>> {
    let Some(values) = mesh.uvs[set].padded() else { return Vec2::splat(0.0.into()) };
    let [u, v, ..] = gather_records::<S, 2>(values, vertex);
    Vec2::new(u, v)
}

/// Asks for a large mesh's vertices all at once, so that the waits for memory overlap.
#[inline(always)]
pub fn prefetch_vertices(mesh: &Mesh, primitives: &[Primitives], for_shading: bool) {
    const FITS_IN_CACHE: usize = 1 << 15;
    if mesh.positions().len() <= FITS_IN_CACHE {
        return;
    }
    let normals = mesh.normals().filter(|_| for_shading);
    let colors = mesh.colors().filter(|_| for_shading);
    for packet in primitives {
        for lane in 0..LANES {
            // Neighbouring triangles share vertices, so one corner of each reaches most of them.
            let vertex = packet.vertices[lane % 3][lane] as usize;
            prefetch(mesh.positions(), vertex);
            if let Some(normals) = normals {
                prefetch(normals, vertex);
            }
            if let Some(colors) = colors {
                prefetch(colors, vertex);
            }
        }
    }
}

impl<'a, S: Simd> Assembled<'a, S> {
    #[inline(always)]
    pub fn new(mesh: &Mesh, primitives: &'a Primitives) -> Self {
        Self::at(&mesh.positions, primitives)
    }

    #[inline(always)]
    pub fn at(positions: &Attribute<Point3<f32>>, primitives: &'a Primitives) -> Self {
        let vertices @ [a, b, c] = &primitives.vertices;
        let values = positions.padded().unwrap_or_default();
        Self { vertices, positions: [vec3(values, a), vec3(values, b), vec3(values, c)] }
    }

    /// The edges from the first corner, scaled so that no product of them overflows or vanishes.
    #[inline(always)]
    fn edges(&self) -> [Vec3<Floats<S>>; 2] {
        let [a, b, c] = self.positions;
        let (first, second) = (b - a, c - a);
        let scale = first.x.abs().max(first.y.abs()).max(first.z.abs()).max(1e-30).recip();
        [first * scale, second * scale]
    }

    /// The unit normal of the front, or zero if there is no area.
    #[inline(always)]
    pub fn face_normal(&self) -> Vec3<Floats<S>> {
        let [first, second] = self.edges();
        first.cross(second).normalize()
    }

    /// The direction of +u on the face, with its handedness.
    #[inline(always)]
    pub fn face_tangent(&self, mesh: &Mesh, set: usize) -> Vec4<Floats<S>> {
        let [first, second] = self.edges();
        let origin = uv::<S>(mesh, set, &self.vertices[0]);
        let (a, b) = (uv(mesh, set, &self.vertices[1]) - origin, uv(mesh, set, &self.vertices[2]) - origin);
        let sign = Floats::select((a.x * b.y).greater(a.y * b.x), 1.0.into(), (-1.0).into());
        ((first * b.y - second * a.y) * sign).normalize().extend(-sign)
    }

    /// Everything about one corner. The face's normal and tangent are used where they are given.
    #[inline(always)]
    pub fn vertex(
        &self,
        mesh: &Mesh,
        corner: usize,
        face_normal: Option<&Vec3<Floats<S>>>,
        face_tangent: Option<&Vec4<Floats<S>>>,
    ) -> Vertex<Floats<S>> {
        let vertex = &self.vertices[corner];
        let normal = match (face_normal, mesh.normals.padded()) {
            (None, Some(normals)) => {
                let normal = vec3(normals, vertex);
                let usable = normal.dot(normal).greater(0.0);
                if usable.all() { normal } else { Vec3::select(usable, normal, self.face_normal()) }
            }
            (Some(normal), _) => *normal,
            (None, None) => Vec3::splat(0.0.into()),
        };
        let tangent = match (face_tangent, mesh.tangents.padded()) {
            (Some(tangent), _) => *tangent,
            (None, Some(tangents)) => vec4(tangents, vertex),
            (None, None) => Vec4::new(1.0, 0.0, 0.0, 1.0).broadcast(),
        };
        let color = match mesh.colors.padded() {
            Some(colors) => vec4(colors, vertex).to_array().into(),
            None => Rgba::WHITE.broadcast(),
        };
        let mut attributes = [Vec4::splat(0.0.into()); 2];
        for (attribute, values) in attributes.iter_mut().zip(&mesh.attributes) {
            if let Some(values) = values.padded() {
                *attribute = vec4(values, vertex);
            }
        }
        let (uv, second_uv) = (uv(mesh, 0, vertex), uv(mesh, 1, vertex));
        Vertex { position: self.positions[corner], normal, tangent, uv, second_uv, color, attributes }
    }
}

impl Mesh {
    /// The corners of one triangle, as a vertex shader gets them.
    ///
    /// # Panics
    /// If there is no such triangle.
    pub fn corners(&self, triangle: usize) -> [Vertex; 3] {
        #[inline(always)]
        fn fetch<S: Simd>(_: S, mesh: &Mesh, triangle: i32, corner: usize) -> Vertex {
            let primitives = Primitives::new::<S>(mesh, &Packet::splat(triangle));
            let assembled = Assembled::<S>::new(mesh, &primitives);
            let normal = if mesh.normals().is_none() { Some(assembled.face_normal()) } else { None };
            let lacks_tangents = mesh.tangents().is_none() && mesh.uvs(0).is_some();
            let tangent = if lacks_tangents { Some(assembled.face_tangent(mesh, 0)) } else { None };
            assembled.vertex(mesh, corner, normal.as_ref(), tangent.as_ref()).store().lane(0)
        }
        assert!(triangle < self.triangles().len(), "{self:?} has no triangle {triangle}");
        [0, 1, 2]
            .map(|corner| dispatch!(SimdLevel::best(), simd => fetch(simd, self, triangle as i32, corner)))
    }
}
