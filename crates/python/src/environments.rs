//! Environments that were read and filtered for one call, and serve the next.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use pyo3::prelude::*;
use rastrum::io::Stamp;
use rastrum::job::{EnvironmentSource, Error, Options, Plan};
use rastrum::texture::{Layout, Texture};
use rastrum::{Outputs, Surroundings};

use crate::locked;

const KEPT: usize = 8;

/// The most recently used is last.
static READY: Mutex<Vec<(Key, Surroundings)>> = Mutex::new(Vec::new());

/// How many have been filtered. It tells a test that one was recalled.
static PREPARED: AtomicUsize = AtomicUsize::new(0);

#[derive(PartialEq)]
struct Key {
    origin: Origin,
    layout: Option<Layout>,
}

#[derive(PartialEq)]
enum Origin {
    /// A file that is written again is read again.
    Files(Vec<(PathBuf, Stamp)>),
    Array(Content),
}

/// An image that equals any other with the same pixels.
struct Content(Texture);

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        self.0.size() == other.0.size() && self.0.source() == other.0.source()
    }
}

impl Key {
    fn of(options: &Options) -> Option<Self> {
        let stamp = |path: &PathBuf| std::path::absolute(path).ok().zip(Stamp::of(path));
        let origin = match (&options.environment, &options.cube_face[..]) {
            (Some(EnvironmentSource::Image(image)), []) => Origin::Array(Content(image.clone())),
            (Some(EnvironmentSource::File(path)), []) => Origin::Files(vec![stamp(path)?]),
            (None, faces @ [_, ..]) => Origin::Files(faces.iter().map(stamp).collect::<Option<_>>()?),
            _ => return None,
        };
        Some(Self { origin, layout: options.environment_layout })
    }
}

#[pyfunction]
pub fn environments_prepared() -> usize {
    PREPARED.load(Ordering::Relaxed)
}

/// Puts an environment from an earlier call in the place of its files or its array.
pub fn recall(options: &mut Options) {
    let Some(key) = Key::of(options) else { return };
    let mut kept = locked(&READY);
    if let Some(index) = kept.iter().position(|entry| entry.0 == key) {
        options.environment = Some(EnvironmentSource::Ready(kept[index].1.clone()));
        options.cube_face.clear();
        kept[index..].rotate_left(1);
    }
}

/// [`Plan::new`], which keeps an environment that it reads for [`recall`].
pub fn plan(options: &Options, outputs: Outputs) -> Result<Plan, Error> {
    let key = Key::of(options);
    let plan = Plan::new(options, outputs)?;
    if let (Some(key), ready @ Surroundings::Map(_)) = (key, &plan.settings().environment) {
        PREPARED.fetch_add(1, Ordering::Relaxed);
        let mut kept = locked(&READY);
        kept.retain(|entry| entry.0 != key);
        if kept.len() == KEPT {
            kept.remove(0);
        }
        kept.push((key, ready.clone()));
    }
    Ok(plan)
}
