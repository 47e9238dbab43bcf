//! Composes the stages into frames. It holds no formula of its own.
//!
//! A [`Planner`](plan::Planner) turns a scene, a camera and [`Settings`] into a short list of passes,
//! which is plain data. The [`Renderer`] runs that list on the processor, and fills a [`Frame`].
//!
//! It works on rayon's current pool: call it inside `ThreadPool::install` to choose the number of threads.

mod cpu;
mod device;
mod effect;
mod error;
#[cfg(feature = "io")]
mod files;
mod frame;
mod layer;
mod limits;
pub mod plan;
mod queue;
mod renderer;
mod settings;
pub mod shader;

pub use device::{BackEnd, Device, PassPicture, PictureQueue};
pub use effect::Effect;
pub use error::Error;
pub use layer::{Frame, Layer, Numbers, Outputs};
pub use limits::{MAX_LIGHTS, MAX_PICTURE_SIDE};
pub use queue::FrameQueue;
pub use renderer::Renderer;
pub use settings::{Antialiasing, Background, EnvironmentShadows, Frequency, Settings, Surroundings};
