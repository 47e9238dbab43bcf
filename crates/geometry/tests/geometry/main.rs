//! Tests of the geometry crate.

mod normals;
mod polygon;
mod shapes;
mod subdivision;
mod tangents;
