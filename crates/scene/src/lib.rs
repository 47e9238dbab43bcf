//! What is drawn, as plain data.
//!
//! A [`Scene`] is a flat list of objects, lights and cameras: one picture's worth. A [`Model`] is what
//! a file holds: a tree of nodes, with skins and animations. Posing a model gives a scene.
//!
//! ```
//! use rastrum_geometry::shapes;
//! use rastrum_scene::{Animation, Easing, Model, Part, Pose, Property, Track};
//! use rastrum_shading::Material;
//!
//! let mut model = Model::default();
//! model.add("sign", vec![Part::new(shapes::quad(2.0, 2.0)?, Material::default())]);
//!
//! // Node 0 rises by 4 units in 2 seconds.
//! let (times, places) = ([0.0, 2.0], [0.0, 0.0, 0.0, 0.0, 4.0, 0.0]);
//! let rise = Track::new(0, Property::Translation, Easing::Linear, times.into(), places.into())?;
//! model.animations.push(Animation { name: "rise".into(), tracks: vec![rise] });
//!
//! let scene = model.pose(&Pose::at(0.5))?;
//! assert_eq!(scene.bounds().center().y, 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adjustable;
mod albedo;
mod animation;
mod camera;
mod casters;
mod choice;
mod cloud;
mod error;
mod exposure;
mod framing;
mod interrupt;
mod joint;
mod model;
mod moment;
mod motion;
mod node;
mod object;
mod pose;
mod program;
mod retouch;
mod scene;

pub use adjustable::{Adjustable, Blueprint, Dial, Maker};
pub use animation::{Animation, Easing, Property, Track};
pub use camera::{Camera, CameraError, Lens};
pub use casters::{Casters, Revision};
pub use choice::Choice;
pub use error::ModelError;
pub use framing::Framing;
pub use interrupt::Interrupt;
pub use joint::{Joint, Mimic, Movement};
pub use model::{Model, Part, Shape, Skin, Stage};
pub use motion::{Motion, MotionScratch, Previous};
pub use node::{Node, Transform, Trs};
pub use object::{Appearance, Object};
pub use pose::Pose;
pub use program::Program;
pub use retouch::Retoucher;
pub use scene::{OBJECTS_PER_JOB, Scene};
