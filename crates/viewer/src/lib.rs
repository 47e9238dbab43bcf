//! A window in which a scene turns with the mouse.
//!
//! ```no_run
//! rastrum_viewer::Viewer::new(rastrum_viewer::Source::file("helmet.glb")).show()?;
//! # Ok::<(), rastrum_viewer::Error>(())
//! ```
//!
//! The [`controls`] are plain state: they take input, and say what to load or draw next. A studio carries
//! those orders out. [`Viewer::show`] runs the two on different threads, behind a window. A [`Session`] runs
//! them in turn, for a front end that has no window.

mod changes;
pub mod controls;
mod error;
mod event;
mod lens;
mod screen;
mod session;
mod source;
mod studio;
mod viewer;
mod window;

pub use changes::Changes;
pub use controls::{Button, Input};
pub use error::Error;
pub use event::{Event, Pick, Saved};
pub use screen::Picture;
pub use session::Session;
pub use source::Source;
pub use viewer::Viewer;
pub use window::find_display;
