//! From corners with separate indices to meshes with one index per vertex.

use rastrum_geometry::{Mesh, NormalWeighting, Topology, Triangulator};
use rastrum_math::nalgebra::{Point2, Vector3};

use super::objects::{Group, Object};
use super::parse::{Corner, Vertices};
use crate::Cause;
use crate::assembly::{Welder, narrowed, origin_for};
use crate::context::Context;
use crate::face_budget::FaceBudget;

/// The bytes of the tables that smoothing needs, for each triangle and for each vertex.
const SMOOTHING_COSTS: [usize; 2] = [56, 160];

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
    budget: FaceBudget,
}

impl<'a> MeshBuilder<'a> {
    pub fn new(source: &'a Vertices, context: &'a Context) -> Result<Self, Cause> {
        Ok(Self {
            source,
            context,
            welder: Welder::new(source.positions.len(), context)?,
            triangulator: Triangulator::default(),
            budget: FaceBudget::default(),
        })
    }

    /// A mesh for each group of an object, and the point that their positions are measured from.
    pub fn build(&mut self, object: &Object) -> Result<(Vec<Mesh>, Vector3<f64>), Cause> {
        let groups = &object.groups;
        let welded = groups.iter().map(|group| self.weld(group)).collect::<Result<Vec<_>, _>>()?;
        let vertices = || welded.iter().flat_map(|group| &group.vertices);
        let origin = origin_for(vertices().map(|vertex| self.source.positions[vertex.0 as usize]).collect());
        let is_smoothed = vertices().any(|vertex| vertex.1.smoothing != 0);
        let smoothed = is_smoothed.then(|| self.smoothed(groups, &welded, &origin)).transpose()?;
        let mut made_normals = smoothed.as_ref().and_then(Mesh::normals).unwrap_or_default();

        let is_interleaved = object.is_interleaved();
        let mut meshes = Vec::with_capacity(groups.len());
        let mut before = 0;
        for (group, welded) in groups.iter().zip(welded) {
            let made_normals = made_normals.split_off(..welded.vertices.len()).unwrap_or_default();
            let mut mesh = self.mesh(group.topology, welded, made_normals, &origin)?;
            if is_interleaved {
                let mut numbers = self.context.reserve(mesh.primitive_count())?;
                numbers.extend(object.numbers(group));
                mesh = mesh.with_primitive_numbers(numbers, before)?;
            }
            before += mesh.primitive_count() as u32;
            meshes.push(mesh);
        }
        Ok((meshes, origin))
    }

    fn weld(&mut self, group: &Group) -> Result<Welded, Cause> {
        let Self { source, context, welder, triangulator, budget } = self;
        let primitives: usize = group.runs.iter().map(|run| run.primitive_count(group.topology)).sum();
        let mut indices = context.reserve(primitives * group.topology.indices_per_primitive())?;
        for run in &group.runs {
            let vertex = |&Corner { position, uv, normal }: &Corner| {
                let needs_normal = normal == Corner::NONE && group.topology == Topology::Triangles;
                (position, Attributes { uv, normal, smoothing: if needs_normal { run.smoothing } else { 0 } })
            };
            let elements = run.corners.chunks_exact(run.corners_each);
            match (group.topology, run.corners_each) {
                (Topology::Points, _) | (Topology::Triangles, 3) => {
                    welder.weld(run.corners.iter().map(vertex), &mut indices, context)?;
                }
                (Topology::Lines, _) => {
                    let ends = elements.flat_map(|line| line.windows(2)).flatten();
                    welder.weld(ends.map(vertex), &mut indices, context)?;
                }
                (Topology::Triangles, _) => {
                    for face in elements {
                        let outline = face.iter().map(|corner| source.positions[corner.position as usize]);
                        let triangles = budget.triangulate(outline, triangulator, context)?;
                        let corners =
                            triangles.as_flattened().iter().map(|&corner| vertex(&face[corner as usize]));
                        welder.weld(corners, &mut indices, context)?;
                    }
                }
            }
        }
        Ok(Welded { vertices: welder.finish(context)?, indices })
    }

    /// The whole object as one mesh with normals, so that no seam shows where the material changes.
    fn smoothed(&self, groups: &[Group], welded: &[Welded], origin: &Vector3<f64>) -> Result<Mesh, Cause> {
        let mut positions = Vec::new();
        let mut triangles = Vec::new();
        let mut smoothing = Vec::new();
        for (group, Welded { vertices, indices }) in groups.iter().zip(welded) {
            let [per_triangle, per_vertex] = SMOOTHING_COSTS;
            self.context.charge::<u8>(per_triangle * indices.len() / 3 + per_vertex * vertices.len())?;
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
        let all = || vertices.iter();
        let context = self.context;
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
