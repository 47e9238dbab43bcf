//! Drawing a series in rounds, so that one round can be written while the next is drawn.

use rastrum_pipeline::{Frame, Renderer, Settings};

use super::warnings::shows_nothing;
use crate::Error;
use crate::series::Series;
use crate::side_by_side::{Crew, side_by_side};

/// How many turns each of several workers has in a round. A shorter series gets fewer workers, since
/// each draws the shadow maps for itself.
const TURNS_PER_WORKER: usize = 4;

#[derive(Default)]
pub struct Drawn {
    pub frame: Frame,
    pub shows_nothing: bool,
}

/// Some consecutive frames.
#[derive(Default)]
pub struct Round {
    /// The index of the first.
    pub first: usize,
    pub frames: Vec<Drawn>,
    /// Why the frame after these could not be drawn.
    pub failure: Option<Error>,
}

/// The part of a series that is still to be drawn.
pub struct Rounds<'a> {
    series: &'a Series<'a>,
    settings: &'a Settings,
    renderers: Vec<Renderer>,
    crew: Crew,
    next: usize,
    end: usize,
}

impl<'a> Rounds<'a> {
    /// For the first `count` frames.
    pub fn new(series: &'a Series, settings: &'a Settings, count: usize, renderer: Renderer) -> Self {
        let turns_held = 2 * TURNS_PER_WORKER as u64;
        let crew = Crew::new(&series.scenes.first, settings, count, turns_held, count / TURNS_PER_WORKER);
        let mut renderers = vec![renderer];
        renderers.resize_with(crew.workers, Renderer::new);
        Self { series, settings, renderers, crew, next: 0, end: count }
    }

    /// Draws the next frames into the memory of an earlier round. After the last, the round is empty.
    pub fn draw(&mut self, round: &mut Round) {
        let length = self.crew.frames_per_round(TURNS_PER_WORKER);
        let first = self.next;
        round.first = first;
        round.frames.resize_with(length.min(self.end - first), Drawn::default);
        self.next += round.frames.len();

        let Self { series, settings, crew, .. } = *self;
        let draw = |renderer: &mut Renderer, offset: usize, drawn: &mut [Drawn], memory: u64| {
            let settings = Settings { memory, ..settings.clone() };
            series.render_from(
                first + offset,
                &settings,
                renderer,
                drawn.iter_mut().map(|drawn| &mut drawn.frame),
            )?;
            for (drawn, index) in drawn.iter_mut().zip(first + offset..) {
                drawn.shows_nothing = shows_nothing(series, index, &drawn.frame, renderer)?;
            }
            Ok(())
        };
        let outcome =
            side_by_side(&mut self.renderers, &mut round.frames, crew.together, settings.memory, draw);
        if let Err(failure) = outcome {
            round.frames.truncate(failure.index);
            round.failure = Some(failure.error);
            self.next = self.end;
        }
    }

    /// Gives back the renderer that it was made with.
    pub fn into_renderer(mut self) -> Renderer {
        self.renderers.swap_remove(0)
    }
}
