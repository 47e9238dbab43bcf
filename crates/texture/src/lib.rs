//! Images, mipmaps, filters, environment maps and solid noise.
//!
//! Colour is filtered in linear light. Texture coordinates run from (0, 0) at the top left corner
//! of an image to (1, 1) at its bottom right.
//!
//! ```
//! use rastrum_texture::math::nalgebra::{Point2, Vector2};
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

mod atlas;
mod average;
mod chain;
mod cube;
mod detail;
mod environment;
mod error;
mod faces;
mod fetch;
mod filter;
mod footprint;
mod grid;
mod layout;
mod level;
mod limits;
mod lookups;
mod mipmap;
mod noise;
mod patch;
mod plan;
mod sampler;
mod scales;
mod single;
mod solid;
mod solid_footprint;
mod strips;
mod table;
mod texel;
mod texture;
mod traced;
mod wave;

pub use cube::CubeMap;
pub use detail::mip_level;
pub use environment::EnvironmentMap;
pub use error::TextureError;
pub use footprint::Footprint;
pub use image;
pub use layout::Layout;
pub use limits::MAX_TEXTURE_SIDE;
pub use lookups::{Lookups, Visit};
pub use noise::Noise;
pub use rastrum_math as math;
pub use sampler::{Filter, Mipmapping, Sampler, TexelFilter, Wrap};
pub use solid::{Pattern, Solid};
pub use solid_footprint::SolidFootprint;
pub use table::Table;
pub use texture::{ColorSpace, Texture};
