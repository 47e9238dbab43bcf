//! How a value becomes plain Python, and comes back.

use std::fmt::Display;
use std::path::PathBuf;

use bytemuck::{cast_slice, pod_collect_to_vec, try_pod_read_unaligned};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyIterator, PyTuple};
use rastrum::nalgebra::{Matrix2x3, Matrix4, Point2, Point3, Quaternion, Vector3, Vector4};

pub type Saved<'py> = PyResult<Bound<'py, PyAny>>;

pub trait State: Sized {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py>;

    fn restore(state: &Bound<PyAny>) -> PyResult<Self>;

    /// Numbers override these two, so that an array of them is one `bytes`.
    fn save_all<'py>(all: &[Self], py: Python<'py>) -> Saved<'py> {
        tuple(py, all.iter().map(|one| one.save(py)))
    }

    fn restore_all(state: &Bound<PyAny>) -> PyResult<Vec<Self>> {
        state.try_iter()?.map(|one| Self::restore(&one?)).collect()
    }
}

pub fn tuple<'py>(py: Python<'py>, items: impl IntoIterator<Item = Saved<'py>>) -> Saved<'py> {
    Ok(PyTuple::new(py, items.into_iter().collect::<PyResult<Vec<_>>>()?)?.into_any())
}

pub fn damaged(cause: impl Display) -> PyErr {
    PyValueError::new_err(format!("the pickle is damaged: {cause}"))
}

/// The items of a saved [`tuple`], to be restored one after the other.
pub struct Items<'py>(Bound<'py, PyIterator>);

impl<'py> Items<'py> {
    pub fn of(state: &Bound<'py, PyAny>) -> PyResult<Self> {
        state.try_iter().map(Self)
    }

    pub fn take<T: State>(&mut self) -> PyResult<T> {
        T::restore(&self.0.next().ok_or_else(|| damaged("a field is missing"))??)
    }
}

/// For structs. Each must name all its fields, so a new field does not compile until it is listed.
macro_rules! records {
    ($($type:ty { $($field:ident),+ $(,)? })+) => {$(
        impl State for $type {
            fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
                let Self { $($field),+ } = self;
                $crate::pickling::state::tuple(py, [$($field.save(py)),+])
            }

            fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
                let mut items = $crate::pickling::state::Items::of(state)?;
                Ok(Self { $($field: items.take()?),+ })
            }
        }
    )+};
}
pub(crate) use records;

/// The same for enums, whose variants are written as patterns.
macro_rules! choices {
    ($($type:ty { $($variant:ident $(($($item:ident),+))? $({ $($field:ident),+ })?),+ $(,)? })+) => {$(
        impl State for $type {
            fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
                match self {
                    $(Self::$variant $(($($item),+))? $({ $($field),+ })? => {
                        let name = Ok(pyo3::intern!(py, stringify!($variant)).clone().into_any());
                        $crate::pickling::state::tuple(py, [name, $($($item.save(py)),+)? $($($field.save(py)),+)?])
                    })+
                }
            }

            fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
                let mut items = $crate::pickling::state::Items::of(state)?;
                match items.take::<String>()?.as_str() {
                    $(stringify!($variant) => {
                        $($(let $item = items.take()?;)+)?
                        $($(let $field = items.take()?;)+)?
                        Ok(Self::$variant $(($($item),+))? $({ $($field),+ })?)
                    })+
                    _ => Err($crate::pickling::state::damaged("a variant is unknown")),
                }
            }
        }
    )+};
}
pub(crate) use choices;

/// For types that are saved as another: `Type as Other { to_other, from_other }`. The way back may fail.
macro_rules! conversions {
    ($($type:ty as $other:ty { $to:expr, $from:expr $(,)? })+) => {$(
        impl State for $type {
            fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
                let to: fn(&Self) -> $other = $to;
                to(self).save(py)
            }

            fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
                let from: fn($other) -> Result<Self, Box<dyn std::error::Error>> = $from;
                from(State::restore(state)?).map_err($crate::pickling::state::damaged)
            }
        }
    )+};
}
pub(crate) use conversions;

macro_rules! as_themselves {
    ($($type:ty),+) => {$(
        impl State for $type {
            fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
                self.into_bound_py_any(py)
            }

            fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
                state.extract()
            }
        }
    )+};
}
as_themselves!(bool, i32, u64, usize, f64, String, PathBuf);

macro_rules! as_bytes {
    ($($type:ty),+) => {$(
        impl State for $type {
            fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
                Self::save_all(std::slice::from_ref(self), py)
            }

            fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
                try_pod_read_unaligned(state.extract()?).map_err(damaged)
            }

            fn save_all<'py>(all: &[Self], py: Python<'py>) -> Saved<'py> {
                let bytes: &[u8] = cast_slice(all);
                // Unlike `new`, this raises `MemoryError`.
                Ok(PyBytes::new_with(py, bytes.len(), |copy| Ok(copy.copy_from_slice(bytes)))?.into_any())
            }

            fn restore_all(state: &Bound<PyAny>) -> PyResult<Vec<Self>> {
                Ok(pod_collect_to_vec(state.extract::<&[u8]>()?))
            }
        }
    )+};
}
as_bytes!(u8, u16, u32, f32, Point2<f32>, Point3<f32>, Vector3<f32>, Vector4<f32>);
as_bytes!(Point3<f64>, Vector3<f64>, Quaternion<f64>, Matrix2x3<f64>, Matrix4<f64>);

impl<T: State> State for Option<T> {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        self.as_ref().map_or_else(|| Ok(py.None().into_bound(py)), |value| value.save(py))
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        (!state.is_none()).then(|| T::restore(state)).transpose()
    }
}

impl<T: State> State for Box<T> {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        T::save(self, py)
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        T::restore(state).map(Box::new)
    }
}

impl<T: State> State for Vec<T> {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        T::save_all(self, py)
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        T::restore_all(state)
    }
}

impl<T: State, const N: usize> State for [T; N] {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        T::save_all(self, py)
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        T::restore_all(state)?.try_into().map_err(|_| damaged("an array has the wrong length"))
    }
}

macro_rules! tuples {
    ($(($($index:tt $type:ident),+))+) => {$(
        impl<$($type: State),+> State for ($($type),+) {
            fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
                tuple(py, [$(self.$index.save(py)),+])
            }

            fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
                let mut items = Items::of(state)?;
                Ok(($(items.take::<$type>()?),+))
            }
        }
    )+};
}
tuples!((0 A, 1 B) (0 A, 1 B, 2 C) (0 A, 1 B, 2 C, 3 D) (0 A, 1 B, 2 C, 3 D, 4 E));
