//! The whole stage behind one call, for use without a renderer.

use rastrum_math::Triangles;
use rastrum_math::nalgebra::Vector4;

use crate::grid::BLOCKS_ACROSS;
use crate::{NOTHING, PixelRect, Rasterizer, ScreenTriangles, TILE, Tile};

/// The triangle that is seen at a sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seen {
    /// Its place among all triangles drawn since the buffer was cleared.
    pub id: u32,
    /// Its `z/w` there.
    pub nearness: f32,
}

/// The nearest triangle at every sample of a picture. Only tiles that are drawn to take memory.
#[derive(Clone, Debug)]
pub struct VisibilityBuffer {
    rasterizer: Rasterizer,
    tiles: Vec<Option<Tile>>,
    screen: Vec<ScreenTriangles>,
    next_id: i32,
}

impl VisibilityBuffer {
    /// An empty picture.
    pub fn new(rasterizer: Rasterizer) -> Self {
        let tiles = rasterizer.size().iter().map(|&side| (side as usize).div_ceil(TILE)).product();
        Self { rasterizer, tiles: vec![None; tiles], screen: Vec::new(), next_id: 0 }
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

    /// Draws triangles in clip space. One with a corner that is not finite, has `w ≤ 0` or lies
    /// outside the [guard band](Rasterizer::guard_band) is left out: clip those first.
    pub fn draw(&mut self, triangles: &[[Vector4<f32>; 3]]) {
        let [across, up] = self.rasterizer.guard_band();
        let fits = |c: &Vector4<f32>| {
            c.w > 0.0 && c.x.abs() <= across * c.w && c.y.abs() <= up * c.w && (c.z + c.w).is_finite()
        };
        for chunk in triangles.chunks(1024) {
            let mut packets = Triangles::pack(chunk, self.next_id);
            for (index, _) in chunk.iter().enumerate().filter(|(_, corners)| !corners.iter().all(fits)) {
                packets[index / 16].live &= !(1 << (index % 16));
            }
            self.draw_packets(&packets);
            self.next_id = self.next_id.saturating_add(chunk.len() as i32);
        }
    }

    /// Draws triangles as the vertex stage gives them: clipped, and with IDs of their own.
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
        let ([width, height], [column, row]) = (self.rasterizer.size(), [x as usize, y as usize]);
        let tile = self
            .tiles
            .get(row / TILE * self.tiles_across() + column / TILE)
            .filter(|_| x < width && y < height)?;
        let plane = tile.as_ref()?.block(row % TILE / 4 * BLOCKS_ACROSS + column % TILE / 4).get(sample)?;
        let lane = row % 4 * 4 + column % 4;
        (plane.ids[lane] != NOTHING).then(|| Seen { id: plane.ids[lane] as u32, nearness: plane.depth[lane] })
    }

    /// The occlusion query: whether what is drawn hides everything in a rectangle, up to a nearness.
    /// It works in blocks of 4×4 pixels, and errs towards `false`.
    pub fn hides(&self, rect: &PixelRect, nearest: f32) -> bool {
        let ([columns, rows], across) = (rect.tiles(), self.tiles_across());
        let tile = |column: usize, row: usize| {
            self.tiles.get(row * across + column).filter(|_| column < across)?.as_ref()
        };
        rows.into_iter().all(|row| {
            columns.clone().all(|column| tile(column, row).is_some_and(|tile| tile.hides(rect, nearest)))
        })
    }
}

/// The order in which the painter's algorithm draws clip-space triangles: by centroid, from far to
/// near. Of two that are equally far, the earlier is drawn later, and so stays.
pub fn painter_order(triangles: &[[Vector4<f32>; 3]]) -> Vec<usize> {
    let centroids: Vec<f32> =
        Triangles::pack(triangles, 0).iter().flat_map(|packet| packet.centroids.0).collect();
    let mut order: Vec<usize> = (0..triangles.len()).rev().collect();
    order.sort_by(|&a, &b| centroids[a].total_cmp(&centroids[b]));
    order
}
