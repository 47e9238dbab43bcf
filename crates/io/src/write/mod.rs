//! Writes pictures, animations and arrays. The same input always gives the same bytes.

mod animation;
mod depth;
mod exr;
mod file;
mod format;
mod guard;
mod npy;
mod paths;
mod picture;

use std::io;
use std::path::PathBuf;

pub use self::animation::{AnimationWriter, FRAME_RATES};
pub use self::depth::{depth_png_warning, write_depth_png};
pub use self::exr::{write_depth_exr, write_linear_exr};
pub use self::file::{OutputFile, make_folder_for, remove_unfinished, save};
pub use self::format::OutputFormat;
pub use self::guard::{Clash, Guard};
pub use self::npy::{NpyElement, write_npy};
pub use self::paths::{identity, is_dash, is_stream};
pub use self::picture::{save_picture, write_gray16_png, write_picture};
use crate::printable;

/// A file that cannot be written. Its message names the file and the cause, and is safe to print.
#[derive(Debug, thiserror::Error)]
#[error("{}", printable(format_args!("cannot write {}: {cause}", path.display())))]
pub struct WriteError {
    /// The file.
    pub path: PathBuf,
    /// What went wrong. Its kind is `InvalidInput` if the fault lies with the name or the data.
    pub cause: io::Error,
}

fn invalid(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message.into())
}

/// Checks that a picture has pixels, and `channels` values for each.
fn check_size<T>([width, height]: [u32; 2], channels: u128, values: &[T]) -> io::Result<()> {
    if values.is_empty() || values.len() as u128 != u128::from(width) * u128::from(height) * channels {
        return Err(invalid(format!("{} values do not make a picture of {width}x{height}", values.len())));
    }
    Ok(())
}
