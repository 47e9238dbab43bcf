//! Environments that were read and filtered for one call, and serve the next.

use std::path::PathBuf;
use std::sync::Mutex;

use rastrum::io::Stamp;
use rastrum::job::{EnvironmentSource, Error, Options, Plan};
use rastrum::texture::Layout;
use rastrum::{Outputs, Surroundings};

use crate::locked;

const KEPT: usize = 8;

/// The most recently used is last.
static READY: Mutex<Vec<(Key, Surroundings)>> = Mutex::new(Vec::new());

/// A file that is written again is read again.
#[derive(PartialEq)]
struct Key {
    files: Vec<(PathBuf, Stamp)>,
    layout: Option<Layout>,
}

impl Key {
    fn of(options: &Options) -> Option<Self> {
        let files = match (&options.environment, &options.cube_face[..]) {
            (Some(EnvironmentSource::File(path)), []) => std::slice::from_ref(path),
            (None, faces @ [_, ..]) => faces,
            _ => return None,
        };
        let stamp = |path: &PathBuf| std::path::absolute(path).ok().zip(Stamp::of(path));
        Some(Self {
            files: files.iter().map(stamp).collect::<Option<_>>()?,
            layout: options.environment_layout,
        })
    }
}

/// Puts an environment from an earlier call in the place of its files.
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
        let mut kept = locked(&READY);
        kept.retain(|entry| entry.0 != key);
        if kept.len() == KEPT {
            kept.remove(0);
        }
        kept.push((key, ready.clone()));
    }
    Ok(plan)
}
