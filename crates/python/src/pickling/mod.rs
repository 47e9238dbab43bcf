//! Native objects as tuples, bytes and numbers, which `pickle` and `copy.deepcopy` can take.

mod looks;
mod meshes;
mod scenes;
mod shared;
mod state;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub use self::shared::Shared;
use self::state::State;
use crate::scene::Scene;
use crate::shape::Shape;
use crate::texture::Texture;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What `__reduce__` returns: the function [`restore`], and its arguments.
pub type Recipe<'py> = (Bound<'py, PyAny>, (&'static str, &'static str, Bound<'py, PyAny>));

pub fn recipe<'py>(py: Python<'py>, class: &'static str, value: &impl State) -> PyResult<Recipe<'py>> {
    Ok((py.import("rastrum._rastrum")?.getattr("restore")?, (VERSION, class, value.save(py)?)))
}

#[pyfunction]
pub fn restore(version: &str, class_name: &str, state: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
    let py = state.py();
    match (version, class_name) {
        (VERSION, "Scene") => Scene::restore(state)?.into_py_any(py),
        (VERSION, "Shape") => Shape::restore(state)?.into_py_any(py),
        (VERSION, "Texture") => Texture(State::restore(state)?).into_py_any(py),
        _ => Err(PyValueError::new_err(format!(
            "Rastrum {VERSION} cannot read a pickle of Rastrum {version:?}"
        ))),
    }
}
