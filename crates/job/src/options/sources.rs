//! The values that may be an image: backgrounds, environments and maps.

use std::path::PathBuf;

use rastrum_math::Rgba;
use rastrum_pipeline::{Background, Surroundings};
use rastrum_texture::{Pattern, Texture};

use super::given::Given;
use super::values::Value;

/// Where the background comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum BackgroundSource {
    /// What needs no reading.
    Ready(Background),
    /// An image.
    File(PathBuf),
}

/// Where image-based light comes from.
#[derive(Clone, Debug)]
pub enum EnvironmentSource {
    /// What needs no reading.
    Ready(Surroundings),
    /// An image.
    File(PathBuf),
    /// An image in memory.
    Image(Texture),
}

/// Where a map comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum MapSource {
    /// An image, placed by the first set of texture coordinates.
    File(PathBuf),
    /// A solid texture, and the size of its features as a share of the model's longest side.
    Solid(Pattern, f32),
}

/// Whether text is meant as the name of a file, and is no misspelt word.
fn names_a_file(text: &str) -> bool {
    text.contains(['.', '/', '\\'])
}

impl Value for BackgroundSource {
    fn from_given(given: &Given) -> Result<Self, String> {
        let is_file = |text| names_a_file(text) && <[f64; 3]>::from_given(given).is_err();
        let ready = match (given, given.text()) {
            (Given::Image(texture), _) => Background::Image(texture.clone()),
            (_, Some("transparent")) => Background::Color(Rgba::TRANSPARENT),
            (_, Some("environment")) => Background::Environment,
            (Given::Path(_) | Given::Text(_), text) if text.is_none_or(is_file) => {
                return PathBuf::from_given(given).map(Self::File);
            }
            _ => Background::Color(
                Rgba::from_given(given).map_err(|hex| hex + ", transparent, environment or an image")?,
            ),
        };
        Ok(Self::Ready(ready))
    }
}

impl Value for EnvironmentSource {
    fn from_given(given: &Given) -> Result<Self, String> {
        match (given, given.text()) {
            (Given::Image(texture), _) => Ok(Self::Image(texture.clone())),
            (_, Some("studio")) => Ok(Self::Ready(Surroundings::Studio)),
            (_, Some("none")) => Ok(Self::Ready(Surroundings::None)),
            _ => PathBuf::from_given(given).map(Self::File),
        }
    }
}

impl Value for MapSource {
    fn from_given(given: &Given) -> Result<Self, String> {
        let file = || PathBuf::from_given(given).map(Self::File);
        let Some(text) = given.text() else { return file() };

        let (name, size) = text.split_once(':').unwrap_or((text, "0.2"));
        match Pattern::from_given(&name.into()) {
            Ok(pattern) => Ok(Self::Solid(pattern, f32::from_given(&size.into())?)),
            Err(patterns) if !names_a_file(text) => Err(patterns + ", or an image file"),
            Err(_) => file(),
        }
    }
}
