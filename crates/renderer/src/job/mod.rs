//! Whole jobs, in the words of the command line: from options and a model to frames and files.
//!
//! [`Options`] is plain data with one field for each flag. A [`Plan`] checks it and reads the files
//! that it names, once for any number of models. A [`Series`] is the frames of one model, and
//! [`Destinations`] says which files they become.
//!
//! ```
//! use rastrum::job::{Flags, Options, Plan};
//! use rastrum::{Frame, Outputs, Renderer};
//!
//! let mut options = Options { size: Some([64, 48]), ..Options::default() };
//! options.set("turntable", "8")?;
//! let plan = Plan::new(&options, Outputs::DEPTH)?;
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//! let loaded = plan.load("fixtures/gltf/still-life.glb")?;
//! let series = plan.series(&loaded)?;
//!
//! let (mut renderer, mut frame) = (Renderer::new(), Frame::default());
//! for index in 0..series.count() {
//!     series.render(index, &mut renderer, &mut frame)?;
//!     assert!(frame.depth.iter().any(|&depth| depth > 0.0));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod budget;
mod environment;
pub(crate) mod export;
mod info;
mod json;
pub(crate) mod options;
mod plan;
mod series;
mod views;

pub use batch::{Batch, Row, Status};
pub use environment::{Conversion, read_environment};
pub use export::{Destinations, Export, Report, TransformsStyle, is_standard_stream};
pub use info::Info;
pub use json::printable_json;
pub use options::{
    Axes, Bytes, EnvironmentSource, Flag, Flags, Given, MapSource, Options, Shading, Value, VertexNormals,
};
pub use plan::{Plan, Preset};
pub use series::{Series, Shot, Subject};
