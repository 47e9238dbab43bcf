//! From corners with separate indices to meshes with one index per vertex.

use rastrum_geometry::{Mesh, NormalWeighting, Topology, Triangulator};
use rastrum_math::nalgebra::{Point2, Vector3};

use super::Group;
use super::parse::{Corner, Vertices};
use crate::Cause;
use crate::assembly::{Welder, narrowed, origin_for};
use crate::context::Context;

/// Elements that have the same number of corners and the same smoothing group.
pub(super) struct Run<'a> {
    pub corners: &'a [Corner],
    pub corners_each: usize,
    pub smoothing: u32,
}

/// What tells two vertices at one position apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Attributes {
    uv: u32,
    normal: u32,
    /// Zero unless a normal is to be made.
    smoothing: u32,
}

/// A group's vertices, and its primitives as indices into them.
struct Welded {
    vertices: Vec<(u32, Attributes)>,
    indices: Vec<u32>,
}

pub(super) struct MeshBuilder<'a> {
    source: &'a Vertices,
    context: &'a Context<'a>,
    welder: Welder<Attributes>,
    triangulator: Triangulator,
}

impl<'a> MeshBuilder<'a> {
    pub fn new(source: &'a Vertices, context: &'a Context) -> Self {
        Self {
            source,
            context,
            welder: Welder::new(source.positions.len()),
            triangulator: Triangulator::default(),
        }
    }

    /// A mesh for each group of an object, and the point that their positions are measured from.
    pub fn build(&mut self, groups: &[Group]) -> Result<(Vec<Mesh>, Vector3<f64>), Cause> {
        let welded: Vec<_> = groups.iter().map(|group| self.weld(group)).collect();
        let vertices = || welded.iter().flat_map(|group| &group.vertices);
        let origin = origin_for(vertices().map(|vertex| self.source.positions[vertex.0 as usize]).collect());
        let is_smoothed = vertices().any(|vertex| vertex.1.smoothing != 0);
        let smoothed = is_smoothed.then(|| self.smoothed(groups, &welded, &origin)).transpose()?;
        let mut made_normals = smoothed.as_ref().and_then(Mesh::normals).unwrap_or_default();
        let mesh = |(group, welded): (&Group, Welded)| {
            let made_normals = made_normals.split_off(..welded.vertices.len()).unwrap_or_default();
            self.mesh(group.topology, welded, made_normals, &origin)
        };
        Ok((groups.iter().zip(welded).map(mesh).collect::<Result<_, _>>()?, origin))
    }

    fn weld(&mut self, group: &Group) -> Welded {
        let mut indices = Vec::with_capacity(group.runs.iter().map(|run| run.corners.len()).sum());
        for run in &group.runs {
            let mut vertex = |&Corner { position, uv, normal }: &Corner| {
                let needs_normal = normal == Corner::NONE && group.topology == Topology::Triangles;
                self.welder.vertex(
                    position,
                    Attributes { uv, normal, smoothing: if needs_normal { run.smoothing } else { 0 } },
                )
            };
            let elements = run.corners.chunks_exact(run.corners_each);
            match (group.topology, run.corners_each) {
                (Topology::Points, _) | (Topology::Triangles, 3) => {
                    indices.extend(run.corners.iter().map(vertex))
                }
                (Topology::Lines, _) => {
                    indices.extend(elements.flat_map(|line| line.windows(2)).flatten().map(vertex))
                }
                (Topology::Triangles, _) => {
                    for face in elements {
                        let outline =
                            face.iter().map(|corner| self.source.positions[corner.position as usize]);
                        let corners = self.triangulator.triangulate(outline).as_flattened();
                        indices.extend(corners.iter().map(|&corner| vertex(&face[corner as usize])));
                    }
                }
            }
        }
        Welded { vertices: self.welder.finish(), indices }
    }

    /// The whole object as one mesh with normals, so that no seam shows where the material changes.
    fn smoothed(&self, groups: &[Group], welded: &[Welded], origin: &Vector3<f64>) -> Result<Mesh, Cause> {
        let (mut positions, mut triangles, mut smoothing) = (Vec::new(), Vec::new(), Vec::new());
        for (group, Welded { vertices, indices }) in groups.iter().zip(welded) {
            if group.topology == Topology::Triangles {
                for triangle in indices.as_chunks::<3>().0 {
                    triangles.push(triangle.map(|vertex| vertex + positions.len() as u32));
                    smoothing.push(
                        triangle
                            .iter()
                            .fold(0, |group, &vertex| group | vertices[vertex as usize].1.smoothing),
                    );
                }
            }
            positions.extend(
                vertices.iter().map(|vertex| narrowed(self.source.positions[vertex.0 as usize], origin)),
            );
        }
        Ok(Mesh::from_triangles(positions, triangles)?
            .with_smoothing_groups(NormalWeighting::Angle, &smoothing)?)
    }

    fn mesh(
        &self,
        topology: Topology,
        Welded { vertices, indices }: Welded,
        made_normals: &[Vector3<f32>],
        origin: &Vector3<f64>,
    ) -> Result<Mesh, Cause> {
        let Vertices { positions, colors, uvs, normals } = self.source;
        let (all, context) = (|| vertices.iter(), self.context);
        let positions =
            context.collect(all().map(|vertex| narrowed(positions[vertex.0 as usize], origin)))?;
        let mut mesh = Mesh::new(topology, positions, indices)?;
        if all().any(|(_, vertex)| vertex.normal != Corner::NONE || vertex.smoothing != 0) {
            let normal = |(index, (_, vertex)): (usize, &(u32, Attributes))| {
                normals.get(vertex.normal as usize).or(made_normals.get(index)).copied().unwrap_or_default()
            };
            mesh = mesh.with_normals(context.collect(all().enumerate().map(normal))?)?;
        }
        if all().any(|(_, vertex)| vertex.uv != Corner::NONE) {
            let uv = |(_, vertex): &(u32, Attributes)| {
                uvs.get(vertex.uv as usize).copied().unwrap_or(Point2::new(0.0, 1.0))
            };
            mesh = mesh.with_uvs(0, context.collect(all().map(uv))?)?;
        }
        if !colors.is_empty() {
            mesh = mesh.with_colors(context.collect(all().map(|vertex| colors[vertex.0 as usize]))?)?;
        }
        Ok(mesh)
    }
}
