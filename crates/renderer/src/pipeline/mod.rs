//! The way of a pass: list the objects, bin their clusters, then draw each tile from start to end.

mod backdrop;
mod bin;
mod draw;
mod output;
mod pass;
mod rays;
mod shade;
mod targets;
mod tile;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use rastrum_scene::Scene;
use rayon::prelude::*;

use self::bin::{Bins, CLUSTERS_PER_JOB};
use self::draw::DrawList;
pub use self::draw::span;
pub use self::pass::Pass;
use self::targets::Run;
pub use self::targets::Targets;
use self::tile::TileWorker;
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
        let (list, threads) = (&self.list, rayon::current_num_threads());
        let jobs = list.cluster_count().div_ceil(CLUSTERS_PER_JOB);
        let next_job = AtomicUsize::new(0);
        let bins = first(&mut self.bins, threads.min(jobs));
        bins.par_iter_mut().with_max_len(1).try_for_each(|bins| {
            bins.clear(pass);
            let taken = std::iter::repeat_with(|| next_job.fetch_add(1, Ordering::Relaxed));
            taken.take_while(|&job| job < jobs).try_for_each(|job| bins.add(pass, list, job))
        })?;

        let (bins, tiles) = (&*bins, Mutex::new(targets.into_tiles(pass.scale)));
        first(&mut self.workers, threads.min(pass.tile_count())).par_iter_mut().with_max_len(1).for_each(
            |worker| {
                let (mut run, mut tile) = (Run::default(), Run::default());
                while tiles.lock().is_ok_and(|mut tiles| tiles.take(threads, &mut run)) {
                    while run.split_off(1, &mut tile) && !pass.settings.interrupt.is_raised() {
                        worker.draw(pass, list, bins, tile.position(), &mut tile.rows);
                    }
                }
            },
        );
        if pass.settings.interrupt.is_raised() { Err(Error::Interrupted) } else { Ok(()) }
    }
}

fn first<T: Default>(shares: &mut Vec<T>, count: usize) -> &mut [T] {
    shares.resize_with(count.max(shares.len()), T::default);
    &mut shares[..count]
}
