//! Reads models and images, and writes pictures and arrays.

mod assembly;
mod assets;
#[cfg(feature = "basis")]
mod basis;
mod context;
mod error;
mod format;
mod gltf;
mod images;
mod load;
mod obj;
mod options;
mod ply;
mod stl;
mod text;
mod write;

pub use error::{Cause, LoadError, printable};
pub use format::Format;
pub use images::{load_environment, load_image, load_texture};
pub use load::{Loaded, load, load_bytes};
pub use options::{Limits, LoadOptions};
pub use write::{
    AnimationWriter, NpyElement, OutputFile, OutputFormat, WriteError, save, save_picture, write_depth_exr,
    write_gray16_png, write_linear_exr, write_npy, write_picture,
};
