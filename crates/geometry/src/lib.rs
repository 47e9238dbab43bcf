//! Meshes and the vertex stage: shapes, normals, tangents, skinning, displacement, clusters,
//! vertex shaders, culling and clipping.
//!
//! ```
//! use rastrum_geometry::{ClipVolume, Mesh, PlainVertexShader, VertexInput, VertexStage, View};
//! use rastrum_math::nalgebra::{Affine3, Isometry3, Point3};
//! use rastrum_math::{Projection, SimdLevel};
//!
//! // The last corner is behind the eye.
//! let corners = vec![Point3::new(-1.0, 0.0, -4.0), Point3::new(1.0, 0.0, -4.0), Point3::new(0.0, 0.0, 1.0)];
//! let mesh = Mesh::from_triangles(corners, vec![[0, 1, 2]])?;
//! let projection = Projection::perspective(1.0, 1.0, 0.5, 10.0)?;
//! let transforms = View::new(&Isometry3::identity(), &projection).transforms(&Affine3::identity());
//!
//! let (simd, mut triangles) = (SimdLevel::best(), Vec::new());
//! PlainVertexShader.project(simd, &VertexInput::new(&mesh, transforms), mesh.clusters().triangles(0), &mut triangles);
//! ClipVolume { depth: projection.depth_range(), guard_band: [8.0; 2] }.clip_all(simd, &mut triangles);
//! assert_eq!(triangles.iter().map(|packet| packet.live.count_ones()).sum::<u32>(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cloud;
mod clusters;
mod cull;
mod ears;
mod error;
mod fetch;
mod mesh;
mod morph;
mod normals;
mod partition;
mod polygon;
mod primitives;
mod shader;
pub mod shapes;
mod skin;
mod standard;
mod subdivision;
mod tangents;
mod transforms;
mod twins;
mod vertices;

pub use cloud::{Cloud, FittedPlanes};
pub use clusters::{CLUSTER_SIZE, Clusters};
pub use cull::{ClusterExtents, Culling};
pub use error::MeshError;
pub use mesh::{Mesh, Topology};
pub use morph::{MorphTarget, morph};
pub use normals::NormalWeighting;
pub use polygon::Triangulator;
pub use primitives::{Primitives, assemble};
pub use rastrum_math::{ClipVolume, Polygon};
pub use shader::{Vertex, VertexInput, VertexShader, VertexStage};
pub use skin::{Influence, joints_needed, skin};
pub use standard::{PlainVertexShader, SurfaceVertexShader};
pub use transforms::{Transforms, View};
pub use twins::separate_twins;
