//! The rasteriser: triangle set-up, coverage, the Z-buffer, multisampling, barycentric
//! interpolation and blending.
//!
//! Positions snap to 1/256 pixel, coverage follows the top-left rule, and at equal depth a front
//! face stays, or else the triangle with the lower ID. [`VisibilityBuffer`] is the whole stage behind one call:
//!
//! ```
//! use rastrum_math::nalgebra::Vector4;
//! use rastrum_raster::{Rasterizer, VisibilityBuffer};
//!
//! // In clip space; a greater z/w is nearer.
//! let triangle = |z| [Vector4::new(-1.0, -1.0, z, 1.0), Vector4::new(1.0, -1.0, z, 1.0), Vector4::new(0.0, 1.0, z, 1.0)];
//! let mut buffer = VisibilityBuffer::new(Rasterizer::new(64, 64)?);
//! buffer.draw(&[triangle(0.2), triangle(0.7), triangle(0.5)]);
//!
//! assert_eq!(buffer.sample(32, 32, 0).map(|seen| seen.id), Some(1));
//! assert_eq!(buffer.sample(0, 0, 0), None);
//! # Ok::<(), rastrum_raster::RasterError>(())
//! ```
//!
//! A renderer uses its parts, one [`Tile`] at a time.

mod barycentric;
mod batch;
mod bin;
mod buffer;
mod cutout;
mod fragments;
mod grid;
mod layers;
mod resolve;
mod rows;
mod scan;
mod setup;
mod sort;
mod tile;

pub use barycentric::{Interpolation, barycentrics, edge_distance};
pub use batch::Batch;
pub use buffer::{Seen, VisibilityBuffer, painter_order};
pub use cutout::Cutouts;
pub use fragments::{Fragments, Group};
pub use grid::{BLOCKS, BLOCKS_ACROSS, NOTHING, PixelRect, Samples, TILE, block_origin, block_pixels};
pub use layers::Layers;
pub use resolve::{Blending, Resolved, Shaded};
pub use rows::{halve_blocks, interleave, write_rows};
pub use setup::{Cull, MAX_SIDE, RasterError, Rasterizer, ScreenTriangles, Visibility, Winding};
pub use tile::{Plane, Tile};
