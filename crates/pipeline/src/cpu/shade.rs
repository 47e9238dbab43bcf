//! Taking a tile's fragments through the shaders, batch by batch.

use rastrum_geometry::{Primitives, assemble};
use rastrum_math::{BATCH, Corners, Triangles, Vec2};
use rastrum_raster::{Blending, Locator, PackedFragments, Tile};
use rastrum_shading::{Pass, TilePlace, Transparency};

use super::Drawing;
use super::colors::Colors;
use super::ground_truth::Interpolator;
use crate::plan::Draw;

/// One batch of fragments, with what the vertex stage made of its triangles.
#[derive(Default)]
pub struct Located {
    pub locator: Locator,
    pub primitives: Vec<Primitives>,
    pub varyings: Corners,
    /// The corners in clip space, for shaders of the user's own.
    pub clip: Corners<4>,
    clip_space: Vec<Triangles>,
}

#[derive(Default)]
pub struct Shader {
    pub colors: Colors,
    pub interpolator: Interpolator,
    located: Located,
}

impl Shader {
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
            toward_eye: drawing.rays.toward_eye(tile.origin()),
        };

        // Results are kept in the order of shading.
        let mut first = 0;
        for (object, packets) in fragments.groups() {
            let draw = draw_of(object);
            let blending = match draw.traits.transparency {
                Transparency::Opaque => Blending::Opaque,
                Transparency::Blend => Blending::Alpha,
                Transparency::Filter => Blending::Filter,
            };
            self.colors.shaded.has_filters |= blending == Blending::Filter;

            for (index, chosen) in packets.chunks(BATCH).enumerate() {
                self.located.locate(drawing, draw, tile, fragments, chosen, index == 0);
                if why == Pass::Coverage {
                    self.colors.test(drawing, draw, &self.located, &place, first);
                } else {
                    if drawing.sources.color.is_some() {
                        self.colors.paint(drawing, draw, &self.located, &place, first);
                    }
                    self.interpolator.record(drawing, draw, &self.located, first);
                }
                for (&packet, place) in chosen.iter().zip(first..) {
                    self.colors.shaded.places[packet as usize] = (place as u32, blending);
                }
                first += chosen.len();
            }
        }
    }
}

impl Located {
    /// Moves on to the `chosen` packets. The vertex shader need not run again for the same triangles.
    fn locate(
        &mut self,
        drawing: &Drawing,
        draw: &Draw,
        tile: &Tile,
        fragments: &PackedFragments,
        chosen: &[u32],
        is_new_draw: bool,
    ) {
        let simd = drawing.rasterizer.simd;
        let has_new_triangles = self.locator.start(simd, fragments, chosen, draw.first_id);
        if has_new_triangles || is_new_draw {
            let input = drawing.culler.vertex_input(draw);
            assemble(simd, input.mesh, self.locator.triangles(), &mut self.primitives);
            self.clip_space.clear();
            let stage = drawing.culler.vertex_stage(draw);
            stage.shade_triangles(simd, &input, &self.primitives, &mut self.clip_space, &mut self.varyings);
            self.locator.set_up(
                &drawing.rasterizer,
                tile.origin(),
                &self.clip_space,
                drawing.interpolation,
                draw.mirrored,
            );
            if drawing.culler.object(draw).appearance.material().is_none() {
                self.clip.set_positions(simd, &self.clip_space);
            }
        }
        self.locator.locate(simd, !draw.is_plain || drawing.settings.wireframe.is_some());
    }
}
