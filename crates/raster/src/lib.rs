//! The rasteriser: triangle set-up, coverage, the Z-buffer, multisampling, barycentric
//! interpolation and blending.
//!
//! Positions snap to 1/256 pixel, coverage follows the top-left rule, and at equal depth a front
//! face stays, or else the triangle with the lower ID. [`VisibilityBuffer`] is
//! the whole stage behind one call:
//!
//! ```
//! use rastrum_raster::math::nalgebra::{Point2, Vector4};
//! use rastrum_raster::{Interpolation, Rasterizer, VisibilityBuffer, interpolate};
//!
//! // In clip space; a greater z/w is nearer.
//! let triangle = |z| [Vector4::new(-1.0, -1.0, z, 1.0), Vector4::new(1.0, -1.0, z, 1.0), Vector4::new(0.0, 1.0, z, 1.0)];
//! let mut buffer = VisibilityBuffer::new(Rasterizer::new(64, 64)?);
//! buffer.draw(&[triangle(0.2), triangle(0.7), triangle(0.5)]);
//!
//! assert_eq!(buffer.sample(32, 32, 0).map(|seen| seen.id), Some(1));
//! assert_eq!(buffer.sample(0, 0, 0), None);
//!
//! // A value that is 0 at the lower corners and 1 at the top, halfway up.
//! let middle = Point2::new(32.0, 32.0);
//! assert_eq!(interpolate(&triangle(0.7), [0.0, 0.0, 1.0], [64, 64], middle, Interpolation::Perspective), 0.5);
//! # Ok::<(), rastrum_raster::RasterError>(())
//! ```
//!
//! For the matrices of OpenGL and Direct3D, see [`DepthConvention`]. A renderer uses the stage's
//! parts, one [`Tile`] at a time.

mod barycentric;
mod bin;
mod bleed;
mod blend;
mod budget;
mod buffer;
mod canvas;
mod centroid;
mod convention;
mod curved;
mod cutout;
mod depth_plane;
mod depths;
mod edges;
mod either;
mod fragments;
mod gather;
mod grid;
mod layers;
mod listing;
mod locator;
mod masks;
mod packets;
mod plane;
mod queues;
mod rasterizer;
mod resolve;
mod rows;
mod scan;
mod setup;
pub mod shares;
mod single;
mod snapped;
mod sort;
mod tile;
mod visits;
mod wireframe;

pub use barycentric::{Interpolation, barycentrics, edge_distance, interpolate};
pub use bleed::bleed;
pub use blend::Blender;
pub use budget::{Budget, Excess, LEAST_MEMORY, Meter, TileLimits};
pub use buffer::{Seen, VisibilityBuffer, painter_order};
pub use canvas::{Canvas, TileRows, TileRun, Tiles};
pub use convention::DepthConvention;
pub use curved::{CurvedTriangles, TileCones};
pub use cutout::Cutouts;
pub use depth_plane::DepthPlane;
pub use either::SetUp;
pub use fragments::{Group, PackedFragments};
pub use grid::{BLOCKS, BLOCKS_ACROSS, NOTHING, PixelRect, Samples, TILE, block_origin, block_pixels};
pub use layers::Layers;
pub use locator::Locator;
pub use masks::{Extent, ObjectMask, TileMask};
pub use packets::FragmentPacket;
pub use plane::Plane;
pub use rasterizer::{Cull, MAX_SIDE, RasterError, Rasterizer, Visibility, Winding};
pub use rastrum_math as math;
pub use resolve::{Blending, Resolved, Shaded, ShadedBlock};
pub use rows::{halve_blocks, interleave, write_rows, write_values};
pub use setup::ScreenTriangles;
pub use single::locate_pixels;
pub use sort::ordered_bits;
pub use tile::Tile;
pub use wireframe::overlay_edges;
