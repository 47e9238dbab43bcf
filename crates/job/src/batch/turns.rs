//! Sharing the threads and the memory among models, so that none of them stops the rest.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use rastrum_io::{Cause, LoadError, LoadOptions};
use rastrum_pipeline::Renderer;

use super::Batch;
use super::attempts::Attempts;
use super::inputs::Input;
use crate::Error;

impl Batch {
    /// Does the `work` on each model, and hands its last result to `finish`, whose errors alone end the run.
    pub(super) fn in_turns<T, U: Send>(
        &self,
        inputs: &[&Input],
        attempts: &Attempts,
        work: impl Fn(&Input, &LoadOptions, &mut Renderer) -> Result<T, Error> + Sync,
        finish: impl Fn(&Input, Result<T, Error>) -> Result<U, Error> + Sync,
    ) -> Result<Vec<U>, Error> {
        let whole = self.plan.load_options.clone();
        let threads = rayon::current_num_threads().min(inputs.len()).max(1) as u64;
        // Every load counts the plan's images, but they are in memory only once.
        let images = self.plan.image_memory;
        let mut share = whole.clone();
        share.limits.memory = images + whole.limits.memory.saturating_sub(images) / threads;

        let attempt = |input: &Input, options: &LoadOptions, renderer: &mut Renderer| {
            if let Some(fault) = &input.fault {
                return Ok(Err(Error::file(&input.path, fault)));
            }
            attempts.watch(input, || {
                catch_unwind(AssertUnwindSafe(|| work(input, options, renderer))).unwrap_or_else(|_| {
                    *renderer = Renderer::new();
                    Err(Error::file(&input.path, "an internal error stopped the render"))
                })
            })
        };

        let next = AtomicUsize::new(0);
        let side_by_side = rayon::broadcast(|_| {
            let mut renderer = Renderer::new();
            let mut done = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(input) = inputs.get(index) else { return Ok::<_, Error>(done) };
                if attempts.is_suspect(input) {
                    continue;
                }
                let result = attempt(input, &share, &mut renderer)?;
                if share == whole || !result.as_ref().is_err_and(is_too_large) {
                    done.push((index, finish(input, result)?));
                }
            }
        });
        let side_by_side = side_by_side.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut done: HashMap<_, _> = side_by_side.into_iter().flatten().collect();

        let alone = |input| finish(input, attempt(input, &whole, &mut Renderer::new())?);
        inputs
            .iter()
            .enumerate()
            .map(|(index, input)| done.remove(&index).map_or_else(|| alone(input), Ok))
            .collect()
    }
}

fn is_too_large(error: &Error) -> bool {
    matches!(
        error,
        Error::Memory(_) | Error::Load(LoadError { cause: Cause::Memory(_) | Cause::Expansion(_), .. })
    )
}
