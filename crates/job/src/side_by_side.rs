//! Drawing small frames a frame to a thread.
//!
//! A small picture has too few tiles to keep several threads busy. The workers here share one pool, so a
//! thread that is left without a frame still helps with the tiles of the others. For a GPU, a worker takes
//! several frames at a time, which are then sent together.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rastrum_pipeline::Settings;
use rastrum_scene::{Object, Scene};
use rayon::prelude::*;

use crate::Error;
use crate::budget::{frame_bytes, pixels};

/// A picture with more pixels than this has tiles enough for every thread.
const SMALL_PICTURE: u64 = 512 * 512;
/// A GPU draws one large frame while others are encoded or copied out. Each of those can take longer than drawing.
const FRAMES_IN_FLIGHT: usize = 6;
/// A GPU is sent small frames together, up to this many pixels. More would save little, and leave it idle for longer.
const PIXELS_TOGETHER: u64 = 1 << 19;
const MOST_TOGETHER: u64 = 32;
/// What a worker is allowed for its lists of tiles and for its shadow maps.
const WORKING_BYTES: u64 = 64 << 20;
/// A worker may make meshes of its own, by posing, editing or retouching those of the scene.
const BYTES_PER_PRIMITIVE: u64 = 200;

/// How the frames of a scene are shared out.
#[derive(Clone, Copy)]
pub struct Crew {
    pub workers: usize,
    /// The frames that a worker takes at a time.
    pub together: usize,
}

impl Crew {
    /// For `count` frames, if each worker holds those of so many turns, and at most `most` workers would be of use.
    pub fn new(scene: &Scene, settings: &Settings, count: usize, turns_held: u64, most: usize) -> Self {
        let wanted =
            if settings.device.back_end().is_some() { PIXELS_TOGETHER / pixels(settings.size) } else { 1 };
        let affordable = settings.memory / 4 / (turns_held * frame_bytes(settings)).max(1);
        let together = wanted.min(affordable).clamp(1, MOST_TOGETHER);
        let workers = worker_count(scene, settings, turns_held * together, most);
        Self { workers, together: count.div_ceil(workers).clamp(1, together as usize) }
    }

    /// The frames of a round in which each worker has so many turns. One that is alone waits for nobody, and has one.
    pub fn frames_per_round(self, turns: usize) -> usize {
        self.together * if self.workers == 1 { 1 } else { self.workers * turns }
    }
}

fn worker_count(scene: &Scene, settings: &Settings, frames_held: u64, most: usize) -> usize {
    let most = match (pixels(settings.size) > SMALL_PICTURE, settings.device.back_end()) {
        (false, _) => most,
        (true, None) => return 1,
        (true, Some(_)) => most.min(FRAMES_IN_FLIGHT),
    };
    let of_object = |object: &Object| {
        size_of::<Object>() as u64 + BYTES_PER_PRIMITIVE * object.mesh.primitive_count() as u64
    };
    let scene_bytes: u64 = scene.objects.iter().map(of_object).sum();
    let worker_bytes = WORKING_BYTES + scene_bytes + frames_held * frame_bytes(settings);

    // Half of the memory stays free for the workers to draw in.
    let affordable = usize::try_from(settings.memory / 2 / worker_bytes).unwrap_or(usize::MAX);
    rayon::current_num_threads().min(most).min(affordable).max(1)
}

/// The first task that could not be done. All before it were.
pub struct Failure {
    pub index: usize,
    pub error: Error,
}

/// Does the `work` on so many tasks `together`, which it gets with the first one's index and with the memory that
/// it may take.
///
/// After a failure the rest are done one by one, with all the memory. So the outcome does not depend on
/// the number of workers.
pub fn side_by_side<W: Default + Send, T: Send>(
    workers: &mut [W],
    tasks: &mut [T],
    together: usize,
    memory: u64,
    work: impl Fn(&mut W, usize, &mut [T], u64) -> Result<(), Error> + Sync,
) -> Result<(), Failure> {
    let mut done = 0;
    if workers.len() > 1 || together > 1 {
        let share = memory / (2 * workers.len() as u64);
        let failed =
            first_failure(workers, tasks, together, |worker, first, tasks| work(worker, first, tasks, share));
        let Some(failed) = failed else { return Ok(()) };
        done = failed;
        workers.fill_with(W::default);
    }

    for (index, task) in tasks.chunks_mut(1).enumerate().skip(done) {
        work(&mut workers[0], index, task, memory).map_err(|error| Failure { index, error })?;
    }
    Ok(())
}

/// Hands the tasks out in order, until some fail. Returns the index of the first of those.
fn first_failure<W: Send, T: Send>(
    workers: &mut [W],
    tasks: &mut [T],
    together: usize,
    work: impl Fn(&mut W, usize, &mut [T]) -> Result<(), Error> + Sync,
) -> Option<usize> {
    let waiting = Mutex::new((0..).step_by(together).zip(tasks.chunks_mut(together)));
    let has_failed = AtomicBool::new(false);
    let take = || waiting.lock().ok().filter(|_| !has_failed.load(Ordering::Relaxed))?.next();

    let until_failure = |worker: &mut W| {
        while let Some((first, tasks)) = take() {
            if work(worker, first, tasks).is_err() {
                has_failed.store(true, Ordering::Relaxed);
                return Some(first);
            }
        }
        None
    };
    workers.par_iter_mut().with_max_len(1).filter_map(until_failure).min()
}
