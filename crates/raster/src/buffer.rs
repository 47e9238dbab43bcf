//! The whole stage behind one call, for use without a renderer.

use std::borrow::Cow;

use rastrum_math::nalgebra::{Matrix3, Vector3, Vector4};
use rastrum_math::{ClipVolume, LANES, Triangles, Vec2, Vec4};

use crate::grid::BLOCKS_ACROSS;
use crate::{DepthConvention, NOTHING, PixelRect, Rasterizer, ScreenTriangles, TILE, Tile};

/// The triangle that is seen at a sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seen {
    /// Its place among all triangles drawn since the buffer was cleared.
    pub id: u32,
    /// Its `z/w` there, in the buffer's [`DepthConvention`].
    pub depth: f32,
    /// Greater is nearer: the depth itself, or 1 − depth for OpenGL and Direct3D.
    pub nearness: f32,
}

/// The nearest triangle at every sample of a picture. Only tiles that are drawn to take memory.
#[derive(Clone, Debug)]
pub struct VisibilityBuffer {
    rasterizer: Rasterizer,
    convention: DepthConvention,
    tiles: Vec<Option<Tile>>,
    screen: Vec<ScreenTriangles>,
    next_id: i32,
}

impl VisibilityBuffer {
    /// An empty picture, for triangles in which a greater `z/w` is nearer.
    pub fn new(rasterizer: Rasterizer) -> Self {
        Self::with_convention(rasterizer, DepthConvention::default())
    }

    /// An empty picture, for the triangles of any projection matrix.
    pub fn with_convention(rasterizer: Rasterizer, convention: DepthConvention) -> Self {
        let tiles = rasterizer.size().iter().map(|&side| (side as usize).div_ceil(TILE)).product();
        Self { rasterizer, convention, tiles: vec![None; tiles], screen: Vec::new(), next_id: 0 }
    }

    fn tiles_across(&self) -> usize {
        (self.rasterizer.size()[0] as usize).div_ceil(TILE)
    }

    /// Empties the picture, and keeps its memory.
    pub fn clear(&mut self) {
        let across = self.tiles_across();
        for (index, tile) in self.tiles.iter_mut().enumerate() {
            if let Some(tile) = tile {
                tile.reset(&self.rasterizer, [index % across, index / across]);
            }
        }
        self.next_id = 0;
    }

    /// Draws triangles in clip space. They are clipped at the eye, the near and far planes and the
    /// [guard band](Rasterizer::guard_band). One with a corner that is not finite is left out.
    pub fn draw(&mut self, triangles: &[[Vector4<f32>; 3]]) {
        let volume = ClipVolume { depth: self.convention.range(), guard_band: self.rasterizer.guard_band() };
        for chunk in triangles.chunks(1024) {
            let mut packets = Triangles::pack(&self.with_nearness(chunk), self.next_id);
            for (index, _) in chunk.iter().enumerate().filter(|(_, corners)| !has_outline(corners)) {
                packets[index / LANES].live &= !(1 << (index % LANES));
            }

            volume.clip_all(self.rasterizer.simd, &mut packets);
            self.draw_packets(&packets);
            self.next_id = self.next_id.saturating_add(chunk.len() as i32);
        }
    }

    fn with_nearness<'a>(&self, triangles: &'a [[Vector4<f32>; 3]]) -> Cow<'a, [[Vector4<f32>; 3]]> {
        match self.convention {
            DepthConvention::Nearness(_) => triangles.into(),
            other => {
                triangles.iter().map(|corners| corners.map(|corner| other.with_nearness(corner))).collect()
            }
        }
    }

    /// Draws triangles as the vertex stage gives them: clipped, with IDs of their own, and with
    /// nearness in `z/w` whatever the buffer's convention.
    pub fn draw_packets(&mut self, triangles: &[Triangles]) {
        self.screen.clear();
        self.rasterizer.set_up(triangles, &mut self.screen);

        let across = self.tiles_across();
        for packet in self.screen.chunks(1) {
            ScreenTriangles::for_each_tile(self.rasterizer.simd, packet, |[column, row]| {
                let tile = self.tiles[row * across + column].get_or_insert_with(|| {
                    let mut tile = Tile::default();
                    tile.reset(&self.rasterizer, [column, row]);
                    tile
                });
                tile.draw(packet);
            });
        }
    }

    /// What is seen at one sample of a pixel. Outside the picture, nothing is.
    pub fn sample(&self, x: u32, y: u32, sample: usize) -> Option<Seen> {
        let [width, height] = self.rasterizer.size();
        if x >= width || y >= height {
            return None;
        }

        let [column, row] = [x as usize, y as usize];
        let block = row % TILE / 4 * BLOCKS_ACROSS + column % TILE / 4;
        let plane = self.tile(column / TILE, row / TILE)?.block(block).get(sample)?;

        let lane = row % 4 * 4 + column % 4;
        let id = plane.ids[lane];
        let nearness = plane.depth[lane];
        (id != NOTHING).then(|| Seen { id: id as u32, depth: self.convention.convert(nearness), nearness })
    }

    fn tile(&self, column: usize, row: usize) -> Option<&Tile> {
        self.tiles[row * self.tiles_across() + column].as_ref()
    }

    /// The occlusion query: whether what is drawn hides everything in a rectangle that is at the
    /// `z/w` of `nearest` or further. It works in blocks of 4×4 pixels, and errs towards `false`.
    ///
    /// The corners may come in any order. Only the part in the picture counts, and a rectangle that
    /// has none is not hidden.
    pub fn hides(&self, rect: &PixelRect, nearest: f32) -> bool {
        self.hides_nearness(rect.ordered(), self.convention.convert(nearest))
    }

    /// The occlusion query for everything inside a box, whose corners are in clip space and in any
    /// order. A box that reaches the near plane or the eye, or lies beside the picture, is not hidden.
    pub fn hides_box(&self, corners: &[Vector4<f32>; 8]) -> bool {
        let mut min = Vector3::repeat(f32::INFINITY);
        let mut max = Vector3::repeat(f32::NEG_INFINITY);
        for corner in corners.map(|corner| self.convention.with_nearness(corner)) {
            if !is_finite(&corner) || corner.w <= 0.0 {
                return false;
            }
            let projected = corner.xyz() / corner.w;
            min = min.inf(&projected);
            max = max.sup(&projected);
        }

        let is_beside = min.xy().max() > 1.0 || max.xy().min() < -1.0;
        if is_beside || max.z >= self.convention.range().near {
            return false;
        }

        let rect = self.rasterizer.pixel_rect(Vec2::from(min.xy()), Vec2::from(max.xy()));
        self.hides_nearness(rect, max.z)
    }

    fn hides_nearness(&self, rect: PixelRect, nearest: f32) -> bool {
        let last = self.rasterizer.size().map(|side| (side - 1) as u16);
        if rect.min[0] > last[0] || rect.min[1] > last[1] {
            return false;
        }
        let rect = PixelRect { min: rect.min, max: [0, 1].map(|axis| rect.max[axis].min(last[axis])) };

        let nearest = nearest + self.convention.rounding();
        let hides = |column, row| self.tile(column, row).is_some_and(|tile| tile.hides(&rect, nearest));
        let [columns, mut rows] = rect.tiles();
        rows.all(|row| columns.clone().all(|column| hides(column, row)))
    }

    /// [`painter_order`] for triangles in the buffer's convention.
    pub fn painter_order(&self, triangles: &[[Vector4<f32>; 3]]) -> Vec<usize> {
        painter_order(&self.with_nearness(triangles))
    }
}

#[inline]
fn is_finite(point: &Vector4<f32>) -> bool {
    Vec4::from(*point).is_finite()
}

/// Whether a triangle is finite, and does not run through the eye itself. One that does is seen
/// edge on, and with no near plane the clipper would cut it where `x/w` is 0/0.
#[inline]
fn has_outline(triangle: &[Vector4<f32>; 3]) -> bool {
    if !triangle.iter().all(is_finite) {
        return false;
    }
    if triangle.iter().all(|corner| corner.w > 0.0) {
        return true;
    }

    // The rays to the corners span no volume if the eye is in the triangle's plane.
    let rays = triangle.map(|corner| Vector3::new(corner.x, corner.y, corner.w).cast::<f64>().normalize());
    Matrix3::from_columns(&rays).determinant().abs() > 1e-12
}

/// The order in which the painter's algorithm draws clip-space triangles: by centroid, from far to
/// near. Of two that are equally far, the earlier is drawn later, and so stays.
///
/// A greater `z/w` is nearer. For other conventions there is [`VisibilityBuffer::painter_order`].
pub fn painter_order(triangles: &[[Vector4<f32>; 3]]) -> Vec<usize> {
    let centroids: Vec<f32> =
        Triangles::pack(triangles, 0).iter().flat_map(|packet| packet.centroids.0).collect();
    let mut order: Vec<usize> = (0..triangles.len()).rev().collect();
    order.sort_by(|&a, &b| centroids[a].total_cmp(&centroids[b]));
    order
}
