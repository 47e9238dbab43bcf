//! The way of a pass: list the objects, bin their clusters, then draw each tile from start to end.

mod backdrop;
mod bin;
mod budget;
mod draw;
mod output;
mod pass;
mod rays;
mod shade;
mod targets;
mod tile;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rastrum_scene::Scene;
use rayon::prelude::*;

use self::bin::{Bins, CLUSTERS_PER_JOB};
use self::budget::Budget;
use self::draw::DrawList;
pub use self::draw::span;
pub use self::pass::{Pass, Selection};
use self::targets::Run;
pub use self::targets::Targets;
use self::tile::{Binned, TileWorker};
use crate::Error;

/// The memory that passes work in: one share for each thread.
#[derive(Default)]
pub struct Pipeline {
    list: DrawList,
    bins: Vec<Bins>,
    workers: Vec<TileWorker>,
}

impl Pipeline {
    /// Numbers a scene's triangles. Passes draw the scene that was listed last.
    pub fn list(&mut self, scene: &Scene) -> Result<(), Error> {
        self.list.fill(scene)
    }

    pub fn run(&mut self, pass: &Pass, targets: Targets) -> Result<(), Error> {
        let result = self.bin_and_draw(pass, targets);
        if result.is_err() {
            // They may be half filled, and may be large.
            self.bins.clear();
            self.workers.clear();
        }
        result
    }

    fn bin_and_draw(&mut self, pass: &Pass, targets: Targets) -> Result<(), Error> {
        let list = &self.list;
        let threads = rayon::current_num_threads();
        let budget = Budget::new(pass);

        let jobs = list.cluster_count().div_ceil(CLUSTERS_PER_JOB);
        let next_job = AtomicUsize::new(0);
        let bins = first(&mut self.bins, threads.min(jobs));
        bins.par_iter_mut().with_max_len(1).try_for_each(|bins| {
            bins.clear(pass);
            let taken = std::iter::repeat_with(|| next_job.fetch_add(1, Ordering::Relaxed));
            taken.take_while(|&job| job < jobs).try_for_each(|job| {
                pass.check_interrupt()?;
                let before = bins.bytes();
                bins.add(pass, list, job)?;
                budget.charge_bins(bins.bytes() - before)
            })
        })?;

        let binned = Binned { list, bins };
        let limits = budget.for_tiles(pass, threads);
        let tiles = Mutex::new(targets.into_tiles(pass.scale));
        let has_failed = AtomicBool::new(false);
        let workers = first(&mut self.workers, threads.min(pass.tile_count()));
        workers.par_iter_mut().with_max_len(1).try_for_each(|worker| {
            let mut run = Run::default();
            let mut tile = Run::default();
            while tiles.lock().is_ok_and(|mut tiles| tiles.take(threads, &mut run)) {
                while run.split_off(1, &mut tile) && !has_failed.load(Ordering::Relaxed) {
                    let result = worker.draw(pass, binned, &limits, tile.position(), &mut tile.rows);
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
