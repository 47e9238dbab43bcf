//! Meshes and the vertex stage.

mod error;
mod mesh;
mod morph;
mod skin;

pub use error::MeshError;
pub use mesh::{Mesh, Topology};
pub use morph::{MorphTarget, morph};
pub use skin::{Influence, skin};
