//! Running a pass on the processor: list the objects, bin their clusters, then draw each tile from start to end.

mod bin;
mod binned;
mod blanks;
mod colors;
mod drawing;
mod ground_truth;
mod handover;
mod interpolator;
mod list;
mod located;
mod painter;
mod picture;
mod shade;
mod shadows;
mod sources;
pub mod targets;
mod tile;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rastrum_raster::{Budget, TileMask, TileRun};
use rayon::prelude::*;

use self::bin::{Bins, CLUSTERS_PER_JOB};
use self::binned::Binned;
pub use self::blanks::Blanks;
pub use self::drawing::Drawing;
use self::list::DrawList;
pub use self::shadows::{DepthPictures, Shadows};
use self::targets::Targets;
use self::tile::TileWorker;
use crate::device::Postpone;
use crate::{Error, PassPicture};

/// The memory that passes work in: one share for each thread.
#[derive(Default)]
pub struct Tiler {
    list: DrawList,
    bins: Vec<Bins>,
    workers: Vec<TileWorker>,
    /// Those that another device has found.
    masks: Vec<TileMask>,
}

impl Tiler {
    pub fn run(&mut self, drawing: &Drawing, targets: Targets) -> Result<(), Error> {
        self.run_again(drawing, targets, None)
    }

    /// [`run`](Self::run)s a pass over an earlier one's picture, and keeps its `blanks` up to date.
    pub fn run_again(
        &mut self,
        drawing: &Drawing,
        targets: Targets,
        blanks: Option<&mut Blanks>,
    ) -> Result<(), Error> {
        let result = self.bin_and_draw(drawing, targets, blanks);
        if result.is_err() {
            // They may be half filled, and may be large.
            self.bins.clear();
            self.workers.clear();
        }
        result
    }

    /// Hands a picture on in place of drawing it.
    pub fn postpone(&mut self, drawing: &Drawing, postpone: &mut Postpone) -> Result<(), Error> {
        self.list.fill(drawing.scene)?;
        postpone(&PassPicture::new(drawing, &self.list.first_numbers))
    }

    /// What the last pass found, if its outputs were the objects.
    pub fn take_masks(&mut self) -> Vec<TileMask> {
        self.workers
            .iter_mut()
            .flat_map(|worker| std::mem::take(&mut worker.masks))
            .chain(self.masks.drain(..))
            .collect()
    }

    fn bin_and_draw(
        &mut self,
        drawing: &Drawing,
        targets: Targets,
        mut blanks: Option<&mut Blanks>,
    ) -> Result<(), Error> {
        self.list.fill(drawing.scene)?;
        let list = &self.list;
        if let Some(back_end) = drawing.settings.device.back_end() {
            // A GPU writes every tile.
            if let Some(blanks) = blanks {
                *blanks = Blanks::default();
            }
            let picture = PassPicture::new(drawing, &list.first_numbers);
            return match drawing.outputs.objects {
                true => back_end.masks(&picture).map(|masks| self.masks = masks),
                false => back_end.draw(&picture, targets.buffers),
            };
        }
        let threads = rayon::current_num_threads();
        let budget = Budget::new(&drawing.rasterizer, drawing.settings.size, drawing.settings.memory);

        let jobs = list.cluster_count().div_ceil(CLUSTERS_PER_JOB);
        let next_job = AtomicUsize::new(0);
        let bins = first(&mut self.bins, threads.min(jobs));
        bins.par_iter_mut().with_max_len(1).try_for_each(|bins| {
            bins.clear(drawing);
            let taken = std::iter::repeat_with(|| next_job.fetch_add(1, Ordering::Relaxed));
            taken.take_while(|&job| job < jobs).try_for_each(|job| {
                drawing.check_interrupt()?;
                let before = bins.bytes();
                bins.add(drawing, list, job)?;
                budget.charge_bins(bins.bytes() - before, bins.covered_pixels).map_err(Error::from)
            })
        })?;

        if let Some(blanks) = &mut blanks {
            blanks.fit(drawing);
        }
        let binned = Binned { list, bins, blanks: blanks.as_deref(), threads: &AtomicUsize::new(0) };
        let limits = budget.for_tiles(drawing.lighting.lights.len(), threads);
        let tiles = Mutex::new(targets.into_tiles(drawing.scale));
        let has_failed = AtomicBool::new(false);
        // Two threads may share a tile.
        let workers = first(&mut self.workers, threads.min(2 * drawing.tile_count()));
        workers.par_iter_mut().with_max_len(1).try_for_each(|worker| {
            binned.threads.fetch_add(1, Ordering::Relaxed);
            worker.begin_pass();
            let mut run = TileRun::default();
            let mut front = TileRun::default();
            while tiles.lock().is_ok_and(|mut tiles| tiles.take(threads, &mut run)) {
                while !run.is_empty() && !has_failed.load(Ordering::Relaxed) {
                    let result = worker.draw_next(drawing, binned, &limits, &mut run, &mut front);
                    result.inspect_err(|_| has_failed.store(true, Ordering::Relaxed))?;
                }
            }
            Ok(())
        })
    }
}

fn first<T: Default>(shares: &mut Vec<T>, count: usize) -> &mut [T] {
    shares.resize_with(count.max(shares.len()), T::default);
    &mut shares[..count]
}
