//! Drawing small frames a frame to a thread.
//!
//! A small picture has too few tiles to keep several threads busy. The workers here share one pool, so a
//! thread that is left without a frame still helps with the tiles of the others.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rastrum_pipeline::Settings;
use rastrum_scene::{Object, Scene};
use rayon::prelude::*;

use crate::Error;
use crate::budget::{frame_bytes, pixels};

/// A picture with more pixels than this has tiles enough for every thread.
const SMALL_PICTURE: u64 = 512 * 512;
/// A GPU draws one large frame while the next is prepared and the last is read back.
const FRAMES_IN_FLIGHT: usize = 3;
/// What a worker is allowed for its lists of tiles and for its shadow maps.
const WORKING_BYTES: u64 = 64 << 20;
/// A worker may make meshes of its own, by posing, editing or retouching those of the scene.
const BYTES_PER_PRIMITIVE: u64 = 200;

/// How many workers should draw a scene, if each holds so many frames and at most `most` would be of use.
pub fn worker_count(scene: &Scene, settings: &Settings, frames_held: u64, most: usize) -> usize {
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

/// Does the `work` on each task, which it gets with its index and with the memory that it may take.
///
/// After a failure the rest are done one by one, with all the memory. So the outcome does not depend on
/// the number of workers.
pub fn side_by_side<W: Default + Send, T: Send>(
    workers: &mut [W],
    tasks: &mut [T],
    memory: u64,
    work: impl Fn(&mut W, usize, &mut T, u64) -> Result<(), Error> + Sync,
) -> Result<(), Failure> {
    let mut done = 0;
    if workers.len() > 1 {
        let share = memory / (2 * workers.len() as u64);
        let failed = first_failure(workers, tasks, |worker, index, task| work(worker, index, task, share));
        let Some(failed) = failed else { return Ok(()) };
        done = failed;
        workers.fill_with(W::default);
    }

    for (index, task) in tasks.iter_mut().enumerate().skip(done) {
        work(&mut workers[0], index, task, memory).map_err(|error| Failure { index, error })?;
    }
    Ok(())
}

/// Hands the tasks out in order, until one fails.
fn first_failure<W: Send, T: Send>(
    workers: &mut [W],
    tasks: &mut [T],
    work: impl Fn(&mut W, usize, &mut T) -> Result<(), Error> + Sync,
) -> Option<usize> {
    let waiting = Mutex::new(tasks.iter_mut().enumerate());
    let has_failed = AtomicBool::new(false);
    let take = || waiting.lock().ok().filter(|_| !has_failed.load(Ordering::Relaxed))?.next();

    let until_failure = |worker: &mut W| {
        while let Some((index, task)) = take() {
            if work(worker, index, task).is_err() {
                has_failed.store(true, Ordering::Relaxed);
                return Some(index);
            }
        }
        None
    };
    workers.par_iter_mut().with_max_len(1).filter_map(until_failure).min()
}
