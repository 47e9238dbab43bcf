//! What the controls ask for, and what they hear back.

use rastrum_pipeline::Settings;

use super::{Choices, Clip, Moment, Orbit};
use crate::{Pick, Picture, Saved, Source};

/// All that decides a picture of the open model.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// The window's size in pixels.
    pub size: [u32; 2],
    /// The camera.
    pub orbit: Orbit,
    /// The techniques.
    pub choices: Choices,
    /// The animation, unless the model is as the options pose it.
    pub moment: Option<Moment>,
}

/// One piece of work.
#[derive(Clone, Debug)]
pub enum Order {
    /// Read a model, and frame it for a size.
    Open(Source, [u32; 2]),
    /// The same for the open model, if its files have changed.
    Refresh([u32; 2]),
    /// Frame the open model for another size.
    Frame([u32; 2]),
    /// Draw a picture.
    Draw {
        /// What it shows.
        view: View,
        /// How many of the window's pixels each drawn one spans, each way.
        coarseness: f64,
    },
    /// Find what lies under a pixel.
    Pick {
        /// The picture.
        view: View,
        /// The column and the row.
        pixel: [u32; 2],
        /// Whether the camera is then to turn about it.
        sets_pivot: bool,
    },
    /// Write a picture to a new file.
    Save(View),
}

/// What the controls need to know of a model.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The view that the options ask for.
    pub home: Orbit,
    /// The settings that they ask for.
    pub settings: Settings,
    /// The animations.
    pub clips: Vec<Clip>,
    /// The moment that the options ask for.
    pub moment: Option<Moment>,
    /// What was left out or guessed.
    pub warnings: Vec<String>,
}

/// What came of an [`Order`].
#[derive(Clone, Debug)]
pub enum Outcome {
    /// A model was read.
    Opened(Box<Summary>),
    /// The view that the options ask for, at the new size.
    Framed(Orbit),
    /// A picture of the window's size.
    Drawn {
        /// Its pixels.
        picture: Picture,
        /// The size at which it was drawn.
        size: [u32; 2],
        /// How long that took.
        seconds: f64,
    },
    /// What lies under the pixel, if anything does.
    Picked(Option<Pick>),
    /// The picture was written.
    Saved(Saved),
    /// Why it could not be done.
    Failed(String),
    /// There was nothing to do, or the work was interrupted.
    Nothing,
}
