//! Meshes and the vertex stage: shapes, normals, tangents, skinning, displacement, clusters,
//! vertex shaders, culling and clipping.
//!
//! ```
//! use rastrum_geometry::math::Projection;
//! use rastrum_geometry::math::nalgebra::{Affine3, Isometry3};
//! use rastrum_geometry::{PlainVertexShader, Transforms, VertexShader, shapes};
//!
//! let eye = Isometry3::translation(0.0, 0.0, 4.0);
//! let projection = Projection::perspective(std::f64::consts::FRAC_PI_2, 1.0, 0.5, 10.0)?;
//! let transforms = Transforms::new(&eye, &projection, &Affine3::identity());
//!
//! let [corner, ..] = shapes::quad(2.0, 2.0)?.corners(0);
//! let (clip, varyings) = PlainVertexShader.shade(corner, &transforms);
//! assert_eq!((clip.x / clip.w).abs(), 0.25);
//! assert_eq!(varyings.position.z, -4.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A renderer runs the same shader on 16 triangles at a time, through [`VertexStage`].

mod ahead;
mod attributes;
mod bare;
mod cloud;
mod clusters;
mod cones;
mod corner_values;
mod cull;
mod discs;
mod ears;
mod error;
mod fetch;
mod input;
mod mesh;
mod morph;
mod normals;
mod on_axis;
mod partition;
mod polygon;
mod primitives;
mod shader;
pub mod shapes;
mod skin;
mod smoother;
mod stage;
mod standard;
mod subdivision;
mod tables;
mod tangents;
mod transforms;
mod twins;
mod vertices;
mod weights;

pub use ahead::{prefetch_bounds, prefetch_positions, prefetch_triangles};
pub use bare::BareMesh;
pub use cloud::{Cloud, FittedPlanes};
pub use clusters::{CLUSTER_SIZE, Clusters};
pub use corner_values::PerVertex;
pub use cull::{ClusterBalls, ClusterExtents, Culling};
pub use error::MeshError;
pub use input::VertexInput;
pub use mesh::{Mesh, Topology};
pub use morph::{MorphTarget, morph};
pub use normals::NormalWeighting;
pub use polygon::Triangulator;
pub use primitives::{Primitives, assemble};
pub use rastrum_math::{self as math, ClipVolume, Polygon};
pub use shader::{Vertex, VertexShader};
pub use skin::{Influence, joints_needed, skin};
pub use smoother::Smoother;
pub use stage::VertexStage;
pub use standard::{PlainVertexShader, ScreenVertexShader, SurfaceVertexShader};
pub use transforms::{Transforms, View};
pub use twins::separate_twins;
