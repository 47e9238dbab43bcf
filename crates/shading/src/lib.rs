//! Lights, materials and the fragment stage.

mod error;
mod light;
mod map;
mod material;

pub use error::ShadingError;
pub use light::{Light, LightKind};
pub use map::{Channel, ColorInput, ImageMap, Map, ScalarInput, ScaledMap};
pub use material::{AlphaMode, Clearcoat, Material, Reflectance, Sheen};
