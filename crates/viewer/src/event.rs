//! What a viewer tells its front end.

use std::fmt::{self, Display};
use std::path::PathBuf;

use rastrum_io::printable;
use rastrum_math::nalgebra::Point3;

use crate::changes::round;
use crate::{Changes, Source};

/// Something that has happened in a viewer.
#[derive(Clone, Debug)]
pub enum Event {
    /// A model was read, for the first time or because it changed.
    Opened {
        /// What it is called.
        name: String,
        /// What was left out or guessed.
        warnings: Vec<String>,
    },
    /// A model could not be read or drawn, or a picture could not be saved. The text is safe to print.
    Failed(String),
    /// There is a new picture.
    Shown {
        /// The size at which it was drawn, which is smaller than the window's for a draft.
        size: [u32; 2],
        /// How long drawing took.
        seconds: f64,
    },
    /// The user clicked on a surface.
    Picked(Pick),
    /// A picture was written.
    Saved(Saved),
}

/// What lies under a pixel.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// The object's ID, as in the buffer of IDs.
    pub id: u32,
    /// The name of its node in the file, which may be empty.
    pub name: String,
    /// The number of the triangle, line or point within the object, from 0.
    pub triangle: u32,
    /// The point of the world.
    pub position: Point3<f64>,
}

/// One line that is safe to print.
impl Display for Pick {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "object {}", self.id)?;
        if !self.name.is_empty() {
            write!(out, " \"{}\"", printable(&self.name))?;
        }
        let [x, y, z] = self.position.coords.map(|value| round(value, 5)).into();
        write!(out, ", triangle {}, at {x:.5}, {y:.5}, {z:.5}", self.triangle)
    }
}

/// A picture in a file, and how to draw it again.
#[derive(Clone, Debug)]
pub struct Saved {
    /// The file.
    pub path: PathBuf,
    /// The field of [`Destinations`](rastrum_job::Destinations) that named it.
    pub destination: &'static str,
    /// What it shows.
    pub source: Source,
    /// What turns the viewer's options into those of the picture.
    pub changes: Changes,
}
