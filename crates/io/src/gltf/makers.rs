//! Making a material, a light or a camera again from its JSON, with some of its numbers changed.

use std::collections::BTreeMap;

use rastrum_scene::{Blueprint, Camera, Dial, Maker};
use rastrum_shading::{ImageMap, Light, Material};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::maps::{MapKey, map_key};
use super::pointer::changed;
use super::{fixtures, material_json};
use crate::Cause;

/// What the animations of a glTF file can change.
pub trait Animated: Sized {
    /// The [`Maker::build`] of the blueprints that the glTF reader writes.
    fn build(blueprint: &Blueprint, dials: &[Dial]) -> Option<Self>;
}

/// The text of a blueprint.
#[derive(Deserialize, Serialize)]
struct Description<J> {
    json: J,
    /// Where in the JSON each dial is.
    paths: Vec<String>,
    /// The key of each of the blueprint's maps.
    map_keys: Vec<MapKey>,
}

pub(super) fn maker<T: Animated>(
    name: &str,
    json: &impl Serialize,
    paths: Vec<String>,
    maps: BTreeMap<MapKey, ImageMap>,
) -> Result<Maker<T>, Cause> {
    let (map_keys, maps) = maps.into_iter().unzip();
    let text = serde_json::to_string(&Description { json, paths, map_keys }).map_err(Cause::invalid)?;
    Ok(Maker { blueprint: Blueprint { name: name.into(), text, maps }.into(), build: T::build })
}

impl<J: Serialize + DeserializeOwned> Description<J> {
    fn turned(blueprint: &Blueprint, dials: &[Dial]) -> Option<Self> {
        let at_rest: Self = serde_json::from_str(&blueprint.text).ok()?;
        let changes =
            dials.iter().filter_map(|dial| Some((at_rest.paths.get(dial.number)?.as_str(), &dial.value[..])));
        Some(Self { json: changed(&at_rest.json, changes).ok()??, ..at_rest })
    }
}

impl Animated for Material {
    fn build(blueprint: &Blueprint, dials: &[Dial]) -> Option<Self> {
        let Description { json, map_keys, .. } =
            Description::<material_json::Material>::turned(blueprint, dials)?;
        let material = json.convert(&mut |info, space| {
            let at_rest = blueprint.maps.get(map_keys.binary_search(&map_key(info, space)).ok()?)?;
            Some(ImageMap { transform: info.transform(), ..at_rest.clone() }.into())
        });
        Some(Self { name: blueprint.name.clone(), ..material.ok()? })
    }
}

impl Animated for Light {
    fn build(blueprint: &Blueprint, dials: &[Dial]) -> Option<Self> {
        Description::<fixtures::Light>::turned(blueprint, dials)?.json.clamped().convert().ok()
    }
}

impl Animated for Camera {
    fn build(blueprint: &Blueprint, dials: &[Dial]) -> Option<Self> {
        let camera = Description::<fixtures::Camera>::turned(blueprint, dials)?.json.convert().ok()?;
        Some(Self { name: blueprint.name.clone(), ..camera })
    }
}
