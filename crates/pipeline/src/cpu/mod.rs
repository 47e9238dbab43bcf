//! Running a pass on the processor: list the objects, bin their clusters, then draw each tile from start to end.

mod ahead;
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

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rastrum_raster::{Budget, TileMask, TileRun};
use rayon::prelude::*;

use self::bin::{Bins, CLUSTERS_PER_JOB};
use self::binned::Binned;
pub use self::blanks::Blanks;
pub use self::drawing::Drawing;
use self::list::DrawList;
pub use self::shadows::{DepthPictures, Shadows};
use self::targets::Targets;
use self::tile::{Found, TileWorker};
use crate::device::Postpone;
use crate::{Error, PassPicture};

/// The memory that passes work in: one share for each thread.
#[derive(Default)]
pub struct Tiler {
    list: DrawList,
    bins: Vec<Bins>,
    workers: Vec<TileWorker>,
    found_ahead: Vec<Mutex<Found>>,
    /// Those that another device has found.
    masks: Vec<TileMask>,
}

/// A pass whose clusters are in a [`Tiler`]'s bins, until that bins another.
pub struct Begun {
    budget: Budget,
    /// How many of the bins hold them.
    bin_count: usize,
    /// How many tiles were [found ahead](Tiler::find_ahead).
    found_count: usize,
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
        self.or_forget(|tiler| tiler.bin_and_draw(drawing, targets, blanks))
    }

    /// Draws the tiles of a pass that was [found ahead](Self::find_ahead). Only its lighting, backdrop and motion may
    /// differ.
    pub fn finish(&mut self, drawing: &Drawing, targets: Targets, begun: &Begun) -> Result<(), Error> {
        self.or_forget(|tiler| tiler.draw_tiles(drawing, targets, None, begun))
    }

    /// After a failure its memory may be half filled, and may be large.
    fn or_forget<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        work(self).inspect_err(|_| *self = Self::default())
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
        blanks: Option<&mut Blanks>,
    ) -> Result<(), Error> {
        self.list.fill(drawing.scene)?;
        if let Some(back_end) = drawing.settings.device.back_end() {
            // A GPU writes every tile.
            if let Some(blanks) = blanks {
                *blanks = Blanks::default();
            }
            let picture = PassPicture::new(drawing, &self.list.first_numbers);
            return match drawing.outputs.objects {
                true => back_end.masks(&picture).map(|masks| self.masks = masks),
                false => back_end.draw(&picture, targets.buffers),
            };
        }
        let begun = self.bin(drawing)?;
        self.draw_tiles(drawing, targets, blanks, &begun)
    }

    fn bin(&mut self, drawing: &Drawing) -> Result<Begun, Error> {
        let list = &self.list;
        let budget = Budget::new(&drawing.rasterizer, drawing.settings.size, drawing.settings.memory);

        let jobs = list.cluster_count().div_ceil(CLUSTERS_PER_JOB);
        let next_job = AtomicUsize::new(0);
        let bins = first(&mut self.bins, rayon::current_num_threads().min(jobs));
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
        Ok(Begun { budget, bin_count: bins.len(), found_count: 0 })
    }

    fn draw_tiles(
        &mut self,
        drawing: &Drawing,
        targets: Targets,
        mut blanks: Option<&mut Blanks>,
        begun: &Begun,
    ) -> Result<(), Error> {
        if let Some(blanks) = &mut blanks {
            blanks.fit(drawing);
        }
        let binned = Binned {
            list: &self.list,
            bins: &self.bins[..begun.bin_count],
            blanks: blanks.as_deref(),
            found_ahead: &self.found_ahead[..begun.found_count],
            threads: &AtomicUsize::new(0),
        };
        let threads = rayon::current_num_threads();
        let limits = begun.budget.for_tiles(drawing.lighting.lights.len(), threads);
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

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
