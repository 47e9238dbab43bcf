//! Where the camera of each frame is.

mod distortion;
mod entry;
mod lens;
mod list;
mod orbit;
mod place;
mod pose;
mod request;

pub use self::lens::{LENS_KEYS, lens_keys};
pub use self::list::{CameraList, MAX_VIEWS, Replacements};
pub use self::place::place;
pub use self::pose::{Axes, given_pose, named_pose};
pub use self::request::Views;
