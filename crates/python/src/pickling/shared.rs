//! Keeping shared what is shared.
//!
//! `pickle` writes a Python object once, however often it meets it. So each mesh, material and texture
//! is given one Python object for as long as a pickler holds on to that.

use std::any::{Any, type_name};
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

use super::state::{Saved, State, damaged};

/// A `WeakValueDictionary` of the stand-ins, by the type and the address of their values.
static STAND_INS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

type Saver = Box<dyn for<'py> Fn(Python<'py>) -> Saved<'py> + Send + Sync>;

/// Stands in for a value that never changes.
#[pyclass(frozen, weakref, module = "rastrum._rastrum")]
pub struct Shared {
    state: Saver,
    /// After unpickling, the first to ask for the value restores it, since only they know its type.
    value: OnceLock<Box<dyn Any + Send + Sync>>,
}

#[pymethods]
impl Shared {
    #[new]
    fn new(state: Py<PyAny>) -> Self {
        Self { state: Box::new(move |py| Ok(state.bind(py).clone())), value: OnceLock::new() }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Bound<'py, PyAny>,))> {
        Ok((py.get_type::<Self>(), ((self.state)(py)?,)))
    }

    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: &Bound<PyAny>) -> Bound<'py, Self> {
        this
    }
}

/// The stand-in of a value whose clones share the memory at `address`.
pub fn share<'py, T: Clone + Send + Sync + 'static>(
    py: Python<'py>,
    value: &T,
    address: usize,
    save: for<'a> fn(&T, Python<'a>) -> Saved<'a>,
) -> Saved<'py> {
    let new_table = || py.import("weakref")?.call_method0("WeakValueDictionary").map(Bound::unbind);
    let table = STAND_INS.get_or_try_init(py, new_table)?.bind(py);

    let held = value.clone();
    let stand_in = Shared {
        state: Box::new(move |py| save(&held, py)),
        value: OnceLock::from(Box::new(value.clone()) as Box<dyn Any + Send + Sync>),
    };
    table.call_method1("setdefault", ((type_name::<T>(), address), stand_in))
}

/// The value that a stand-in stands for.
pub fn resolve<T: Clone + Send + Sync + 'static>(
    stand_in: &Bound<PyAny>,
    restore: impl FnOnce(&Bound<PyAny>) -> PyResult<T>,
) -> PyResult<T> {
    let Shared { state, value } = stand_in.cast::<Shared>()?.get();
    if value.get().is_none() {
        _ = value.set(Box::new(restore(&state(stand_in.py())?)?));
    }
    value
        .get()
        .and_then(|value| value.downcast_ref())
        .cloned()
        .ok_or_else(|| damaged("a value has two types"))
}

impl<T: State + Send + Sync + 'static> State for Arc<T> {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        share(py, self, Arc::as_ptr(self).addr(), |value, py| T::save(value, py))
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        resolve(state, |state| T::restore(state).map(Arc::new))
    }
}

impl<T: State + Send + Sync + 'static> State for Arc<[T]> {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        share(py, self, Arc::as_ptr(self).addr(), |values, py| T::save_all(values, py))
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        resolve(state, |state| T::restore_all(state).map(Arc::from))
    }
}
