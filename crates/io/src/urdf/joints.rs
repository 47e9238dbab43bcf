//! Joins the links into a tree.

use std::borrow::Cow;

use foldhash::HashMap;
use rastrum_math::nalgebra::{Unit, Vector3};
use rastrum_scene::{Joint, Mimic, Model, ModelError, Movement, Transform};

use super::origin;
use crate::Cause;
use crate::context::Context;
use crate::text::Fault;
use crate::xml::Element;

/// Puts each link below its parent, and lists the joints that move. `links` gives the node of each.
pub(super) fn connect(
    robot: Element,
    links: &HashMap<Cow<str>, usize>,
    model: &mut Model,
    context: &Context,
) -> Result<(), Fault> {
    let mut movable = Vec::new();
    for element in robot.all("joint") {
        let link = |end| {
            let name = element.required_child(end)?.required("link")?;
            links
                .get(&*name)
                .copied()
                .ok_or_else(|| element.fault(format_args!("there is no link \"{name}\"")))
        };
        let child = link("child")?;
        model.nodes[link("parent")?].children.push(child);
        model.nodes[child].transform = Transform::Matrix(origin(element)?);
        if let Some(joint) = joint(element, child)? {
            context.charge::<u8>(element.content.len())?;
            context.push(&mut model.joints, joint)?;
            movable.push(element);
        }
    }

    let link_fault =
        |node: usize, fault| Cause::invalid(format_args!("link \"{}\" {fault}", model.nodes[node].name));
    model.validate().map_err(|error| match error {
        ModelError::Cycle(node) => link_fault(node, "hangs from itself: the joints form a cycle"),
        ModelError::SharedNode(node) => link_fault(node, "is the child of two joints"),
        other => other.into(),
    })?;
    tie_mimics(&movable, &mut model.joints, context)
}

/// A joint of one degree of freedom. Those with more stay at their origins, as fixed ones do.
fn joint(element: Element, node: usize) -> Result<Option<Joint>, Fault> {
    let kind = element.required("type")?;
    let movement = match &*kind {
        "revolute" | "continuous" => Movement::Turn,
        "prismatic" => Movement::Slide,
        "fixed" | "floating" | "planar" | "spherical" | "ball" => return Ok(None),
        other => return Err(element.fault(format_args!("\"{other}\" is not a type of joint"))),
    };
    let axis = element.child("axis").map(|axis| axis.vector("xyz")).transpose()?.flatten();
    let axis = axis.and_then(|axis| Unit::try_new(Vector3::from(axis), 0.0)).unwrap_or(Vector3::x_axis());

    let mut limits = None;
    if let Some(limit) = element.child("limit").filter(|_| kind != "continuous") {
        limits = limit.vector("lower")?.zip(limit.vector("upper")?).map(|([lower], [upper])| [lower, upper]);
    }
    Ok(Some(Joint { name: element.required("name")?.into(), node, movement, axis, limits, mimic: None }))
}

/// Reads what each joint mimics, and shortens chains so that it follows a joint that is free.
fn tie_mimics(elements: &[Element], joints: &mut [Joint], context: &Context) -> Result<(), Fault> {
    let mut indices = HashMap::default();
    for (index, joint) in joints.iter().enumerate() {
        if indices.insert(joint.name.clone(), index).is_some() {
            return Err(elements[index].fault(format_args!("there are two joints named \"{}\"", joint.name)));
        }
    }
    for (joint, element) in joints.iter_mut().zip(elements) {
        let Some(mimic) = element.child("mimic") else { continue };
        let name = mimic.required("joint")?;
        let [multiplier] = mimic.vector("multiplier")?.unwrap_or([1.0]);
        let [offset] = mimic.vector("offset")?.unwrap_or([0.0]);
        joint.mimic = indices.get(&*name).map(|&leader| Mimic { leader, multiplier, offset });
        if joint.mimic.is_none() {
            context.warn(format_args!(
                "joint \"{}\" is free: no joint \"{name}\" moves for it to mimic",
                joint.name
            ));
        }
    }

    // Each round halves every chain, so only a cycle outlasts them.
    for _ in 0..=joints.len().max(1).ilog2() {
        for index in 0..joints.len() {
            let Some(own) = joints[index].mimic else { continue };
            let Some(next) = joints[own.leader].mimic else { continue };
            let multiplier = own.multiplier * next.multiplier;
            joints[index].mimic = Some(Mimic {
                leader: next.leader,
                multiplier,
                offset: own.multiplier * next.offset + own.offset,
            });
        }
    }
    let is_unresolved = |joint: &Joint| joint.mimic.is_some_and(|mimic| joints[mimic.leader].mimic.is_some());
    let Some(index) = joints.iter().position(is_unresolved) else { return Ok(()) };
    Err(elements[index].fault(format_args!("joint \"{}\" mimics joints in a cycle", joints[index].name)))
}
