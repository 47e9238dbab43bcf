//! Rasterising through a [`CurvedLens`](rastrum_math::CurvedLens).
//!
//! A triangle's edges are not straight in such a picture, so there are no edge functions of the pixel. But
//! each edge still spans a plane with the eye. A sample is covered if its *ray* lies on the inner side of all
//! three planes, and its nearness is a linear function of the ray too. That is Olano and Greer's
//! homogeneous rasterisation, with a table of rays in place of (x, y, 1). Nothing is projected or clipped, so
//! triangles may pass round the eye, over a panorama's poles and across its seam.
//!
//! Cones round the rays of tiles, cells and blocks take the place of bounding boxes.

mod cones;
mod rays;
mod scan;
mod triangles;

pub use self::cones::TileCones;
pub(crate) use self::rays::TileRays;
pub use self::triangles::CurvedTriangles;
