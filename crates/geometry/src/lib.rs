//! Meshes and the vertex stage.

mod error;
mod mesh;

pub use error::MeshError;
pub use mesh::{Mesh, Topology};
