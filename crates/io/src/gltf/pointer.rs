//! The pointers of `KHR_animation_pointer`, and changing the numbers that they lead to.

use rastrum_scene::Property;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Cause;

/// A material, a light or a camera, by its index in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Material(usize),
    Light(usize),
    Camera(usize),
}

/// What a pointer leads to.
pub enum Pointee<'a> {
    Node(usize, Property),
    /// Its weights, or one of them.
    Mesh(usize, Property),
    /// With the rest of the pointer, which leads on from the owner's JSON.
    Within(Owner, &'a str),
}

impl<'a> Pointee<'a> {
    /// None, if it is nothing that is drawn.
    pub fn of(pointer: &'a str) -> Option<Self> {
        let in_list = |list: &str| {
            let rest = pointer.strip_prefix(list)?;
            let (index, path) = rest.split_at(rest.find('/')?);
            Some((index.parse().ok()?, path))
        };
        let within = |list, owner: fn(usize) -> Owner| {
            in_list(list).map(|(index, path)| Self::Within(owner(index), path))
        };

        if let Some((node, path)) = in_list("/nodes/") {
            return Some(Self::Node(node, node_property(path)?));
        }
        if let Some((mesh, path)) = in_list("/meshes/") {
            return Some(Self::Mesh(mesh, weights(path)?));
        }
        within("/materials/", Owner::Material)
            .or_else(|| within("/cameras/", Owner::Camera))
            .or_else(|| within("/extensions/KHR_lights_punctual/lights/", Owner::Light))
    }
}

fn weights(path: &str) -> Option<Property> {
    match path {
        "/weights" => Some(Property::Weights),
        _ => Some(Property::Weight(path.strip_prefix("/weights/")?.parse().ok()?)),
    }
}

fn node_property(path: &str) -> Option<Property> {
    Some(match path {
        "/translation" => Property::Translation,
        "/rotation" => Property::Rotation,
        "/scale" => Property::Scale,
        "/extensions/KHR_node_visibility/visible" => Property::Visible,
        _ => weights(path)?,
    })
}

/// A copy of some JSON with numbers put where their paths lead, or none if one leads nowhere.
///
/// It is written out and read back, so the types' own fields say what can be animated.
pub fn changed<'a, T: Serialize + DeserializeOwned>(
    json: &T,
    changes: impl IntoIterator<Item = (&'a str, &'a [f64])>,
) -> Result<Option<T>, Cause> {
    let mut tree = serde_json::to_value(json).map_err(Cause::invalid)?;
    for (path, numbers) in changes {
        let Some(place) = tree.pointer_mut(path).filter(|place| !place.is_object()) else { return Ok(None) };
        *place = match numbers {
            [number] => Value::from(*number),
            _ => Value::from(numbers),
        };
    }
    T::deserialize(tree).map(Some).map_err(Cause::invalid)
}
