//! The fragment stage: lights, reflectance models, materials, fragment shaders and tone mapping.
//!
//! Each formula in [`classic`], [`pbr`], [`anisotropy`] and [`iridescence`] is written once. Call it
//! with `f32` to study it; shaders call it with 16 lanes.
//!
//! ```
//! use rastrum_shading::math::Rgb;
//! use rastrum_shading::math::nalgebra::Vector3;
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
//!
//! [`Material::shade_point`] runs a whole material at one point.

mod albedo;
pub mod anisotropy;
mod backdrop;
mod blocking;
mod builtin;
pub mod classic;
mod corner_colors;
mod cosines;
mod environment;
mod error;
mod extensions;
pub mod false_color;
mod fragment;
mod glare;
pub mod glass;
pub mod iridescence;
mod light;
mod lighting;
mod map;
mod material;
mod normal;
mod overrides;
mod parameters;
pub mod pbr;
mod plate;
mod point;
mod prefilter;
pub mod reflection;
mod rig;
mod shadow;
mod simple;
mod studio;
mod tables;
mod tonemap;
mod viewpoint;

pub use albedo::Albedos;
pub use backdrop::Backdrop;
pub use blocking::{
    Blockers, Ground, HorizonFinder, HorizonView, Horizons, Pictures, SkyMap, SkyMaps, SkyView,
};
pub use builtin::{MaterialShader, MipLevelShader, mip_level_color};
pub use corner_colors::CornerColors;
pub use cosines::Cosines;
pub use environment::{Environment, EnvironmentLight};
pub use error::ShadingError;
pub use extensions::{Anisotropy, Clearcoat, DiffuseTransmission, Iridescence, Sheen, Volume};
pub use fragment::{
    FragmentBatch, FragmentShader, FragmentStage, Fragments, Interpolated, Pass, Screen, ShaderScratch,
    TilePlace, Traits, Transparency,
};
pub use glass::BehindGlass;
pub use light::{Light, LightKind};
pub use lighting::{Arrival, Lighting, PlacedLight};
pub use map::{Channel, ColorInput, ImageMap, Map, ScalarInput, ScaledMap};
pub use material::{AlphaMode, Material, Reflectance};
pub use normal::{bump_normal, facing_normal, mapped_normal, tangent_from_steps};
pub use overrides::Overrides;
pub use point::Probe;
pub use rastrum_math as math;
pub use rastrum_texture as texture;
pub use reflection::Surface;
pub use rig::Rig;
pub use shadow::{Facet, Receiver, ShadowMap, ShadowView};
pub use simple::{Fragment, SimpleShader};
pub use tonemap::{ToneMap, expose_all};
pub use viewpoint::Viewpoint;
