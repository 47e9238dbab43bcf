//! Tests of the geometry crate.

mod deformation;
mod normals;
mod polygon;
mod shapes;
mod subdivision;
mod tangents;
