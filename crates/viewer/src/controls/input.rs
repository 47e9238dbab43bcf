//! What the mouse and the keys do.

use std::collections::HashSet;
use std::f64::consts::PI;
use std::path::{Path, PathBuf};

use rastrum_math::Axis;

use super::choices::neighbour;
use super::{Controls, Orbit, Order};
use crate::Source;

/// The height of the strip along the bottom in which a drag scrubs, in points.
pub(crate) const TIMELINE_HEIGHT: f64 = 18.0;
/// A press that strays by no more points than this is a click.
const CLICK_SLACK: f64 = 4.0;
/// The most seconds between the clicks of a double click.
const DOUBLE_CLICK: f64 = 0.4;
/// What one notch of the wheel multiplies the width of the view by.
const ZOOM_PER_NOTCH: f64 = 0.85;
/// A file is read again once its folder has been quiet for this many seconds…
const QUIET: f64 = 0.2;
/// …or has been busy for this many.
const PATIENCE: f64 = 2.0;

/// What a drag does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// It turns the model. A click with it picks.
    Turn,
    /// It slides the model.
    Pan,
}

/// What a front end passes on. Places are in pixels, right of and below the top left corner.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// The window has a new size in pixels, or so many pixels to a point.
    #[allow(missing_docs)]
    Resize { size: [u32; 2], density: f64 },
    /// The cursor has moved.
    Move([f64; 2]),
    /// A button went down.
    Press(Button),
    /// It came up.
    Release,
    /// The wheel has turned by so many notches, away from the user.
    Wheel(f64),
    /// A key was typed.
    Key(char),
    /// A file or a folder was dropped on the window.
    Drop(PathBuf),
    /// Something has changed in a folder that the model was read from.
    FilesChanged,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pointer {
    at: [f64; 2],
    gesture: Option<Gesture>,
    /// When and where.
    last_click: Option<(f64, [f64; 2])>,
}

#[derive(Clone, Copy, Debug)]
enum Gesture {
    /// It may still become a click.
    Pressed(Button, [f64; 2]),
    Dragging(Button),
    Scrubbing,
}

impl Controls {
    /// Takes one input. `now` is in seconds, on the clock that all other calls use.
    pub fn input(&mut self, input: Input, now: f64) {
        let cursor = self.pointer.at;
        let size = self.size;
        match input {
            // A minimised window has no pixels.
            Input::Resize { size, .. } if size.contains(&0) => {}
            Input::Resize { size, density } => {
                self.size = size;
                self.density = density;
            }
            Input::Move(to) => self.move_pointer(to),
            Input::Press(button) => self.press(button, now),
            Input::Release => self.release(now),
            Input::Wheel(notches) => {
                self.move_camera(|orbit| orbit.zoom(size, cursor, libm::pow(ZOOM_PER_NOTCH, notches)));
            }
            Input::Key(letter) => self.key(letter, now),
            Input::Drop(path) => self.take_dropped(&path, now),
            Input::FilesChanged => {
                let first = self.unrest.map_or(now, |(first, _)| first);
                self.unrest = Some((first, (now + QUIET).min(first + PATIENCE)));
            }
        }
    }

    fn key(&mut self, letter: char, now: f64) {
        match letter {
            'q' if !self.is_embedded => self.close(),
            'h' => self.shows_keys = !self.shows_keys,
            's' => self.errands.extend(self.view(now).map(Order::Save)),
            'r' => self.moved = None,
            'x' => self.move_camera(|orbit| orbit.look_from(Axis::X)),
            'y' => self.move_camera(|orbit| orbit.look_from(Axis::Y)),
            'z' => self.move_camera(|orbit| orbit.look_from(Axis::Z)),
            'X' => self.move_camera(|orbit| orbit.look_from(Axis::NegativeX)),
            'Y' => self.move_camera(|orbit| orbit.look_from(Axis::NegativeY)),
            'Z' => self.move_camera(|orbit| orbit.look_from(Axis::NegativeZ)),
            'n' | 'p' if self.sources.len() > 1 => {
                self.open(neighbour(self.current, self.sources.len(), letter == 'p'), now);
            }
            ' ' => self.playback.play_or_pause(now),
            '.' => self.playback.step(1.0, now),
            ',' => self.playback.step(-1.0, now),
            'c' | 'C' => self.playback.change_clip(letter == 'C', now),
            _ => self.choices.step(letter),
        }
    }

    pub(super) fn move_camera(&mut self, change: impl FnOnce(&mut Orbit)) {
        if let Some(mut orbit) = self.orbit().cloned() {
            change(&mut orbit);
            self.moved = Some(orbit);
        }
    }

    fn is_near(&self, a: [f64; 2], b: [f64; 2]) -> bool {
        libm::hypot(a[0] - b[0], a[1] - b[1]) <= CLICK_SLACK * self.density
    }

    fn press(&mut self, button: Button, now: f64) {
        let at = self.pointer.at;
        let is_low = at[1] >= f64::from(self.size[1]) - TIMELINE_HEIGHT * self.density;
        let is_on_timeline = is_low && self.playback.progress(now).is_some();
        self.pointer.gesture =
            Some(if is_on_timeline { Gesture::Scrubbing } else { Gesture::Pressed(button, at) });
        self.move_pointer(at);
    }

    fn move_pointer(&mut self, to: [f64; 2]) {
        let from = std::mem::replace(&mut self.pointer.at, to);
        match self.pointer.gesture {
            Some(Gesture::Pressed(button, start)) if !self.is_near(start, to) => {
                self.pointer.gesture = Some(Gesture::Dragging(button));
                self.drag(button, start, to);
            }
            Some(Gesture::Dragging(button)) => self.drag(button, from, to),
            Some(Gesture::Scrubbing) => self.playback.scrub(to[0] / f64::from(self.size[0])),
            _ => {}
        }
    }

    fn drag(&mut self, button: Button, from: [f64; 2], to: [f64; 2]) {
        let size = self.size;
        // A drag as long as the window is tall makes half a turn.
        let [right, down] = [0, 1].map(|axis| (to[axis] - from[axis]) * PI / f64::from(size[1]));
        match button {
            Button::Turn => self.move_camera(|orbit| orbit.turn(-right, down)),
            Button::Pan => self.move_camera(|orbit| orbit.pan(size, from, to)),
        }
    }

    fn release(&mut self, now: f64) {
        let Some(Gesture::Pressed(Button::Turn, at)) = self.pointer.gesture.take() else { return };

        let earlier = self.pointer.last_click.take();
        let is_double =
            earlier.is_some_and(|(when, place)| now - when <= DOUBLE_CLICK && self.is_near(place, at));
        if !is_double {
            self.pointer.last_click = Some((now, at));
        }

        let pixel = [0, 1].map(|axis| (at[axis] as u32).min(self.size[axis] - 1));
        self.errands.extend(self.view(now).map(|view| Order::Pick { view, pixel, sets_pivot: is_double }));
    }

    /// Adds files to the list, and shows the first of them.
    fn take_dropped(&mut self, path: &Path, now: f64) {
        let dropped = Source::all_at(path);
        let first = dropped[0].name().to_owned();
        let known: HashSet<_> = self.sources.iter().filter_map(Source::path).map(Path::to_owned).collect();
        self.sources.extend(dropped.into_iter().filter(|source| !known.contains(source.name())));

        let place = self.sources.iter().position(|source| source.path() == Some(&first));
        self.open(place.expect("it is in the list by now"), now);
    }
}
