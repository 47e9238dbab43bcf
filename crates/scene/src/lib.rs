//! Scenes.

mod animation;
mod camera;
mod error;
mod model;
mod node;
mod pose;
mod scene;

pub use animation::{Animation, Easing, Property, Track};
pub use camera::{Camera, Lens};
pub use error::ModelError;
pub use model::{Model, Part, Shape, Skin, Stage};
pub use node::{Node, Transform, Trs};
pub use pose::{Choice, Pose};
pub use scene::{Appearance, Object, Scene};
