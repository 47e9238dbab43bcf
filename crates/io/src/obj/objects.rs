//! Sorts the elements of an OBJ file by object, and within each by material and topology.

use foldhash::HashMap;
use rastrum_geometry::Topology;

use super::parse::{Chunk, Corner, Statement};
use crate::Cause;
use crate::context::Context;
use crate::costs::charge_part;

/// Consecutive elements that have the same number of corners and the same smoothing group.
pub(super) struct Run<'a> {
    pub corners: &'a [Corner],
    pub corners_each: usize,
    pub smoothing: u32,
    /// How many primitives of its topology come before it in its object.
    pub first: usize,
}

impl Run<'_> {
    pub fn primitive_count(&self, topology: Topology) -> usize {
        let each = self.corners_each + 1 - topology.indices_per_primitive();
        self.corners.len() / self.corners_each * each
    }
}

/// The elements of one object that have the same material and topology.
pub(super) struct Group<'a> {
    pub material: &'a str,
    pub topology: Topology,
    pub runs: Vec<Run<'a>>,
}

#[derive(Default)]
pub(super) struct Object<'a> {
    pub name: &'a str,
    /// Triangles, then lines, then points, so that the number of a triangle depends on faces alone.
    pub groups: Vec<Group<'a>>,
    /// How many points, lines and triangles it has.
    counts: [usize; 3],
}

impl<'a> Object<'a> {
    /// Each of the corners as a point.
    pub fn cloud(corners: &'a [Corner]) -> Self {
        let runs = vec![Run { corners, corners_each: corners.len(), smoothing: 0, first: 0 }];
        Self { groups: vec![Group { material: "", topology: Topology::Points, runs }], ..Self::default() }
    }

    /// The numbers that a group's primitives have in the object.
    pub fn numbers(&self, group: &Group) -> impl Iterator<Item = u32> {
        let before: usize = self.counts[group.topology as usize + 1..].iter().sum();
        let numbers =
            move |run: &Run| before + run.first..before + run.first + run.primitive_count(group.topology);
        group.runs.iter().flat_map(numbers).map(|number| number as u32)
    }

    /// Whether the file returns to a material, so that counting on through the groups gives other numbers.
    pub fn is_interleaved(&self) -> bool {
        self.groups.iter().any(|Group { topology, runs, .. }| {
            runs.array_windows().any(|[run, next]| run.first + run.primitive_count(*topology) != next.first)
        })
    }
}

/// The objects in the order in which they first appear. In a file that has none, each group is one.
pub(super) fn objects<'a>(chunks: &'a [Chunk], context: &Context) -> Result<Vec<Object<'a>>, Cause> {
    let statements =
        || chunks.iter().flat_map(|chunk| chunk.statements.iter().map(move |statement| (chunk, statement)));
    let has_objects = statements().any(|(_, statement)| matches!(statement, Statement::Object(_)));

    let mut objects: Vec<Object> = Vec::new();
    let mut object_numbers = Numbering::default();
    let mut material_numbers = Numbering::default();
    let mut group_numbers = HashMap::default();
    let mut state = State::default();
    for (chunk, statement) in statements() {
        match statement {
            Statement::Object(name) => state = State { name, object: None, ..state },
            Statement::Group(name) if !has_objects => state = State { name, object: None, ..state },
            Statement::Material(material) => state = State { material, material_number: None, ..state },
            Statement::Smoothing(group) => state.smoothing = *group,
            Statement::Group(_) | Statement::Library(_) => {}
            &Statement::Elements { topology, corners_each, ref corners } => {
                let State { name, material, smoothing, .. } = state;
                let new_object = || if has_objects { objects.len() } else { object_numbers.of(name) };
                let object = *state.object.get_or_insert_with(new_object);
                if object == objects.len() {
                    objects.push(Object { name, ..Object::default() });
                }

                let Object { groups, counts, .. } = &mut objects[object];
                let material_number =
                    *state.material_number.get_or_insert_with(|| material_numbers.of(material));
                let group =
                    *group_numbers.entry((object, material_number, topology as u8)).or_insert(groups.len());
                if group == groups.len() {
                    charge_part(context)?;
                    groups.push(Group { material, topology, runs: Vec::new() });
                }

                // Twice, since a vector doubles.
                context.charge::<Run>(2)?;
                let count = &mut counts[topology as usize];
                let run =
                    Run { corners: &chunk.corners[corners.clone()], corners_each, smoothing, first: *count };
                *count += run.primitive_count(topology);
                groups[group].runs.push(run);
            }
        }
    }

    for object in &mut objects {
        object.groups.sort_by_key(|group| std::cmp::Reverse(group.topology as u8));
    }
    Ok(objects)
}

/// What the statements so far say about the next element. Numbers are looked up once it comes.
#[derive(Clone, Copy, Default)]
struct State<'a> {
    name: &'a str,
    object: Option<usize>,
    material: &'a str,
    material_number: Option<usize>,
    smoothing: u32,
}

/// Numbers names in the order in which they first appear.
#[derive(Default)]
struct Numbering<'a>(HashMap<&'a str, usize>);

impl<'a> Numbering<'a> {
    fn of(&mut self, name: &'a str) -> usize {
        let next = self.0.len();
        *self.0.entry(name).or_insert(next)
    }
}
