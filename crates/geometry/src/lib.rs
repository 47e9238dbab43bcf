//! Meshes and the vertex stage.

mod error;
mod mesh;
mod morph;
mod normals;
mod polygon;
pub mod shapes;
mod skin;
mod subdivision;
mod tangents;
mod vertices;

pub use error::MeshError;
pub use mesh::{Mesh, Topology};
pub use morph::{MorphTarget, morph};
pub use normals::NormalWeighting;
pub use polygon::Triangulator;
pub use skin::{Influence, joints_needed, skin};
