//! Builds a model's tree from a file in which one thing may stand in many places.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use foldhash::{HashMap, HashSet};
use rastrum_math::nalgebra::{Affine3, Matrix4, Translation3, Vector3, Vector4, convert};
use rastrum_scene::{Model, Node, Part, Shape, Skin, Transform};

use crate::allowance::Allowance;
use crate::costs::PART;
use crate::{Cause, text};

/// The bytes of a node in a list that doubles, and in its reader's tables.
const NODE: usize = 1024;
/// The work of posing one part of an instance.
const INSTANCED_PART: usize = 256;

/// A matrix as a transform. Its last row does not count.
pub(crate) fn affine(mut matrix: Matrix4<f64>) -> Affine3<f64> {
    matrix.set_row(3, &Vector4::w().transpose());
    Affine3::from_matrix_unchecked(matrix)
}

pub(crate) fn shift(offset: Vector3<f64>) -> Affine3<f64> {
    convert(Translation3::from(offset))
}

/// A model that grows within an allowance.
pub(crate) struct Assembler<'a> {
    pub model: Model,
    pub allowance: &'a Allowance<'a>,
}

impl<'a> Assembler<'a> {
    pub fn new(model: Model, allowance: &'a Allowance) -> Self {
        Self { model, allowance }
    }

    /// Adds a node, and returns its index.
    pub fn add_node(
        &mut self,
        name: &str,
        transform: Transform,
        parent: Option<usize>,
    ) -> Result<usize, Cause> {
        text::check_name("an object", name, self.allowance.context);
        self.allowance.charge::<u8>(NODE + name.len())?;

        let nodes = &mut self.model.nodes;
        let index = nodes.len();
        nodes.push(Node { name: name.into(), transform, ..Node::default() });
        parent.into_iter().for_each(|parent| nodes[parent].children.push(index));
        Ok(index)
    }

    /// Adds a shape, and returns its index.
    pub fn add_shape(&mut self, parts: Vec<Part>) -> Result<usize, Cause> {
        self.allowance.charge::<[u8; PART]>(parts.len())?;
        self.model.shapes.push(Shape { parts, weights: Vec::new() });
        Ok(self.model.shapes.len() - 1)
    }

    /// Draws a shape at a place within a node, and returns the node that carries it. That is a new child
    /// of the same name if the node has a shape already.
    pub fn show(&mut self, mut node: usize, shape: usize, place: Affine3<f64>) -> Result<usize, Cause> {
        self.allowance.spend::<[u8; INSTANCED_PART]>(self.model.shapes[shape].parts.len())?;
        if self.model.nodes[node].shape.is_some() {
            node = self.add_node(&self.model.nodes[node].name.clone(), Transform::default(), Some(node))?;
        }

        self.model.nodes[node].shape = Some(shape);
        self.model.nodes[node].instances = (place != Affine3::identity()).then(|| vec![place]);
        Ok(node)
    }

    /// The same for a shape that a skin places.
    pub fn show_skinned(&mut self, node: usize, shape: usize, skin: Skin) -> Result<usize, Cause> {
        // Each pose makes its own copy of the meshes.
        let vertices = self.model.shapes[shape].parts.iter().map(|part| part.mesh.positions().len()).sum();
        self.allowance.spend::<Vector3<f32>>(vertices)?;
        self.allowance.charge::<(usize, Affine3<f64>)>(skin.joints.len())?;

        let node = self.show(node, shape, Affine3::identity())?;
        self.model.nodes[node].skin = Some(self.model.skins.len());
        self.model.skins.push(skin);
        Ok(node)
    }
}

/// What has been made for a key, or else what `make` now makes for it.
pub(crate) fn made_once<K: Eq + Hash, V>(
    made: &mut HashMap<K, V>,
    key: K,
    make: impl FnOnce() -> Result<V, Cause>,
) -> Result<&V, Cause> {
    Ok(match made.entry(key) {
        Entry::Occupied(entry) => entry.into_mut(),
        Entry::Vacant(entry) => entry.insert(make()?),
    })
}

/// Things that are wanted, each once and in the order that they were first asked for.
pub(crate) struct Distinct<T> {
    pub list: Vec<T>,
    indices: HashMap<T, usize>,
}

impl<T> Default for Distinct<T> {
    fn default() -> Self {
        Self { list: Vec::new(), indices: HashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Distinct<T> {
    /// The place of a thing in the list, to which it is added if it is new.
    pub fn index(&mut self, thing: T) -> usize {
        *self.indices.entry(thing).or_insert_with_key(|thing| {
            self.list.push(thing.clone());
            self.list.len() - 1
        })
    }
}

/// The things above the one that a depth-first walk is at, by which a cycle is noticed.
#[derive(Default)]
pub(crate) struct Lineage<K> {
    path: Vec<K>,
    members: HashSet<K>,
}

impl<K: Copy + Eq + Hash> Lineage<K> {
    /// Goes to a thing that has `depth` others above it. False if it is one of them.
    pub fn enter(&mut self, thing: K, depth: usize) -> bool {
        for left in self.path.drain(depth..) {
            self.members.remove(&left);
        }
        self.path.push(thing);
        self.members.insert(thing)
    }
}
