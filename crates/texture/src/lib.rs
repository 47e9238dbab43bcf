//! Images, mipmaps, filters, environment maps and solid noise.
//!
//! Colour is filtered in linear light. Texture coordinates run from (0, 0) at the top left corner
//! of an image to (1, 1) at its bottom right.
//!
//! ```
//! use rastrum_math::nalgebra::{Point2, Vector2};
//! use rastrum_texture::{ColorSpace, Footprint, Sampler, Texture, image};
//!
//! let checks = image::GrayImage::from_fn(64, 64, |x, y| [255 * ((x + y) % 2) as u8].into());
//! let texture = Texture::new(checks, ColorSpace::Srgb)?;
//!
//! // A pixel that spans eight texels sees half of the light.
//! let far = Footprint::new(Point2::new(0.5, 0.5), Vector2::x() / 8.0, Vector2::y() / 8.0);
//! assert!((texture.sample(&Sampler::default(), far).r - 0.5).abs() < 0.001);
//! # Ok::<(), rastrum_texture::TextureError>(())
//! ```
//!
//! [`Lookups`] does the same for many pixels at once, and is the fast way.

mod chain;
mod cube;
mod environment;
mod error;
mod filter;
mod level;
mod lookups;
mod mipmap;
mod noise;
mod sampler;
mod solid;
mod texel;
mod texture;

pub use cube::CubeMap;
pub use environment::{EnvironmentMap, Layout};
pub use error::TextureError;
pub use filter::{Footprint, mip_level};
pub use image;
pub use lookups::{Lookups, Visit};
pub use noise::Noise;
pub use sampler::{Filter, Interpolation, Mipmapping, Sampler, Wrap};
pub use solid::{Pattern, Solid};
pub use texture::{ColorSpace, MAX_TEXTURE_SIDE, Texture};
