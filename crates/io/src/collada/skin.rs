//! Skins, which place a mesh by its skeleton.

use std::borrow::Cow;

use foldhash::HashMap;
use rastrum_math::nalgebra::{Affine3, Matrix4};

use super::library::{Library, id_in};
use super::source::{Sources, indices_per_corner, input, offset, read_indices};
use crate::influences::Weights;
use crate::instancing::affine;
use crate::text::Fault;
use crate::xml::Element;

/// A `<skin>`, before its joints are found.
pub(super) struct Binding<'a> {
    /// From the mesh's coordinates to those in which it was bound.
    pub shape: Affine3<f64>,
    /// Each joint's name, and the transform from those coordinates to its own.
    pub joints: Vec<(&'a str, Affine3<f64>)>,
    pub weights: Weights,
}

impl<'a> Binding<'a> {
    pub fn read(skin: Element<'a>, library: &'a Library<'a>) -> Result<Self, Fault> {
        library.allowance.spend::<u8>(skin.size())?;
        let matrix = |numbers: [f64; 16]| affine(Matrix4::from_row_slice(&numbers));
        let shape = skin.child("bind_shape_matrix").map(|own| own.array(own.text())).transpose()?;

        let sources = Sources::of(skin, library);
        let listed = skin.required_child("joints")?;
        let names = sources.required(input(listed, "JOINT")?)?;
        library.allowance.spend::<u8>(names.size())?;
        let names = names.children().find(|child| child.name.ends_with("_array")).map_or("", Element::text);
        let matrices = sources.table(sources.required(input(listed, "INV_BIND_MATRIX")?)?, 16)?;
        library.context.charge::<(&str, Affine3<f64>)>(matrices.rows)?;
        let joints: Vec<_> =
            names.split_ascii_whitespace().zip(matrices.all([0.0; 16]).map(matrix)).collect();

        let weights = weights(skin.required_child("vertex_weights")?, joints.len(), &sources, library)?;
        Ok(Self { shape: shape.map_or(Affine3::identity(), matrix), joints, weights })
    }
}

fn weights(list: Element, joints: usize, sources: &Sources, library: &Library) -> Result<Weights, Fault> {
    let joint_at = offset(input(list, "JOINT")?)?;
    let weight_at = offset(input(list, "WEIGHT")?)?;
    let values = sources.table(sources.required(input(list, "WEIGHT")?)?, 1)?;
    let [mut counts, mut indices] = [Vec::new(), Vec::new()];
    for (name, numbers) in [("vcount", &mut counts), ("v", &mut indices)] {
        list.child(name).map(|element| read_indices(element, numbers, library.context)).transpose()?;
    }

    let mut weights = Weights::new(joints)?;
    let mut entries = indices.chunks_exact(indices_per_corner(list)?);
    for count in counts {
        let pairs =
            entries.by_ref().take(count as usize).filter(|entry| (entry[weight_at] as usize) < values.rows);
        let pairs = pairs.map(|entry| (entry[joint_at], values.row(entry[weight_at] as usize, [0.0])[0]));
        weights.add(pairs, library.allowance)?;
    }
    Ok(weights)
}

/// The nodes of a model by the names that a skin may call them.
pub(super) struct Skeletons<'a> {
    /// The nodes with a value in an attribute, in depth-first order.
    nodes: HashMap<(&'static str, Cow<'a, str>), Vec<usize>>,
}

impl<'a> Skeletons<'a> {
    const ATTRIBUTES: [&'static str; 3] = ["sid", "id", "name"];

    pub fn new(elements: &[Element<'a>]) -> Self {
        let mut nodes = HashMap::<_, Vec<_>>::default();
        for (index, element) in elements.iter().enumerate() {
            for attribute in Self::ATTRIBUTES {
                if let Some(value) = element.attribute(attribute) {
                    nodes.entry((attribute, value)).or_default().push(index);
                }
            }
        }
        Self { nodes }
    }

    fn with(&self, attribute: &'static str, value: &str) -> Option<&[usize]> {
        self.nodes.get(&(attribute, Cow::Owned(value.into()))).map(Vec::as_slice)
    }

    /// The first of the roots that an `<instance_controller>` names.
    pub fn root(&self, instance: Element) -> usize {
        let roots = instance.all("skeleton").filter_map(|root| Some(self.with("id", id_in(root.text()))?[0]));
        roots.min().unwrap_or(0)
    }

    /// The node that a joint's name means. Figures share their names, so the first from `root` on counts.
    pub fn joint(&self, name: &str, root: usize) -> Option<usize> {
        let named = Self::ATTRIBUTES.into_iter().find_map(|attribute| self.with(attribute, name))?;
        named.get(named.partition_point(|&node| node < root)).or(named.first()).copied()
    }
}
