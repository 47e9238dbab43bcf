//! Tests of the geometry crate.

mod clip;
mod cloud;
mod clusters;
mod culling;
mod deformation;
mod normals;
mod polygon;
mod shapes;
mod subdivision;
mod tables;
mod tangents;
mod text;
mod vertex_stage;
