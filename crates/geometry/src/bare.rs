//! The least of a mesh that tells where its surface is.

use rastrum_math::nalgebra::Point3;

use crate::mesh::Attribute;
use crate::{Mesh, Topology};

/// A mesh's positions and indices. It shares them with the mesh, and keeps nothing else alive.
#[derive(Clone)]
pub struct BareMesh {
    topology: Topology,
    positions: Attribute<Point3<f32>>,
    indices: Attribute<u32>,
    point_radius: Option<f32>,
}

impl From<&Mesh> for BareMesh {
    fn from(mesh: &Mesh) -> Self {
        Self {
            topology: mesh.topology(),
            positions: mesh.positions.clone(),
            indices: mesh.indices.clone(),
            point_radius: mesh.point_radius,
        }
    }
}

impl From<&BareMesh> for Mesh {
    fn from(bare: &BareMesh) -> Self {
        let mut mesh = Self::new(bare.topology, Vec::new(), Vec::new()).expect("an empty mesh has no faults");
        mesh.positions = bare.positions.clone();
        mesh.indices = bare.indices.clone();
        mesh.point_radius = bare.point_radius;
        mesh
    }
}
