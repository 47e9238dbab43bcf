//! Nodes, and the skins, instances, cameras and lights that they carry.

use std::collections::btree_map::{BTreeMap, Entry};
use std::f64::consts::{FRAC_PI_4, PI};

use gltf::json;
use gltf::json::extensions::scene::khr_lights_punctual as punctual;
use rastrum_geometry::{MeshError, joints_needed};
use rastrum_math::Rgb;
use rastrum_math::nalgebra::{Affine3, Isometry3, Matrix4, Point3, Vector3, Vector4};
use rastrum_scene::{Camera, Lens, Model, Node, Object, Skin, Transform, Trs};
use rastrum_shading::Light;

use super::accessor::{Array, floats};
use super::data::{Data, Step};
use super::document;
use super::lists::{each, item};
use super::values::{defined, short_name};
use crate::Cause;

/// Adds the nodes to a model that has its shapes.
pub fn add_nodes(model: &mut Model, data: &Data) -> Result<(), Cause> {
    let document = data.document;
    let (cameras, lights);
    (model.cameras, cameras) = usable("camera", &document.cameras, camera, data);
    (model.lights, lights) = usable("light", &document.extensions.lights.lights, light, data);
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
    each("node", &model.nodes, |_, node| spend_on_pose(node, model, data)).map(drop)
}

/// Those of `items` that make sense, and the new index of each. The rest are not worth losing a picture over.
fn usable<T, U>(
    kind: &str,
    items: &[T],
    convert: fn(&T) -> Result<U, Cause>,
    data: &Data,
) -> (Vec<U>, Vec<Option<usize>>) {
    let mut kept = Vec::new();
    let keep = |(index, json)| {
        let warn = |cause| data.context.warn(format_args!("{kind} {index} is left out: {cause}"));
        kept.push(convert(json).map_err(warn).ok()?);
        Some(kept.len() - 1)
    };
    let indices = items.iter().enumerate().map(keep).collect();
    (kept, indices)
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

fn camera(json: &json::Camera) -> Result<Camera, Cause> {
    let (lens, near, far) = match (defined(json.type_, "type")?, &json.perspective, &json.orthographic) {
        (json::camera::Type::Perspective, Some(view), _) if view.yfov > 0.0 && f64::from(view.yfov) < PI => (
            Lens::Perspective { fov: view.yfov.into() },
            Some(view.znear).filter(|&near| near > 0.0),
            view.zfar,
        ),
        (json::camera::Type::Orthographic, _, Some(view)) if view.ymag.is_normal() => (
            Lens::Orthographic { height: 2.0 * f64::from(view.ymag.abs()) },
            Some(view.znear),
            Some(view.zfar),
        ),
        _ => return Err(Cause::invalid("it has no valid field of view")),
    };
    let far = far.filter(|&far| far > near.unwrap_or(0.0) && far.is_finite());
    let name = short_name(json.name.as_deref());
    let aspect = match lens {
        Lens::Orthographic { .. } => json.orthographic.as_ref().map(|view| (view.xmag / view.ymag).abs()),
        _ => json.perspective.as_ref().and_then(|view| view.aspect_ratio),
    };
    let [near, far, aspect] = [near, far, aspect].map(|value| value.map(f64::from));
    Ok(Camera { name, pose: Isometry3::identity(), lens, near, far, aspect })
}

/// A light at the origin that shines along −Z.
fn light(json: &punctual::Light) -> Result<Light, Cause> {
    let intensity = Rgb::from(json.color.map(|value| value * json.intensity));
    let light = match defined(json.type_, "type")? {
        punctual::Type::Directional => return Ok(Light::directional(Vector3::z(), intensity)?),
        punctual::Type::Point => Light::point(Point3::origin(), intensity)?,
        punctual::Type::Spot => {
            let cone =
                json.spot.as_ref().map(|spot| [spot.inner_cone_angle, spot.outer_cone_angle].map(f64::from));
            Light::spot(Point3::origin(), -Vector3::z(), cone.unwrap_or([0.0, FRAC_PI_4]), intensity)?
        }
    };
    Ok(json.range.filter(|&range| range > 0.0).map_or(Ok(light), |range| light.with_range(range.into()))?)
}
