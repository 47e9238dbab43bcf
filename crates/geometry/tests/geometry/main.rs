//! Tests of the geometry crate.

mod clip;
mod clusters;
mod deformation;
mod normals;
mod polygon;
mod shapes;
mod subdivision;
mod tangents;
mod vertex_stage;
