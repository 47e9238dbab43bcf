//! Keywords and their values.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyList, PyString};
use rastrum::job::{Error, Flags, Given, Options};
use rastrum::{Layer, Outputs};

use crate::texture::Texture;

/// The output that is no layer.
const OBJECTS: &str = "objects";

/// A value that the package has made plain: a bool, a float, a string, a path, a texture or a short list.
pub struct Plain(pub Given);

impl FromPyObject<'_, '_> for Plain {
    type Error = PyErr;

    fn extract(value: Borrowed<PyAny>) -> PyResult<Self> {
        Ok(Self(if value.is_instance_of::<PyFloat>() {
            Given::Number(value.extract()?)
        } else if value.is_instance_of::<PyBool>() {
            Given::Bool(value.extract()?)
        } else if value.is_instance_of::<PyString>() {
            Given::Text(value.extract::<OsString>()?)
        } else if value.is_instance_of::<PyList>() {
            Given::List(value.extract::<Vec<Self>>()?.into_iter().map(|item| item.0).collect())
        } else if let Ok(image) = value.cast::<Texture>() {
            Given::Image(image.get().0.clone())
        } else {
            Given::Path(value.extract::<PathBuf>()?)
        }))
    }
}

/// The names of options, each with a value.
pub type Keywords = Vec<(String, Plain)>;

/// The name, heading, placeholder and help of each option, and whether it repeats.
#[pyfunction]
pub fn flags() -> Vec<(&'static str, &'static str, &'static str, String, bool)> {
    Options::FLAGS
        .iter()
        .map(|flag| (flag.field, flag.heading, flag.placeholder, flag.spelled_help(), flag.repeats))
        .collect()
}

pub fn options(keywords: &Keywords) -> Result<Options, Error> {
    let mut options = Options::default();
    keywords.iter().try_for_each(|(name, value)| options.give(name, &value.0))?;
    Ok(options)
}

/// A layer goes by the name of its buffer in a frame.
pub fn layer(name: &str) -> Option<Layer> {
    Layer::ALL.into_iter().find(|layer| layer.field() == name)
}

pub fn outputs(names: &[String]) -> Result<Outputs, Error> {
    let objects = names.iter().any(|name| name == OBJECTS);
    let layers: Option<Outputs> =
        names.iter().filter(|name| *name != OBJECTS).map(|name| layer(name)).collect();
    layers.filter(|_| !names.is_empty()).map(|layers| Outputs { objects, ..layers }).ok_or_else(|| {
        let expected = Layer::ALL.map(Layer::field).join(", ");
        Error::Usage(format!("outputs cannot be {names:?}: expected one or more of {expected}, {OBJECTS}"))
    })
}
