//! Taking a tile's fragments through the shaders, batch by batch.

use rastrum_math::{BATCH, Vec2};
use rastrum_raster::{Blending, PackedFragments, Tile};
use rastrum_shading::{Pass, TilePlace, Transparency};

use super::Drawing;
use super::colors::Colors;
use super::interpolator::Interpolator;
use super::located::Located;
use crate::plan::Draw;

/// Runs the shaders of a tile.
#[derive(Default)]
pub struct TileShader {
    pub colors: Colors,
    pub interpolator: Interpolator,
    located: Located,
}

impl TileShader {
    /// Under [`Pass::Color`] it works out all that the outputs need of each fragment.
    pub fn run<'a>(
        &mut self,
        drawing: &Drawing,
        why: Pass,
        tile: &Tile,
        fragments: &PackedFragments,
        draw_of: impl Fn(usize) -> &'a Draw,
    ) {
        self.colors.begin(drawing, fragments.packet_count());
        self.interpolator.begin(drawing, fragments.packet_count());
        let step = 1.0 / drawing.scale as f32;
        let place = TilePlace {
            first: Vec2::from(tile.origin().map(|at| (at as f32 + 0.5) * step)),
            step,
            samples: drawing.rasterizer.samples.positions(),
            toward_eye: drawing.rays.toward_eye(tile.origin()).filter(|_| !drawing.lighting.is_seen_head_on),
        };

        // Results are kept in the order of shading.
        let mut first = 0;
        let mut later = fragments.groups().skip(1);
        for (object, packets) in fragments.groups() {
            if let Some((next, _)) = later.next() {
                drawing.scene.objects[next].appearance.prefetch();
            }
            let draw = draw_of(object);
            let blending = match draw.traits.transparency {
                Transparency::Opaque => Blending::Opaque,
                Transparency::Blend => Blending::Alpha,
                Transparency::Filter | Transparency::Window => Blending::Filter,
            };
            self.colors.shaded.has_filters |= blending == Blending::Filter;
            self.colors.shaded.blendings[first..][..packets.len()].fill(blending);

            for (index, chosen) in packets.chunks(BATCH).enumerate() {
                self.located.locate(drawing, draw, tile, fragments, chosen, index == 0);
                if why == Pass::Coverage {
                    self.colors.test(drawing, draw, &self.located, &place, first);
                } else {
                    self.interpolator.record(drawing, draw, &self.located, tile, first);
                    if drawing.sources.color.is_some() {
                        if draw.traits.discards && blending == Blending::Opaque {
                            self.located.locator.move_to_centroids(tile, fragments, chosen);
                        }
                        self.colors.paint(drawing, draw, &self.located, &place, first);
                    }
                }
                first += chosen.len();
            }
        }
    }
}
