//! The viewer as plain state, which knows of no window, thread or clock.
//!
//! A front end hands [`Controls`] each [`Input`], asks for the next [`Order`], and hands back its [`Outcome`].

mod choices;
mod input;
mod orbit;
mod orders;
mod pace;
mod playback;
mod schedule;
mod text;

use std::collections::VecDeque;

pub use self::choices::Choices;
pub(crate) use self::input::TIMELINE_HEIGHT;
pub use self::input::{Button, Input};
pub use self::orbit::Orbit;
pub use self::orders::{Order, Outcome, Summary, View};
pub use self::playback::{Clip, Moment};
pub use self::text::{Overlay, Tone};

use self::input::Pointer;
use self::pace::Pace;
use self::playback::Playback;
use crate::{Event, Picture, Source};

/// What the user has asked for, and how far the picture has caught up with it.
#[derive(Debug, Default)]
pub struct Controls {
    sources: Vec<Source>,
    current: usize,
    size: [u32; 2],
    /// Pixels to a point.
    density: f64,

    /// The view that the options ask for, and the size that it was framed for. It is there while a model is.
    home: Option<(Orbit, [u32; 2])>,
    /// Where the user has taken the camera since.
    moved: Option<Orbit>,
    choices: Choices,
    playback: Playback,
    pointer: Pointer,
    shows_keys: bool,
    is_embedded: bool,
    is_closing: bool,

    /// Orders that wait for their turn. Pictures are not among them: only the latest view is drawn.
    errands: VecDeque<Order>,
    under_way: Option<Order>,
    /// When the model's files began to change, and when to look at them.
    unrest: Option<(f64, f64)>,
    loading_since: Option<f64>,
    pace: Pace,

    shown: Option<Shown>,
    picture: Option<Picture>,
    /// The size at which that was drawn, and the seconds that it took.
    timing: Option<([u32; 2], f64)>,
    message: Option<(String, Tone)>,
    events: Vec<Event>,
}

/// The last view that was drawn, or that could not be.
#[derive(Clone, Debug)]
struct Shown {
    view: View,
    has_failed: bool,
    /// If it is a draft, when to draw it again at full size.
    sharpen_at: Option<f64>,
}

impl Controls {
    /// Starts on the first of some sources, at the time 0.
    ///
    /// # Panics
    ///
    /// If there is none, or a side is 0.
    pub fn new(sources: Vec<Source>, size: [u32; 2]) -> Self {
        assert!(!sources.is_empty() && !size.contains(&0), "a viewer needs a source and some pixels");
        let mut controls = Self { sources, size, density: 1.0, shows_keys: true, ..Self::default() };
        controls.choices.start_from(&Default::default());
        controls.open(0, 0.0);
        controls
    }

    /// Keeps frames to the rate of a screen. It is 60 a second at first.
    pub fn set_refresh_rate(&mut self, hertz: f64) {
        self.pace.period = 1.0 / hertz;
    }

    /// Suits it to be part of a page: no key closes it, and the list of keys starts hidden.
    pub fn embed(&mut self) {
        self.is_embedded = true;
        self.shows_keys = false;
    }

    /// What is shown, or being read.
    pub fn source(&self) -> &Source {
        &self.sources[self.current]
    }

    /// The window's size in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The view that the user has asked for, once a model is open.
    pub fn view(&self, now: f64) -> Option<View> {
        Some(View {
            size: self.size,
            orbit: self.orbit()?.clone(),
            choices: self.choices.clone(),
            moment: self.playback.moment(now),
        })
    }

    /// Whether an animation runs.
    pub fn is_playing(&self) -> bool {
        self.playback.is_playing()
    }

    /// The latest picture, without the overlay.
    pub fn picture(&self) -> Option<&Picture> {
        self.picture.as_ref()
    }

    /// What has happened since the last call.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// Drops all work but saving.
    pub fn close(&mut self) {
        self.is_closing = true;
        self.errands.retain(|order| matches!(order, Order::Save(_)));
    }

    /// Whether it was closed, and every picture that was asked for is saved.
    pub fn is_finished(&self) -> bool {
        self.is_closing && self.errands.is_empty() && !matches!(self.under_way, Some(Order::Save(_)))
    }

    fn orbit(&self) -> Option<&Orbit> {
        self.moved.as_ref().or(self.home.as_ref().map(|home| &home.0))
    }

    /// Leaves the current model for another. The techniques stay as they were chosen.
    fn open(&mut self, index: usize, now: f64) {
        self.current = index;
        self.home = None;
        self.moved = None;
        self.playback = Playback::default();
        self.message = None;
        self.unrest = None;
        self.loading_since = Some(now);

        self.errands.retain(|order| matches!(order, Order::Save(_)));
        self.errands.push_back(Order::Open(self.source().clone(), self.size));
    }
}
