//! The tree of a `<visual_scene>`.

use std::borrow::Cow;

use rastrum_math::nalgebra::{Isometry3, Matrix4, Point3, Rotation3, Unit, Vector3};
use rastrum_scene::Transform;

use super::library::Library;
use crate::instancing::{Assembler, Lineage, affine};
use crate::text::Fault;
use crate::xml::Element;

/// What a walk of the scene has found, each with the index of its node in the model.
#[derive(Default)]
pub(super) struct Found<'a> {
    /// Each `<instance_geometry>` and `<instance_controller>`.
    pub instances: Vec<(usize, Element<'a>)>,
    /// The `<node>` that each came from, in depth-first order.
    pub nodes: Vec<Element<'a>>,
}

pub(super) fn name_of(element: Element<'_>) -> Cow<'_, str> {
    element.attribute("name").or(element.attribute("id")).unwrap_or_default()
}

/// Adds a node for each `<node>` of a scene, and for each that those instance.
pub(super) fn walk<'a>(
    scene: Element<'a>,
    library: &Library<'a>,
    assembler: &mut Assembler,
) -> Result<Found<'a>, Fault> {
    let mut found = Found::default();
    let mut lineage = Lineage::default();
    let mut pending = vec![(scene, None, 0)];
    while let Some((element, parent, depth)) = pending.pop() {
        if !lineage.enter(element.offset, depth) {
            return Err(
                element.fault(format_args!("node \"{}\" holds an instance of itself", name_of(element)))
            );
        }
        let mut node = parent;
        if element.name == "node" {
            node = Some(assembler.add_node(&name_of(element), transform(element)?, parent)?);
            found.nodes.push(element);
        }

        let first_child = pending.len();
        for child in element.children() {
            match (child.name, node) {
                ("node", _) => library.context.push(&mut pending, (child, node, depth + 1))?,
                ("instance_node", _) => {
                    let url = child.required("url")?;
                    match library.follow("node", &url)?.or(library.follow("visual_scene", &url)?) {
                        Some(target) => library.context.push(&mut pending, (target, node, depth + 1))?,
                        None => library.miss("node", &url),
                    }
                }
                ("instance_geometry" | "instance_controller", Some(node)) => {
                    library.context.push(&mut found.instances, (node, child))?;
                }
                _ => {}
            }
        }
        pending[first_child..].reverse();
    }
    Ok(found)
}

/// The product of a node's transforms, of which the last applies first.
fn transform(node: Element) -> Result<Transform, Fault> {
    let mut product = Matrix4::identity();
    for step in node.children() {
        let text = step.text();
        product *= match step.name {
            "matrix" => Matrix4::from_row_slice(&step.array::<16>(text)?),
            "translate" => Matrix4::new_translation(&step.array::<3>(text)?.into()),
            "scale" => Matrix4::new_nonuniform_scaling(&step.array::<3>(text)?.into()),
            "rotate" => rotation(step.array(text)?),
            "lookat" => look_at(step.array(text)?),
            "skew" => skew(step.array(text)?),
            _ => continue,
        };
    }
    Ok(Transform::Matrix(affine(product)))
}

fn rotation([x, y, z, degrees]: [f64; 4]) -> Matrix4<f64> {
    let axis = Unit::try_new(Vector3::new(x, y, z), 0.0);
    axis.map_or(Rotation3::identity(), |axis| Rotation3::from_axis_angle(&axis, degrees.to_radians())).into()
}

/// Stands at the first point, with −z towards the second and +y towards the third, which is a direction.
fn look_at(numbers: [f64; 9]) -> Matrix4<f64> {
    let [eye, target, up] = [0, 3, 6].map(|start| Point3::from_slice(&numbers[start..start + 3]));
    Isometry3::look_at_rh(&eye, &target, &up.coords).inverse().into()
}

/// RenderMan's shear: points shift along the second vector, so far that the first turns by the angle.
fn skew(numbers: [f64; 7]) -> Matrix4<f64> {
    let [turned, along] = [1, 4].map(|start| Vector3::from_row_slice(&numbers[start..start + 3]).normalize());
    let across = (turned - along * turned.dot(&along)).normalize();
    let before = libm::atan2(turned.dot(&along), turned.dot(&across));
    let slope = libm::tan(before + numbers[0].to_radians()) - libm::tan(before);

    let shear = Matrix4::identity() + (along * slope).push(0.0) * across.push(0.0).transpose();
    if shear.iter().all(|value| value.is_finite()) { shear } else { Matrix4::identity() }
}
