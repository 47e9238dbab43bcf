//! A mesh's own values at the corners of triangles, past any vertex shader.

use rastrum_math::{
    Corners, Floats, LANES, Packet, Real, Simd, SimdLevel, Triangles, Vec2, Vec3, Vec4, dispatch_or_trace,
};

use crate::fetch::{uv, vec3, vec4};
use crate::{Mesh, Primitives};

/// Something that each vertex has. Where a mesh lacks it, it is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PerVertex {
    /// In the mesh's own coordinates.
    Position,
    /// Texture coordinate set 0, with (0, 0) at the image's *bottom* left, as in OBJ and OpenGL.
    Uv,
    /// A slot of [`Mesh::with_attribute`].
    Attribute(usize),
}

impl Mesh {
    /// Stores a value at the corners of at most [`BATCH`](rastrum_math::BATCH) packets of triangles.
    pub fn fill_corners(
        &self,
        simd: SimdLevel,
        which: PerVertex,
        triangles: &[Primitives],
        corners: &mut Corners<4>,
    ) {
        dispatch_or_trace!(simd, simd => self.fill_with(simd, which, triangles, corners));
    }

    #[inline(always)]
    fn fill_with<S: Simd>(&self, _: S, which: PerVertex, triangles: &[Primitives], corners: &mut Corners<4>) {
        for (packet, triangles) in triangles.iter().enumerate() {
            for (corner, vertices) in triangles.vertices.iter().enumerate() {
                corners.set(packet * LANES, corner, self.value_at::<S>(which, vertices));
            }
        }
    }

    #[inline(always)]
    fn value_at<S: Simd>(&self, which: PerVertex, vertex: &Packet<i32>) -> Vec4<Floats<S>> {
        let zero = Floats::from(0.0);
        match which {
            PerVertex::Position => {
                let origin = Vec3::from(self.origin.cast::<f32>()).broadcast();
                (vec3(self.positions.padded().unwrap_or_default(), vertex) + origin).extend(zero)
            }
            PerVertex::Uv if self.uvs(0).is_some() => {
                let Vec2 { x, y } = uv(self, 0, vertex);
                Vec4::new(x, y.complement(), zero, zero)
            }
            PerVertex::Uv => Vec4::splat(zero),
            PerVertex::Attribute(slot) => {
                match self.attributes.get(slot).and_then(|values| values.padded()) {
                    Some(values) => vec4(values, vertex),
                    None => Vec4::splat(zero),
                }
            }
        }
    }

    /// Moves triangles to where their texture coordinates lie, so that the picture is the texture.
    /// `projected` are the `primitives` in clip space.
    ///
    /// Textures repeat, so each is shifted by whole images until its middle lies in the picture.
    pub fn unwrap(&self, simd: SimdLevel, primitives: &[Primitives], projected: &mut [Triangles]) {
        dispatch_or_trace!(simd, simd => self.unwrap_with(simd, primitives, projected));
    }

    #[inline(always)]
    fn unwrap_with<S: Simd>(&self, _: S, primitives: &[Primitives], projected: &mut [Triangles]) {
        for (primitives, packet) in primitives.iter().zip(projected) {
            let [a, b, c] = &primitives.vertices;
            let uvs = [uv::<S>(self, 0, a), uv(self, 0, b), uv(self, 0, c)];
            let shift = ((uvs[0] + uvs[1] + uvs[2]) / 3.0).floor();

            let mut corners = [Vec4::new(0.0, 0.0, 0.0, 1.0).broadcast::<Floats<S>>(); 3];
            for (corner, uv) in corners.iter_mut().zip(uvs) {
                let place = (uv - shift) * 2.0 - 1.0;
                corner.x = place.x;
                corner.y = -place.y;
            }
            *packet = Triangles::new(&corners, packet.ids, packet.live);
        }
    }
}
