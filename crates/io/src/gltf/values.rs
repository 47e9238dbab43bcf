//! Values in the JSON that need a second look.

use gltf::json::Value;
use gltf::json::validation::{Checked, USize64};
use serde::de::DeserializeOwned;

use crate::Cause;

/// The most bytes that are kept of a name that many objects or messages may each get a copy of.
const LONGEST_NAME: usize = 256;

/// One of the extensions that the `gltf` crate leaves as JSON.
pub fn extension<T: DeserializeOwned>(
    extensions: Option<&serde_json::Map<String, Value>>,
    name: &str,
) -> Result<Option<T>, Cause> {
    let value = extensions.and_then(|extensions| extensions.get(name));
    value.map(T::deserialize).transpose().map_err(|error| Cause::invalid(error).within(name))
}

/// The value of an enumeration, if glTF defines it.
pub fn defined<T: Copy>(value: Checked<T>, name: &str) -> Result<T, Cause> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(Cause::invalid(format_args!("its {name} is not one that glTF defines"))),
    }
}

/// A size from the file. One that does not fit becomes one that every check refuses.
pub fn size(value: USize64) -> usize {
    usize::try_from(value.0).unwrap_or(usize::MAX)
}

/// The name of a camera, a material or an image.
pub fn short_name(name: Option<&str>) -> String {
    let name = name.unwrap_or_default();
    name[..name.floor_char_boundary(LONGEST_NAME)].into()
}

pub fn unsupported_version(version: impl std::fmt::Display) -> Cause {
    Cause::Unsupported(format!("it needs glTF version {version}, and only 2.0 is supported"))
}
