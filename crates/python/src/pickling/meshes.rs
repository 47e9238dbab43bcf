//! The state of meshes, and of what moves their vertices.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use rastrum::Mesh;
use rastrum::geometry::{Influence, MeshError, MorphTarget, NormalWeighting, Topology};
use rastrum::math::TangentBasis;

use super::state::{Items, Saved, State, choices, conversions, damaged, records, tuple};
use crate::locked;
use crate::shape::{Posed, Rest, Shape};

records! {
    TangentBasis { uv_set, right, is_mirrored }
    MorphTarget { positions, normals, tangents }
    Posed { mesh, origin }
}

choices! {
    Topology { Points, Lines, Triangles }
    NormalWeighting { Average, Area, Angle }
}

conversions! {
    Shape as (Arc<Mesh>, Option<NormalWeighting>, Posed) {
        |Shape { rest, current }| (rest.mesh.clone(), rest.smoothing, locked(current).clone()),
        |(mesh, smoothing, posed)| Ok(Shape { rest: Rest::new(mesh, smoothing).into(), current: Mutex::new(posed) }),
    }
}

impl State for Mesh {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        fn optional<'py, T: State>(values: Option<&[T]>, py: Python<'py>) -> Saved<'py> {
            values.map_or_else(|| None::<T>.save(py), |values| T::save_all(values, py))
        }
        let fields = [
            self.topology().save(py),
            State::save_all(self.positions(), py),
            State::save_all(self.indices(), py),
            self.tangent_basis().save(py),
            optional(self.tangents(), py),
            optional(self.normals(), py),
            optional(self.colors(), py),
            self.point_radius().save(py),
            self.numbered_before().save(py),
            optional(self.primitive_numbers(), py),
        ];
        let uvs = [0, 1].map(|set| optional(self.uvs(set), py));
        let attributes = (self.attribute_channels(), self.attribute_values()).save(py);
        tuple(py, fields.into_iter().chain(uvs).chain([attributes, self.origin().save(py)]))
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        fn with<T>(
            mesh: Mesh,
            values: Option<T>,
            add: impl FnOnce(Mesh, T) -> Result<Mesh, MeshError>,
        ) -> PyResult<Mesh> {
            let Some(values) = values else { return Ok(mesh) };
            add(mesh, values).map_err(damaged)
        }
        let mut items = Items::of(state)?;
        let mut mesh = Mesh::new(items.take()?, items.take()?, items.take()?).map_err(damaged)?;

        let basis: Option<TangentBasis> = items.take()?;
        mesh = with(mesh, items.take()?, |mesh, tangents| match basis {
            Some(basis) => mesh.with_tangents_of(basis, tangents),
            None => mesh.with_tangents(tangents),
        })?;
        mesh = with(mesh, items.take()?, Mesh::with_normals)?;
        mesh = with(mesh, items.take()?, Mesh::with_colors)?;
        mesh = with(mesh, items.take()?, Mesh::with_point_radius)?;
        let before = items.take()?;
        mesh = with(mesh, items.take()?, |mesh, numbers| mesh.with_primitive_numbers(numbers, before))?;
        for set in 0..2 {
            mesh = with(mesh, items.take()?, |mesh, uvs| mesh.with_uvs(set, uvs))?;
        }
        let (channels, values): (usize, Vec<f32>) = items.take()?;
        mesh = with(mesh, (channels > 0).then_some(values), |mesh, values| {
            mesh.with_attributes(channels, &values)
        })?;
        Ok(mesh.with_origin(items.take()?))
    }
}

/// A skin has one for each vertex, so they go as two arrays.
impl State for Influence {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        (self.joints, self.weights).save(py)
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        State::restore(state).map(|(joints, weights)| Self { joints, weights })
    }

    fn save_all<'py>(all: &[Self], py: Python<'py>) -> Saved<'py> {
        let joints: Vec<_> = all.iter().flat_map(|influence| influence.joints).collect();
        let weights: Vec<_> = all.iter().flat_map(|influence| influence.weights).collect();
        (joints, weights).save(py)
    }

    fn restore_all(state: &Bound<PyAny>) -> PyResult<Vec<Self>> {
        let (joints, weights): (Vec<u16>, Vec<f32>) = State::restore(state)?;
        let pairs = joints.as_chunks().0.iter().zip(weights.as_chunks().0);
        Ok(pairs.map(|(&joints, &weights)| Self { joints, weights }).collect())
    }
}
