//! The fragment stage: lights, reflectance models, materials, fragment shaders and tone mapping.
//!
//! Each formula in [`classic`] and [`pbr`] is written once. Call it with `f32` to study it; shaders
//! call it with 16 lanes.
//!
//! ```
//! use rastrum_math::nalgebra::Vector3;
//! use rastrum_math::Rgb;
//! use rastrum_shading::{Cosines, classic};
//!
//! let (normal, view) = (Vector3::z(), Vector3::new(-0.6, 0.0, 0.8));
//! let light = Vector3::new(0.6, 0.0, 0.8);
//! let cosines = Cosines::new(normal.into(), light.into(), view.into());
//!
//! // The eye is in the mirror direction, so it sees the whole highlight.
//! let color = Rgb::new(0.5, 0.0, 0.0) * classic::lambert(&cosines) + Rgb::splat(0.25) * classic::blinn_phong(&cosines, 64.0);
//! assert!((color.r - 0.65).abs() < 1e-4 && (color.g - 0.25).abs() < 1e-4);
//! ```

mod builtin;
pub mod classic;
mod cosines;
mod environment;
mod error;
mod glare;
mod ground;
mod light;
mod lighting;
mod map;
mod material;
mod normal;
pub mod pbr;
mod prefilter;
mod shader;
mod shadow;
mod studio;
mod tonemap;

pub use builtin::{MaterialShader, MipLevelShader, Overrides, mip_level_color};
pub use cosines::Cosines;
pub use environment::{Environment, EnvironmentLight};
pub use error::ShadingError;
pub use ground::GroundShadow;
pub use light::{Light, LightKind};
pub use lighting::{Arrival, Lighting, PlacedLight};
pub use map::{Channel, ColorInput, ImageMap, Map, ScalarInput, ScaledMap};
pub use material::{AlphaMode, Clearcoat, Material, Reflectance, Sheen};
pub use normal::{bump_normal, mapped_normal};
pub use shader::{
    FragmentBatch, FragmentShader, FragmentStage, Fragments, Interpolated, Pass, ShaderScratch, Traits,
    Transparency,
};
pub use shadow::{Receiver, ShadowMap, ShadowView};
pub use tonemap::{ToneMap, expose_all};
