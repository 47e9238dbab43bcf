//! From what shows in a tile to its pixels.

use std::ops::Range;

use rastrum_raster::{BLOCKS_ACROSS, PackedFragments};
use rastrum_shading::Pass;

use super::Drawing;
use super::binned::{Binned, Place};
use super::picture::Picture;
use super::shade::TileShader;
use super::targets::TileRows;
use super::tile::Visible;
use crate::Error;

/// A tile in which all that shows has been found.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub drawing: &'a Drawing<'a>,
    pub binned: Binned<'a>,
    pub visible: &'a Visible,
    /// For the objects in it, where their draws are.
    pub draws: &'a [Place],
}

/// The memory for shading and writing some of a tile's blocks.
#[derive(Default)]
pub struct Painter {
    pub fragments: PackedFragments,
    pub shader: TileShader,
    picture: Picture,
}

impl Painter {
    /// Gathers, shades and writes some rows of blocks, round by round.
    pub fn paint(
        &mut self,
        subject: Subject,
        block_rows: Range<usize>,
        rows: &mut TileRows,
    ) -> Result<(), Error> {
        let Subject { drawing, binned, visible, draws } = subject;
        let Visible { tile, translucent } = visible;
        let Self { fragments, shader, picture } = self;
        let group_of = binned.list.groups();
        let draw_of = |object: usize| binned.draw(draws[object]);

        let mut waiting = block_rows.start * BLOCKS_ACROSS..block_rows.end * BLOCKS_ACROSS;
        while !waiting.is_empty() {
            drawing.check_interrupt()?;
            let blocks = fragments.gather_within(tile, translucent, true, waiting.clone(), group_of);
            shader.run(drawing, Pass::Color, tile, fragments, draw_of);
            waiting.start = blocks.end;

            for first in blocks.step_by(BLOCKS_ACROSS) {
                if drawing.sources.color.is_some() {
                    picture.write_row(drawing, visible, fragments, &mut shader.colors, first, rows);
                }
                shader.interpolator.write_row(drawing, visible, fragments, first, rows);
            }
        }
        Ok(())
    }
}
