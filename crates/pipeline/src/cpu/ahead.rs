//! Finding what shows in all tiles before any is painted, so that the frame's depths can shade it.

use std::sync::atomic::{AtomicUsize, Ordering};

use rastrum_raster::{BLOCKS, NOTHING, Samples, Tile, block_origin};
use rayon::prelude::*;

use super::binned::Binned;
use super::{Begun, Drawing, Tiler, first, locked};
use crate::Error;

/// The lanes of a block that hold the upper left one of each 2×2 pixels.
const FIRST_OF_EACH_QUAD: [usize; 4] = [0, 2, 8, 10];
/// Of that pixel's four samples, the nearest to where the four pixels meet.
const INNERMOST_SAMPLE: usize = 3;

impl Tiler {
    /// Begins a pass of opaque surfaces, for [`finish`](Self::finish) to paint. It also gives their `distances`, as
    /// a picture of half the size.
    pub fn find_ahead(&mut self, drawing: &Drawing, distances: &mut Vec<f32>) -> Result<Begun, Error> {
        self.or_forget(|tiler| {
            tiler.list.fill(drawing.scene)?;
            let begun = Begun { found_count: drawing.tile_count(), ..tiler.bin(drawing)? };
            tiler.find_all(drawing, &begun, distances)?;
            Ok(begun)
        })
    }

    fn find_all(&mut self, drawing: &Drawing, begun: &Begun, distances: &mut Vec<f32>) -> Result<(), Error> {
        let binned = Binned {
            list: &self.list,
            bins: &self.bins[..begun.bin_count],
            blanks: None,
            found_ahead: first(&mut self.found_ahead, begun.found_count),
            threads: &AtomicUsize::new(0),
        };
        let tiles: Vec<_> = (0..begun.found_count).filter(|&tile| !binned.is_blank(tile)).collect();
        let threads = rayon::current_num_threads();
        let limits = begun.budget.for_tiles(0, threads);

        let next = AtomicUsize::new(0);
        let workers = first(&mut self.workers, threads.min(tiles.len()));
        workers.par_iter_mut().with_max_len(1).try_for_each(|worker| {
            worker.begin_pass();
            let mut taken = std::iter::from_fn(|| tiles.get(next.fetch_add(1, Ordering::Relaxed)));
            taken.try_for_each(|&tile| worker.find_ahead(drawing, binned, &limits, tile))
        })?;

        let size = drawing.rasterizer.size().map(|side| side.div_ceil(2) as usize);
        distances.clear();
        distances.resize(size[0] * size[1], 0.0);
        for tile in tiles {
            write_halved(drawing, &locked(&binned.found_ahead[tile]).visible.tile, size, distances);
        }
        Ok(())
    }
}

/// Writes a distance for each 2×2 pixels of a tile, from one sample of the first. That lies a little off the
/// halved pixel's centre, but the samples are evenly spaced, so planes stay flat.
fn write_halved(drawing: &Drawing, tile: &Tile, [width, height]: [usize; 2], distances: &mut [f32]) {
    let sample = if drawing.rasterizer.samples == Samples::One { 0 } else { INNERMOST_SAMPLE };
    let [tile_x, tile_y] = tile.origin().map(|start| start as usize);
    for block in 0..BLOCKS {
        let plane = &tile.block(block)[sample];
        let [block_x, block_y] = block_origin(block);
        for lane in FIRST_OF_EACH_QUAD {
            let x = (tile_x + block_x + lane % 4) / 2;
            let y = (tile_y + block_y + lane / 4) / 2;
            if plane.ids[lane] != NOTHING && x < width && y < height {
                distances[y * width + x] = drawing.projection.distance(plane.depth[lane]);
            }
        }
    }
}
