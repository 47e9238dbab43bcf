//! Reads models and images, and writes pictures and arrays.
//!
//! [`load`] reads each [`Format`]. Its defaults suit files from strangers: a model reads
//! only what lies in or below its own folder, and stays within [`Limits`].
//!
//! ```
//! use rastrum_io::{LoadOptions, load};
//! use rastrum_scene::Pose;
//!
//! # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
//! let loaded = load("fixtures/gltf/still-life.gltf", &LoadOptions::default())?;
//! for warning in &loaded.warnings {
//!     eprintln!("warning: {warning}");
//! }
//! let scene = loaded.model.pose(&Pose::default())?;
//! assert_eq!(scene.objects.len(), 7);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allowance;
mod arrays;
mod assembly;
mod assets;
mod collada;
mod context;
mod costs;
mod cutout;
mod error;
mod face_budget;
mod faces;
#[cfg(feature = "fbx")]
mod fbx;
mod footprint;
mod format;
mod gltf;
mod holes;
mod images;
mod influences;
mod instancing;
mod load;
mod machine;
mod obj;
mod off;
mod option_name;
mod options;
mod paint;
mod panics;
mod parallel;
mod ply;
mod printable;
mod sources;
mod stl;
mod surface;
mod text;
mod three_mf;
mod urdf;
mod uri;
mod write;
mod xml;

pub use arrays::{Arrays, with_moved_vertices};
pub use assembly::default_material;
pub use assets::{is_readable_image, readable_folders};
pub use cutout::cut_out_mode;
pub use error::{Cause, LoadError};
pub use faces::Faces;
pub use format::{Format, without_bom};
pub use gltf::makers::Animated;
pub use images::{ImageLoader, load_environment, load_image, load_texture};
pub use load::{Loaded, load, load_bytes};
pub use option_name::OptionName;
pub use options::{Limits, LoadOptions};
pub use printable::printable;
pub use sources::{Sources, Stamp};
pub use write::{
    AnimationWriter, Clash, FRAME_RATES, Guard, NpyElement, OutputFile, OutputFormat, WriteError,
    depth_png_warning, identity, is_dash, is_stream, make_folder_for, remove_unfinished, save, save_picture,
    write_depth_exr, write_depth_png, write_gray16_png, write_linear_exr, write_npy, write_picture,
};
