//! From polygons, whose corners index their attributes separately, to one mesh for each look.

use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;
use rastrum_geometry::{Mesh, Topology, Triangulator};
use rastrum_math::nalgebra::{Point2, Point3, Vector3, Vector4};

use crate::Cause;
use crate::assembly::{Welder, narrowed, origin_for};
use crate::context::Context;
use crate::costs::charge_part;
use crate::face_budget::{FaceBudget, check_face};

/// The index of an attribute that a corner lacks.
pub(crate) const NONE: u32 = u32::MAX;

/// Indices into the lists of a [`Surface`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Corner {
    pub position: u32,
    pub normal: u32,
    pub uvs: [u32; 2],
    pub color: u32,
}

impl Corner {
    /// One that has only a position.
    pub fn at(position: u32) -> Self {
        Self { position, normal: NONE, uvs: [NONE; 2], color: NONE }
    }
}

/// The primitives of one kind and one look.
struct Group<L> {
    look: L,
    topology: Topology,
    corners: Vec<Corner>,
    /// The place of each among the surface's primitives of this kind.
    numbers: Vec<u32>,
}

/// The mesh of one look.
pub(crate) struct Piece<L> {
    pub look: L,
    pub mesh: Arc<Mesh>,
    /// For each vertex, the position of the surface that it came from.
    pub sources: Vec<u32>,
}

/// The meshes of a surface.
pub(crate) struct Pieces<L> {
    pub list: Vec<Piece<L>>,
    /// The point that their positions are measured from.
    pub origin: Vector3<f64>,
}

/// An object while it is read. A look is whatever will choose a material.
pub(crate) struct Surface<'a, L> {
    pub positions: Vec<Point3<f64>>,
    pub normals: Vec<Vector3<f32>>,
    pub uvs: [Vec<Point2<f32>>; 2],
    /// In linear light.
    pub colors: Vec<Vector4<f32>>,
    groups: Vec<Group<L>>,
    /// The index of each group, by its look and its [`rank`].
    places: HashMap<(L, usize), usize>,
    /// The group that was added to last. Most primitives follow one of the same look.
    latest: usize,
    /// The triangles, lines and points so far.
    counts: [u32; 3],
    triangulator: Triangulator,
    budget: &'a FaceBudget,
    context: &'a Context<'a>,
}

pub(crate) fn no_vertex(index: u32, count: usize) -> Cause {
    Cause::invalid(format_args!("there is no vertex {index}: the mesh has {count}"))
}

/// Triangles are numbered first, then lines, then points.
fn rank(topology: Topology) -> usize {
    3 - topology.indices_per_primitive()
}

impl<'a, L: Copy + Eq + Hash> Surface<'a, L> {
    pub fn new(positions: Vec<Point3<f64>>, budget: &'a FaceBudget, context: &'a Context) -> Self {
        Self {
            positions,
            normals: Vec::new(),
            uvs: Default::default(),
            colors: Vec::new(),
            groups: Vec::new(),
            places: HashMap::default(),
            latest: 0,
            counts: [0; 3],
            triangulator: Triangulator::default(),
            budget,
            context,
        }
    }

    /// Adds a face, or a line if there are two corners, or a point if there is one.
    #[inline]
    pub fn add(&mut self, look: L, corners: &[Corner]) -> Result<(), Cause> {
        self.check(corners)?;
        match corners.len() {
            0 => Ok(()),
            1 => self.add_primitive(look, Topology::Points, corners),
            2 => self.add_primitive(look, Topology::Lines, corners),
            3 => self.add_primitive(look, Topology::Triangles, corners),
            _ => self.add_polygon(look, corners),
        }
    }

    /// Refuses corners whose positions do not exist, or are too many for a face.
    #[inline]
    pub fn check(&self, corners: &[Corner]) -> Result<(), Cause> {
        let count = self.positions.len();
        match corners.iter().find(|corner| corner.position as usize >= count) {
            Some(corner) => Err(no_vertex(corner.position, count)),
            None => check_face(corners.len()),
        }
    }

    fn add_polygon(&mut self, look: L, corners: &[Corner]) -> Result<(), Cause> {
        let mut triangulator = std::mem::take(&mut self.triangulator);
        let outline = corners.iter().map(|corner| self.positions[corner.position as usize]);
        for triangle in self.budget.triangulate(outline, &mut triangulator, self.context)? {
            self.add_primitive(look, Topology::Triangles, &triangle.map(|corner| corners[corner as usize]))?;
        }
        self.triangulator = triangulator;
        Ok(())
    }

    #[inline]
    fn add_primitive(&mut self, look: L, topology: Topology, corners: &[Corner]) -> Result<(), Cause> {
        let fits = |group: &Group<L>| group.look == look && group.topology == topology;
        if !self.groups.get(self.latest).is_some_and(fits) {
            self.turn_to(look, topology)?;
        }

        let group = &mut self.groups[self.latest];
        for &corner in corners {
            self.context.push(&mut group.corners, corner)?;
        }
        let count = &mut self.counts[rank(topology)];
        self.context.push(&mut group.numbers, *count)?;
        *count = count.saturating_add(1);
        Ok(())
    }

    fn turn_to(&mut self, look: L, topology: Topology) -> Result<(), Cause> {
        self.latest = *self.places.entry((look, rank(topology))).or_insert(self.groups.len());
        if self.latest == self.groups.len() {
            charge_part(self.context)?;
            self.groups.push(Group { look, topology, corners: Vec::new(), numbers: Vec::new() });
        }
        Ok(())
    }

    /// A mesh for each look and kind of primitive. Triangles keep the numbers of the order they came in.
    pub fn finish(mut self) -> Result<Pieces<L>, Cause> {
        let mut groups = std::mem::take(&mut self.groups);
        groups.sort_by_key(|group| rank(group.topology));
        let is_interleaved =
            groups.iter().any(|group| group.numbers.windows(2).any(|pair| pair[0] + 1 != pair[1]));

        let mut welder = Welder::new(self.positions.len(), self.context)?;
        let mut welded = Vec::new();
        for group in &mut groups {
            let corners = std::mem::take(&mut group.corners);
            let mut indices = self.context.reserve(corners.len())?;
            welder.weld(
                corners.into_iter().map(|corner| (corner.position, corner)),
                &mut indices,
                self.context,
            )?;
            welded.push((welder.finish(self.context)?, indices));
        }
        let vertices = welded.iter().flat_map(|(vertices, _)| vertices);
        let origin = origin_for(vertices.map(|vertex| self.positions[vertex.0 as usize]).collect());

        let mut list = Vec::new();
        let mut before = 0;
        for (Group { look, topology, mut numbers, .. }, (vertices, indices)) in groups.into_iter().zip(welded)
        {
            let mut mesh = self.mesh(topology, &vertices, indices, &origin)?;
            if is_interleaved {
                let of_other_kinds: u32 = self.counts[..rank(topology)].iter().sum();
                numbers.iter_mut().for_each(|number| *number += of_other_kinds);
                mesh = mesh.with_primitive_numbers(numbers, before)?;
            }
            before += mesh.primitive_count() as u32;
            let sources = self.context.collect(vertices.iter().map(|vertex| vertex.0))?;
            list.push(Piece { look, mesh: mesh.into(), sources });
        }
        Ok(Pieces { list, origin })
    }

    fn mesh(
        &self,
        topology: Topology,
        vertices: &[(u32, Corner)],
        indices: Vec<u32>,
        origin: &Vector3<f64>,
    ) -> Result<Mesh, Cause> {
        let corners = || vertices.iter().map(|vertex| &vertex.1);
        let positions = corners().map(|corner| narrowed(self.positions[corner.position as usize], origin));
        let mut mesh = Mesh::new(topology, self.context.collect(positions)?, indices)?;

        if let Some(normals) =
            self.picked(&self.normals, corners().map(|corner| corner.normal), Vector3::zeros())?
        {
            mesh = mesh.with_normals(normals)?;
        }
        for (set, uvs) in self.uvs.iter().enumerate() {
            if let Some(uvs) =
                self.picked(uvs, corners().map(|corner| corner.uvs[set]), Point2::new(0.0, 1.0))?
            {
                mesh = mesh.with_uvs(set, uvs)?;
            }
        }
        if let Some(colors) =
            self.picked(&self.colors, corners().map(|corner| corner.color), Vector4::repeat(1.0))?
        {
            mesh = mesh.with_colors(colors)?;
        }
        Ok(mesh)
    }

    /// The value at each index, unless there is none at any.
    fn picked<T: Copy>(
        &self,
        values: &[T],
        indices: impl ExactSizeIterator<Item = u32> + Clone,
        missing: T,
    ) -> Result<Option<Vec<T>>, Cause> {
        let value = |index: u32| values.get(index as usize).copied();
        if indices.clone().all(|index| value(index).is_none()) {
            return Ok(None);
        }
        self.context.collect(indices.map(|index| value(index).unwrap_or(missing))).map(Some)
    }
}
