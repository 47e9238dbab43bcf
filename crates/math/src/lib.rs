//! The numbers under Rastrum's stages: transforms, projections, bounds, colour and SIMD lanes.
//!
//! A formula is written once, generic over [`Real`]. With `f32` it is the readable form; with
//! [`Floats`] it runs on 16 values at a time, and gives the same bits on every processor.
//!
//! ```
//! use rastrum_math::{Floats, Packet, Real, Simd, SimdLevel, dispatch};
//!
//! #[inline(always)]
//! fn falloff<R: Real>(distance: R) -> R {
//!     (distance * distance).recip()
//! }
//!
//! #[inline(always)]
//! fn falloffs<S: Simd>(_: S, distances: &Packet) -> Packet {
//!     falloff(distances.load::<S>()).store()
//! }
//!
//! let all = dispatch!(SimdLevel::best(), simd => falloffs(simd, &Packet::splat(2.0)));
//! assert_eq!(all[7], falloff(2.0));
//! ```

mod bounds;
mod clip;
mod color;
mod curved_lens;
mod elementary;
mod interpolation;
mod matrix;
mod projection;
mod rays;
mod real;
mod simd;
mod tangent_basis;
pub mod trace;
mod transform;
mod triangles;
mod varyings;
mod vector;
mod warp;

pub use bounds::Aabb;
pub use clip::{ClipVolume, Polygon};
pub use color::{linear_to_srgb, parse_srgb_hex, srgb_to_linear, srgb8_to_linear};
pub use curved_lens::{CurvedLens, Distortion};
pub use interpolation::{BATCH, Barycentrics, Corners, MAX_VARYINGS, Staged};
pub use matrix::Matrix;
pub use nalgebra;
pub use projection::{Calibration, DepthRange, Projection, ProjectionError};
pub use rays::{RayField, Rays};
pub use real::{Integer, Operand, Real};
pub use simd::{
    Floats, Ints, LANES, Mask, Packet, Simd, SimdLevel, Stream, TexelSum, gather, gather_records,
    gather_square, gather4, prefetch, prefetch_all, runs_apart, set_bits,
};
pub use tangent_basis::TangentBasis;
pub use transform::{Axis, look_at, normal_matrix};
pub use triangles::{Triangles, is_counter_clockwise};
pub use varyings::{Components, PlainVaryings, ScreenVaryings, SurfaceVaryings, Varyings};
pub use vector::{Rgb, Rgba, Vec2, Vec3, Vec4};
