//! A mesh on its way into a vertex shader, and its triangles on their way out.

use rastrum_math::{Corners, Floats, Ints, LANES, Real, Simd, Triangles, Vec2, Vec4};

use crate::discs::Disc;
use crate::fetch::{Assembled, prefetch_vertices};
use crate::on_axis::OnAxis;
use crate::{Mesh, Primitives, Topology, Transforms, Vertex};

/// Where the varyings of one corner of 16 triangles go.
pub(crate) struct Slot<'a> {
    pub varyings: &'a mut Corners,
    pub first_triangle: usize,
    pub corner: usize,
}

/// A vertex shader, as the loop over triangles calls it.
pub(crate) trait CornerShader {
    fn moves_vertices(&self) -> bool;

    /// Returns the corners in clip space, and stores their varyings if there is a slot.
    fn shade<S: Simd>(
        &self,
        vertex: Vertex<Floats<S>>,
        transforms: &Transforms,
        slot: Option<Slot>,
    ) -> Vec4<Floats<S>>;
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
    /// The picture's size in pixels. Points that have a radius are as round as that can show.
    pub size: [u32; 2],
    /// Whether the lens [is wide](rastrum_math::CurvedLens::is_wide), so that points and lines must turn to the eye.
    pub has_wide_lens: bool,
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
            size: [1024; 2],
            has_wide_lens: false,
        }
    }

    /// How far outside its corners a primitive may show on a raster of `size`, for [`Culling`](crate::Culling).
    pub fn margin(&self, size: [u32; 2]) -> [f32; 2] {
        // A pixel of slack covers rounding, and the corner of a stroke's end lies √2 radii out.
        let radii = if self.mesh.topology() == Topology::Triangles { 0.0 } else { 1.5 };
        [0, 1].map(|axis| 1.0 / size[axis] as f32 + radii * self.stroke_radius.to_array()[axis])
    }

    /// Opens the two triangles of each line or point into a rectangle. Its two ends are square where
    /// `caps` has 1, and cut off where it has 0.
    #[inline(always)]
    pub(crate) fn widen<S: Simd>(
        &self,
        corners: &mut [Vec4<Floats<S>>; 3],
        triangles: Ints<S>,
        caps: [f32; 2],
    ) {
        let [a, b, _] = *corners;
        let radius = self.stroke_radius.broadcast::<Floats<S>>();
        // Cross-multiplying keeps the direction right when one end is behind the eye.
        let along = Vec2::new(b.x * a.w - a.x * b.w, b.y * a.w - a.y * b.w) / radius;
        let along = along / along.x.abs().max(along.y.abs());
        let length = along.dot(along).sqrt();
        let along = Vec2::select(length.greater(0.0), along / length, Vec2::new(1.0, 0.0).broadcast());
        let (along, across) = (along * radius, Vec2::new(-along.y, along.x) * radius);
        let is_first = (triangles & 1).equals(0);
        let start = -along.scaled(caps[0]);
        let end = along.scaled(caps[1]);
        let offsets = [
            start - across,
            Vec2::select(is_first, end - across, end + across),
            Vec2::select(is_first, end + across, across + start),
        ];
        for (corner, offset) in corners.iter_mut().zip(offsets) {
            (corner.x, corner.y) = (corner.x + offset.x * corner.w, corner.y + offset.y * corner.w);
        }
    }

    /// Appends the triangles in clip space to `output`, and stores their varyings if those are wanted.
    #[inline(always)]
    pub(crate) fn run<S: Simd>(
        &self,
        _: S,
        shader: &impl CornerShader,
        triangles: &[Primitives],
        output: &mut Vec<Triangles>,
        mut varyings: Option<&mut Corners>,
    ) {
        let mesh = self.mesh;
        let needs_shader = shader.moves_vertices() || varyings.is_some();
        let flat = self.flat || mesh.normals().is_none();
        let tangent_set = self.tangent_set.filter(|_| mesh.tangents().is_none());
        let disc = Disc::of(self);
        prefetch_vertices(mesh, triangles, needs_shader);

        for (packet, triangles) in triangles.iter().enumerate() {
            let assembled = Assembled::new(mesh, triangles);
            let mut corners = [Vec4::splat(Floats::<S>::from(0.0)); 3];
            if needs_shader {
                let normal = if flat { Some(assembled.face_normal()) } else { None };
                let mut tangent = None;
                if let Some(set) = tangent_set {
                    tangent = Some(assembled.face_tangent(mesh, set));
                }
                for (corner, clip) in corners.iter_mut().enumerate() {
                    let vertex = assembled.vertex(mesh, corner, normal.as_ref(), tangent.as_ref());
                    let first_triangle = packet * LANES;
                    let slot =
                        varyings.as_deref_mut().map(|varyings| Slot { varyings, first_triangle, corner });
                    *clip = shader.shade(vertex, &self.transforms, slot);
                }
            } else {
                let [a, b, c] = assembled.positions;
                corners = [self.transforms.clip(a), self.transforms.clip(b), self.transforms.clip(c)];
            }

            let numbers = triangles.numbers.load::<S>();
            let ids = (numbers + self.first_id).store();
            let live = numbers.at_least(0).stored();
            if mesh.topology() == Topology::Triangles {
                output.push(Triangles::new(&corners, ids, live));
                continue;
            }

            if self.has_wide_lens && mesh.topology() == Topology::Lines && varyings.is_none() {
                self.cover_lines(S::LEVEL, &Triangles::new(&corners, ids, live), &triangles.numbers, output);
                continue;
            }

            let first = output.len();
            let on_axis = if self.has_wide_lens { Some(OnAxis::turn(&mut corners)) } else { None };
            if let Some(disc) = &disc {
                let side = Floats::select((numbers & 1).equals(0), 1.0.into(), (-1.0).into());
                match varyings {
                    Some(_) => output.push(Triangles::new(&disc.half_square(corners[0], side), ids, live)),
                    None => disc.fill(corners[0], side, ids, live, output),
                }
            } else {
                self.widen(&mut corners, numbers, [1.0; 2]);
                output.push(Triangles::new(&corners, ids, live));
            }
            if let Some(on_axis) = on_axis {
                on_axis.turn_back(S::LEVEL, &mut output[first..]);
            }
        }
    }
}
