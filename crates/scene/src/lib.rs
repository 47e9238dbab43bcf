//! Scenes.

mod camera;
mod scene;

pub use camera::{Camera, Lens};
pub use scene::{Appearance, Object, Scene};
