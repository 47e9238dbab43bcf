//! What a file holds.

use std::sync::Arc;

use rastrum_geometry::{Influence, Mesh, MorphTarget};
use rastrum_math::Axis;
use rastrum_math::nalgebra::Affine3;
use rastrum_shading::{Light, Material};

use crate::error::lookup;
use crate::{Adjustable, Animation, Camera, Joint, ModelError, Node, Property};

/// A mesh with one material: what glTF calls a primitive.
#[derive(Clone, Debug)]
pub struct Part {
    /// The mesh at rest.
    pub mesh: Arc<Mesh>,
    /// Its material.
    pub material: Arc<Material>,
    /// The material that replaces it in a variant, by the variant's index.
    pub variants: Vec<(usize, Arc<Material>)>,
    /// The shapes that it can morph towards.
    pub targets: Arc<[MorphTarget]>,
    /// The joints that move each vertex, in sets of four.
    pub influences: Arc<[Vec<Influence>]>,
}

impl Part {
    /// Its material in a variant, or else its own.
    pub(crate) fn material_in(&self, variant: Option<usize>) -> &Arc<Material> {
        let replacement = variant.and_then(|wanted| self.variants.iter().find(|entry| entry.0 == wanted));
        replacement.map_or(&self.material, |entry| &entry.1)
    }

    /// A rigid part.
    pub fn new(mesh: impl Into<Arc<Mesh>>, material: impl Into<Arc<Material>>) -> Self {
        Self {
            mesh: mesh.into(),
            material: material.into(),
            variants: Vec::new(),
            targets: Arc::default(),
            influences: Arc::default(),
        }
    }
}

/// Parts that are placed together: what glTF calls a mesh. Any number of nodes can draw it.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    /// The parts, in the order of drawing.
    pub parts: Vec<Part>,
    /// The weight of each morph target, for nodes that give none.
    pub weights: Vec<f32>,
}

/// A skeleton.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skin {
    /// Each joint's node, and the transform from the mesh's coordinates to that node's when bound.
    pub joints: Vec<(usize, Affine3<f64>)>,
}

/// Nodes that are shown together: what glTF calls a scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stage {
    /// The name in the file.
    pub name: String,
    /// The nodes that are shown, each with all that is below it.
    pub roots: Vec<usize>,
}

/// A tree of nodes with everything that they refer to. [`Model::pose`] makes a [`Scene`](crate::Scene) of it.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The nodes. The objects of node `i` have the ID `i + 1`.
    pub nodes: Vec<Node>,
    /// The file's scenes. If there are none, every node is shown.
    pub scenes: Vec<Stage>,
    /// The scene that is shown unless another is chosen.
    pub default_scene: usize,
    /// The shapes that nodes draw.
    pub shapes: Vec<Shape>,
    /// The file's materials. Each part holds its own.
    pub materials: Vec<Arc<Material>>,
    /// The names of the sets of materials that can be chosen.
    pub variants: Vec<String>,
    /// Cameras, each in the coordinates of the node that carries it.
    pub cameras: Vec<Camera>,
    /// Lights, each in the coordinates of the node that carries it.
    pub lights: Vec<Light>,
    /// The skeletons.
    pub skins: Vec<Skin>,
    /// The animations.
    pub animations: Vec<Animation>,
    /// The materials, lights and cameras that animations change.
    pub adjustables: Vec<Adjustable>,
    /// A robot's movable joints.
    pub joints: Vec<Joint>,
    /// The axis that points up, as the file says or by the convention of its format.
    pub up: Axis,
    /// The length of one unit in metres, if the file or its format says.
    pub unit: Option<f64>,
}

impl Model {
    /// Adds a node without a parent that draws these parts, and returns it.
    pub fn add(&mut self, name: impl Into<String>, parts: Vec<Part>) -> &mut Node {
        let shape = Some(self.shapes.len());
        self.shapes.push(Shape { parts, weights: Vec::new() });
        self.nodes.push(Node { name: name.into(), shape, ..Node::default() });
        self.nodes.last_mut().expect("one was just added")
    }

    /// Checks that the nodes form trees, and that every index refers to something.
    pub fn validate(&self) -> Result<(), ModelError> {
        self.hierarchy()?;
        for node in &self.nodes {
            node.shape.map(|index| lookup("mesh", &self.shapes, index)).transpose()?;
            node.skin.map(|index| lookup("skin", &self.skins, index)).transpose()?;
            node.camera.map(|index| lookup("camera", &self.cameras, index)).transpose()?;
            node.light.map(|index| lookup("light", &self.lights, index)).transpose()?;
        }
        let roots = self.scenes.iter().flat_map(|scene| scene.roots.iter().copied());
        let joints = self.skins.iter().flat_map(|skin| &skin.joints).map(|joint| joint.0);
        for index in roots.chain(joints) {
            lookup("node", &self.nodes, index)?;
        }
        for track in self.animations.iter().flat_map(|animation| &animation.tracks) {
            match track.property() {
                Property::Dial(_) => _ = lookup("adjustable", &self.adjustables, track.target)?,
                _ => _ = lookup("node", &self.nodes, track.target)?,
            }
        }
        for adjustable in &self.adjustables {
            match *adjustable {
                Adjustable::Material(index, _) => _ = lookup("material", &self.materials, index)?,
                Adjustable::Light(index, ..) => _ = lookup("light", &self.lights, index)?,
                Adjustable::Camera(index, _) => _ = lookup("camera", &self.cameras, index)?,
            }
        }
        for joint in &self.joints {
            lookup("node", &self.nodes, joint.node)?;
            joint.mimic.map(|mimic| lookup("joint", &self.joints, mimic.leader)).transpose()?;
        }
        if !self.scenes.is_empty() {
            lookup("scene", &self.scenes, self.default_scene)?;
        }
        Ok(())
    }

    /// Every node with its parent, parents first.
    pub(crate) fn hierarchy(&self) -> Result<Vec<(usize, Option<usize>)>, ModelError> {
        let mut parents = vec![None; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            for &child in &node.children {
                lookup("node", &self.nodes, child)?;
                if parents[child].replace(index).is_some() {
                    return Err(ModelError::SharedNode(child));
                }
            }
        }
        let roots: Vec<_> = (0..parents.len()).filter(|&node| parents[node].is_none()).collect();
        let (order, reached) = self.descend(&roots);
        match reached.iter().position(|&reached| !reached) {
            None => Ok(order.into_iter().map(|node| (node, parents[node])).collect()),
            // A node that no root reaches hangs from a cycle, and enough steps up land on that.
            Some(lost) => {
                Err(ModelError::Cycle(parents.iter().fold(lost, |node, _| parents[node].unwrap_or(node))))
            }
        }
    }

    /// The nodes at and below `roots`, depth first and once each; and for every node, whether it is one.
    pub(crate) fn descend(&self, roots: &[usize]) -> (Vec<usize>, Vec<bool>) {
        let mut order = Vec::new();
        let mut reached = vec![false; self.nodes.len()];
        let mut pending: Vec<_> = roots.iter().rev().copied().collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut reached[node], true) {
                order.push(node);
                pending.extend(self.nodes[node].children.iter().rev());
            }
        }
        (order, reached)
    }
}
