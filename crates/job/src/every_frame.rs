//! Drawing a whole series into memory, as fast as its frames can overlap.

use rastrum_pipeline::{Frame, Renderer, Settings};

use crate::side_by_side::{Crew, side_by_side};
use crate::{Error, Series};

/// Workers wait for each other once each has had about this many turns.
const TURNS_PER_WORKER: usize = 4;

impl Series<'_> {
    /// Draws every frame, several at once where that is quicker, and shows them to `visit` in order. It adds
    /// to the `renderers` as many as it needs.
    pub fn for_each_frame(
        &self,
        renderers: &mut Vec<Renderer>,
        mut visit: impl FnMut(&Frame),
    ) -> Result<(), Error> {
        let settings = self.settings();
        let crew =
            Crew::new(&self.shot(0)?.scene, settings, self.count(), TURNS_PER_WORKER as u64, self.count());
        renderers.resize_with(crew.workers.max(renderers.len()), Renderer::new);
        let mut frames = vec![Frame::default(); crew.frames_per_round(TURNS_PER_WORKER)];

        for first in (0..self.count()).step_by(frames.len()) {
            frames.truncate(self.count() - first);
            let draw = |renderer: &mut Renderer, offset: usize, frames: &mut [Frame], memory: u64| {
                self.render_from(first + offset, &Settings { memory, ..settings.clone() }, renderer, frames)
            };
            side_by_side(&mut renderers[..crew.workers], &mut frames, crew.together, settings.memory, draw)
                .map_err(|failure| failure.error)?;
            frames.iter().for_each(&mut visit);
        }
        Ok(())
    }
}
