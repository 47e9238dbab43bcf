//! The viewer without a window.

mod camera;
mod controls;
mod files;
mod pictures;

use std::path::{Path, PathBuf};

use rastrum_job::{Flags, Options};
use rastrum_viewer::controls::View;
use rastrum_viewer::{Button, Event, Input, Picture, Session, Source, Viewer};

const SIZE: [u32; 2] = [120, 90];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/gltf").join(name)
}

/// Options from `name value name value…`.
fn options(words: &str) -> Options {
    let mut options = Options::default();
    for pair in words.split_whitespace().collect::<Vec<_>>().chunks(2) {
        options.set(pair[0], pair[1]).unwrap();
    }
    options
}

fn drag(button: Button, from: [f64; 2], to: [f64; 2]) -> [Input; 4] {
    [Input::Move(from), Input::Press(button), Input::Move(to), Input::Release]
}

fn click(at: [f64; 2]) -> [Input; 4] {
    drag(Button::Turn, at, at)
}

fn keys(letters: &str) -> Vec<Input> {
    letters.chars().map(Input::Key).collect()
}

/// Someone who waits for the picture after everything that they do.
struct User<'a> {
    session: Session<'a>,
    now: f64,
    /// What their last action led to.
    events: Vec<Event>,
}

impl<'a> User<'a> {
    fn new(viewer: Viewer<'a>) -> Self {
        let mut user = Self { session: viewer.session(SIZE).unwrap(), now: 0.0, events: Vec::new() };
        user.does([]);
        user
    }

    fn of_file(path: impl Into<PathBuf>, words: &str) -> Self {
        Self::new(Viewer::new(Source::file(path)).with_options(options(words)))
    }

    fn does(&mut self, inputs: impl IntoIterator<Item = Input>) -> &mut Self {
        self.now += 1.0;
        inputs.into_iter().for_each(|input| self.session.controls.input(input, self.now));
        self.now = self.session.settle(self.now);
        self.events = self.session.controls.take_events();
        self
    }

    fn view(&self) -> View {
        self.session.controls.view(self.now).unwrap()
    }

    #[track_caller]
    fn picture(&self) -> Picture {
        self.session.controls.picture().unwrap().clone()
    }

    fn message(&self) -> String {
        self.session.controls.overlay(self.now).message.map(|message| message.0).unwrap_or_default()
    }
}
