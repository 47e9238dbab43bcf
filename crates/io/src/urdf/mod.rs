//! URDF: what the links of a robot look like, and how its joints move them.

mod files;
mod joints;
mod visuals;

use foldhash::HashMap;
use rastrum_math::Axis;
use rastrum_math::nalgebra::{Affine3, Isometry3, UnitQuaternion, Vector3, convert};
use rastrum_scene::{Model, Transform, Trs};

use crate::Cause;
use crate::allowance::Allowance;
use crate::context::Context;
use crate::instancing::Assembler;
use crate::text::Fault;
use crate::xml::{self, Element, Tree};

pub(crate) fn read(bytes: &[u8], context: &Context) -> Result<Model, Cause> {
    let text = xml::decode(bytes, context)?;
    let allowance = Allowance::new(bytes.len(), context);
    let model = Tree::parse(&text, "robot", context).and_then(|tree| model(tree.root(), &allowance));
    model.map_err(|fault| fault.located(text.as_bytes()))
}

/// The links are the first nodes, in the order of the file.
fn model(robot: Element, allowance: &Allowance) -> Result<Model, Fault> {
    refuse_macros(robot)?;
    let mut assembler = Assembler::new(Model { up: Axis::Z, unit: Some(1.0), ..Model::default() }, allowance);
    let mut links = HashMap::default();
    for link in robot.all("link") {
        let name = link.required("name")?;
        if links.insert(name.clone(), assembler.add_node(&name, Transform::default(), None)?).is_some() {
            return Err(link.fault(format_args!("there are two links named \"{name}\"")));
        }
    }

    joints::connect(robot, &links, &mut assembler.model, allowance.context)?;
    visuals::show(robot, &mut assembler)?;
    Ok(assembler.model)
}

/// A file that still calls macros would give only a part of its robot.
fn refuse_macros(robot: Element) -> Result<(), Fault> {
    let is_call = |element: &Element| {
        element.content.starts_with("xacro:") && !matches!(element.name, "property" | "arg" | "macro")
    };
    // `$(find package)` is left out, since it is understood in the names of files.
    let has_substitution = |element: &Element| {
        ["${", "$(arg ", "$(env ", "$(optenv ", "$(eval "].iter().any(|start| element.content.contains(start))
    };
    let parts = robot.children().filter(|child| matches!(child.name, "link" | "joint"));
    let mut in_parts = parts.flat_map(Element::descendants);

    let found =
        robot.children().find(is_call).or_else(|| in_parts.find(|one| is_call(one) || has_substitution(one)));
    let advice = "this is a xacro template; expand it first, as in: xacro robot.xacro -o robot.urdf";
    found.map_or(Ok(()), |element| Err(element.fault(advice)))
}

/// The place that an element's `<origin>` gives it.
fn origin(element: Element) -> Result<Affine3<f64>, Fault> {
    let Some(origin) = element.child("origin") else { return Ok(Affine3::identity()) };
    let offset = Vector3::from(origin.vector("xyz")?.unwrap_or_default());
    let rotation = match (origin.vector("rpy")?, origin.vector::<4>("quat_xyzw")?) {
        (Some([roll, pitch, yaw]), _) => UnitQuaternion::from_euler_angles(roll, pitch, yaw),
        (None, quaternion) => Trs::rotation_of(&quaternion.unwrap_or_default().into()),
    };
    Ok(convert(Isometry3::from_parts(offset.into(), rotation)))
}
