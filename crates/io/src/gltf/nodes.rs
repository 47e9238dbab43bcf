//! Nodes, and the skins, instances, cameras and lights that they carry.

use std::collections::btree_map::{BTreeMap, Entry};

use gltf::json;
use rastrum_geometry::{MeshError, joints_needed};
use rastrum_math::nalgebra::{Affine3, Matrix4, Vector4};
use rastrum_scene::{Model, Node, Object, Skin, Transform, Trs};

use super::accessor::{Array, floats};
use super::data::{Data, Step};
use super::document;
use super::fixtures::{Camera, Light};
use super::lists::{each, item};
use crate::Cause;

/// For each of the file's cameras and lights, its index in the model, unless it is left out.
pub struct Kept {
    pub cameras: Vec<Option<usize>>,
    pub lights: Vec<Option<usize>>,
}

/// Adds the nodes to a model that has its shapes.
pub fn add_nodes(model: &mut Model, data: &Data) -> Result<Kept, Cause> {
    let document = data.document;
    let cameras = keep_usable("camera", &document.cameras, Camera::convert, &mut model.cameras, data);
    let lights =
        keep_usable("light", &document.extensions.lights.lights, Light::convert, &mut model.lights, data);
    model.skins = each("skin", &document.skins, |_, json| skin(json, data))?;
    model.nodes = each("node", &document.nodes, |_, json| {
        let document::NodeExtensions { light, instancing, visibility } = &json.extensions;
        data.context.check_interrupt()?;
        Ok(Node {
            name: json.name.clone().unwrap_or_default(),
            transform: transform(json),
            children: json.children.clone(),
            shape: json.mesh,
            weights: json.weights.clone(),
            skin: json.skin,
            instances: instancing.as_ref().map_or(Ok(None), |json| instances(&json.attributes, data))?,
            camera: json.camera.map_or(Ok(&None), |index| item("camera", &cameras, index))?.to_owned(),
            light: light.as_ref().map_or(Ok(&None), |json| item("light", &lights, json.light))?.to_owned(),
            hidden: visibility.visible == Some(false),
        })
    })?;
    check_joints(model, data)?;
    each("node", &model.nodes, |_, node| spend_on_pose(node, model, data))?;
    Ok(Kept { cameras, lights })
}

/// Keeps those of `items` that make sense, and gives the new index of each. The rest are not worth
/// losing a picture over.
fn keep_usable<T, U>(
    kind: &str,
    items: &[T],
    convert: fn(&T) -> Result<U, Cause>,
    kept: &mut Vec<U>,
    data: &Data,
) -> Vec<Option<usize>> {
    let keep = |(index, json)| {
        let warn = |cause| data.context.warn(format_args!("{kind} {index} is left out: {cause}"));
        kept.push(convert(json).map_err(warn).ok()?);
        Some(kept.len() - 1)
    };
    items.iter().enumerate().map(keep).collect()
}

/// A matrix whose last row is taken to be that of an affine transform, as glTF requires.
fn affine(mut matrix: Matrix4<f64>) -> Affine3<f64> {
    matrix.set_row(3, &Vector4::w().transpose());
    Affine3::from_matrix_unchecked(matrix)
}

fn trs(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> Trs {
    Trs {
        translation: translation.unwrap_or_default().into(),
        rotation: Trs::rotation_of(&rotation.unwrap_or_default().into()),
        scale: scale.unwrap_or([1.0; 3]).into(),
    }
}

fn transform(node: &document::Node) -> Transform {
    // Some exporters write an identity matrix beside the parts.
    match node.matrix.as_ref().map(|columns| Matrix4::from_column_slice(&columns[..])) {
        Some(matrix) if matrix != Matrix4::identity() => Transform::Matrix(affine(matrix)),
        _ => Transform::Trs(trs(node.translation, node.rotation, node.scale)),
    }
}

fn instances(attributes: &BTreeMap<String, usize>, data: &Data) -> Result<Option<Vec<Affine3<f64>>>, Cause> {
    let Some(&any) = attributes.values().next() else { return Ok(None) };
    let count = Array::new(data, any)?.count;
    let array =
        |name: &str| attributes.get(name).map(|&index| Array::new(data, index)?.of_length(count)).transpose();
    let mut instances = data.collect(count, [])?;
    let translations: Vec<[f32; 3]> = floats::<3, _>(array("TRANSLATION")?)?;
    let rotations: Vec<[f32; 4]> = floats::<4, _>(array("ROTATION")?)?;
    let scales: Vec<[f32; 3]> = floats::<3, _>(array("SCALE")?)?;
    fn wide<const N: usize>(values: &[[f32; N]], index: usize) -> Option<[f64; N]> {
        values.get(index).map(|value| value.map(f64::from))
    }
    instances.extend(
        (0..count).map(|i| trs(wide(&translations, i), wide(&rotations, i), wide(&scales, i)).matrix()),
    );
    Ok(Some(instances))
}

fn skin(json: &json::Skin, data: &Data) -> Result<Skin, Cause> {
    let matrices = json.inverse_bind_matrices.map(|index| Array::new(data, index.value())).transpose()?;
    let matrices: Vec<Matrix4<f32>> = floats::<16, _>(matrices)?;
    let joints = json.joints.len();
    if json.inverse_bind_matrices.is_some() && matrices.len() < joints {
        return Err(Cause::invalid(format_args!(
            "it has {} bind matrices for {joints} joints",
            matrices.len()
        )));
    }
    let matrices =
        matrices.iter().map(|matrix| affine(matrix.cast())).chain(std::iter::repeat(Affine3::identity()));
    Ok(Skin { joints: data.collect(joints, json.joints.iter().map(json::Index::value).zip(matrices))? })
}

/// Finds a joint that is out of range now, so that no pose will.
fn check_joints(model: &Model, data: &Data) -> Result<(), Cause> {
    let mut by_shape = BTreeMap::new();
    each("node", &model.nodes, |_, node| {
        let (Some(shape), Some(skin)) = (node.shape, node.skin) else { return Ok(()) };
        if let Entry::Vacant(unknown) = by_shape.entry(shape) {
            let mut needed = 0;
            for set in item("mesh", &model.shapes, shape)?.parts.iter().flat_map(|part| &*part.influences) {
                data.spend::<Step>(set.len())?;
                needed = needed.max(joints_needed(set));
            }
            unknown.insert(needed);
        }
        let needed = by_shape[&shape];
        let joints = item("skin", &model.skins, skin)?.joints.len();
        if needed > joints {
            Err(MeshError::JointOutOfRange { joint: needed - 1, joints }.into())
        } else {
            Ok(())
        }
    })
    .map(drop)
}

/// Counts what a pose makes of a node, since nodes and instances multiply what they refer to.
fn spend_on_pose(node: &Node, model: &Model, data: &Data) -> Result<(), Cause> {
    /// A position, a normal and a tangent.
    type MovedVertex = [f32; 10];
    let Some(shape) = node.shape else { return Ok(()) };
    let parts = &item("mesh", &model.shapes, shape)?.parts;
    data.spend::<Object>(parts.len().saturating_mul(node.copies().max(1)))?;
    for part in parts {
        let passes = part.targets.len() + node.skin.map_or(0, |_| part.influences.len());
        if passes > 0 {
            let vertices = part.mesh.positions().len();
            data.spend::<MovedVertex>(vertices)?;
            data.spend::<Step>(vertices.saturating_mul(passes))?;
            // A mesh that has moved is clustered anew.
            data.spend::<u32>(part.mesh.indices().len())?;
        }
    }
    Ok(())
}
