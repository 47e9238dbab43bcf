//! Whole jobs: from options and a model to frames and files.
//!
//! [`Options`] is plain data, which every front end fills. A [`Plan`] checks it and reads the files
//! that it names, once for any number of models. A [`Series`] is the frames of one model, and
//! [`Destinations`] says which files they become. [`Worlds`] are frames that each place the objects anew.
//! Without the feature `io`, there are only the [`edits`].
//!
//! ```
//! use rastrum_job::{Flags, Options, Plan};
//! use rastrum_pipeline::{Frame, Outputs, Renderer};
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

#[cfg(feature = "io")]
mod batch;
#[cfg(feature = "io")]
mod budget;
pub mod edits;
#[cfg(feature = "io")]
mod environment;
#[cfg(feature = "io")]
mod error;
#[cfg(feature = "io")]
mod every_frame;
#[cfg(feature = "io")]
mod export;
#[cfg(feature = "io")]
mod info;
#[cfg(feature = "io")]
mod json;
#[cfg(feature = "io")]
mod options;
#[cfg(feature = "io")]
mod plan;
#[cfg(feature = "io")]
mod scenes;
#[cfg(feature = "io")]
mod series;
#[cfg(feature = "io")]
mod side_by_side;
#[cfg(feature = "io")]
mod still;
#[cfg(feature = "io")]
mod views;
#[cfg(feature = "io")]
mod worlds;

#[cfg(feature = "io")]
pub use self::{
    batch::{Batch, Row, Status, models_in},
    environment::{Conversion, read_environment},
    error::Error,
    export::{Destinations, Export, Report},
    info::Info,
    json::printable_json,
    options::{
        BackgroundSource, Bytes, Coefficients, DeviceKind, EnvironmentSource, Flag, Flags, Given, Headlight,
        JointPositions, MapSource, Options, Shading, TransformsStyle, Value, VertexNormals,
    },
    plan::{Plan, Preset},
    scenes::Subject,
    series::{Series, Shot},
    views::Axes,
    worlds::{Variations, Worlds},
};
