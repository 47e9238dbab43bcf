//! Finding where in their triangles a batch's fragments lie.

use rastrum_geometry::{Primitives, assemble};
use rastrum_math::{Corners, Triangles};
use rastrum_raster::{FragmentPacket, Locator, PackedFragments, Tile};

use super::Drawing;
use crate::plan::{Draw, Placement};

/// One batch of fragments, with what the vertex stage made of its triangles.
#[derive(Default)]
pub struct Located {
    pub locator: Locator,
    pub primitives: Vec<Primitives>,
    pub varyings: Corners,
    /// The corners in clip space, for shaders of the user's own, positions and flow.
    pub clip: Corners<4>,
    clip_space: Vec<Triangles>,
}

impl Located {
    /// Moves on to the `chosen` packets. The vertex shader need not run again for the same triangles.
    pub fn locate(
        &mut self,
        drawing: &Drawing,
        draw: &Draw,
        tile: &Tile,
        fragments: &PackedFragments,
        chosen: &[FragmentPacket],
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
            if drawing.sources.need_clip_space || drawing.culler.object(draw).appearance.material().is_none()
            {
                self.clip.set_positions(simd, &self.clip_space);
            }
            if draw.placement == Placement::Unwrapped {
                input.mesh.unwrap(simd, &self.primitives, &mut self.clip_space);
            }

            let Drawing { rasterizer, interpolation, .. } = drawing;
            match draw.placement {
                Placement::Curved => self.locator.set_up_curved(tile, &self.clip_space, draw.mirrored),
                _ => self.locator.set_up(
                    rasterizer,
                    tile.origin(),
                    &self.clip_space,
                    *interpolation,
                    draw.mirrored,
                ),
            }
        }

        let with_derivatives = !draw.is_plain || drawing.settings.wireframe.is_some();
        match draw.placement {
            Placement::Curved => self.locator.locate_curved(tile, with_derivatives),
            _ => self.locator.locate(simd, with_derivatives),
        }
        if draw.placement == Placement::Unwrapped {
            self.locator.face_forward();
        }
    }
}
