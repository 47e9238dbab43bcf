//! The state of scenes, and of the models that they are poses of.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use rastrum::io::{Animated, Format, Loaded, Sources};
use rastrum::job::Bytes;
use rastrum::math::{Calibration, Distortion};
use rastrum::nalgebra::{Affine3, Isometry3, Matrix4, Quaternion, UnitQuaternion, Vector3};
use rastrum::scene::{
    Adjustable, Animation, Appearance, Blueprint, Choice, Easing, Joint, Maker, Mimic, Model, Movement, Node,
    Part, Pose, Property, Shape, Skin, Stage, Track, Transform, Trs,
};
use rastrum::{Axis, Camera, Lens, Object};

use super::state::{Items, Saved, State, choices, conversions, records, tuple};
use crate::scene::{File, Scene};
use crate::shape::{self, Link};

records! {
    rastrum::Scene { objects, lights, cameras, up }
    Object { mesh, appearance, transform, id, casts_shadows }
    Camera { name, pose, lens, near, far, aspect }
    Calibration { focal, principal, skew, distortion }
    Pose { scene, animation, time, variant, joints }
    Model {
        nodes, scenes, default_scene, shapes, materials, variants, cameras, lights, skins, animations,
        adjustables, joints, up, unit,
    }
    Joint { name, node, movement, axis, limits, mimic }
    Mimic { leader, multiplier, offset }
    Node { name, transform, children, shape, weights, skin, instances, camera, light, hidden }
    Trs { translation, rotation, scale }
    Stage { name, roots }
    Shape { parts, weights }
    Part { mesh, material, variants, targets, influences }
    Skin { joints }
    Animation { name, tracks }
    Blueprint { name, text, maps }
    File { loaded, pose, max_memory }
}

choices! {
    Axis { X, Y, Z, NegativeX, NegativeY, NegativeZ }
    Lens { Perspective { fov }, Orthographic { height }, Intrinsics { focal, principal }, Calibrated(calibration), Panorama }
    Distortion { None, OpenCv(coefficients), Fisheye(coefficients) }
    Movement { Turn, Slide }
    Choice { Index(index), Name(name) }
    Transform { Trs(parts), Matrix(matrix) }
    Property { Translation, Rotation, Scale, Weights, Weight(index), Visible, Dial(number) }
    Adjustable { Material(index, maker), Light(index, maker, dimming), Camera(index, maker) }
    Easing { Step, Linear, CubicSpline }
}

conversions! {
    Format as String {
        |format| format.extensions()[0].into(),
        |extension| Ok(Format::from_extension(&extension).ok_or("a format is unknown")?),
    }
    Bytes as u64 { |bytes| bytes.0, |bytes| Ok(Bytes(bytes)) }
    Affine3<f64> as Matrix4<f64> { |affine| *affine.matrix(), |matrix| Ok(Affine3::from_matrix_unchecked(matrix)) }
    UnitQuaternion<f64> as Quaternion<f64> { |unit| **unit, |parts| Ok(UnitQuaternion::new_unchecked(parts)) }
    Isometry3<f64> as (Vector3<f64>, UnitQuaternion<f64>) {
        |pose| (pose.translation.vector, pose.rotation),
        |(position, rotation)| Ok(Isometry3::from_parts(position.into(), rotation)),
    }
    Track as (usize, Property, Easing, [Arc<[f32]>; 2]) {
        |track| (track.target, track.property(), track.easing(), track.keys().map(Arc::clone)),
        |(target, property, easing, [times, values])| Ok(Track::new(target, property, easing, times, values)?),
    }
}

impl State for Appearance {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        self.material().ok_or_else(|| PyTypeError::new_err("a shader cannot be pickled"))?.save(py)
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        State::restore(state).map(Self::Material)
    }
}

/// Its code is the glTF reader's, since no other format has dials.
impl<T: Animated> State for Maker<T> {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        self.blueprint.save(py)
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        Ok(Self { blueprint: State::restore(state)?, build: T::build })
    }
}

impl State for Loaded {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        // Only a batch of files asks for the sources.
        let Self { model, format, warnings, files_read, memory, sources: _ } = self;
        tuple(py, [model.save(py), format.save(py), warnings.save(py), files_read.save(py), memory.save(py)])
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        let (model, format, warnings, files_read, memory): (_, _, _, Vec<PathBuf>, _) =
            State::restore(state)?;
        Ok(Self { model, format, warnings, files_read, memory, sources: Sources::default() })
    }
}

/// A shape changes, so it goes as the Python object that it is. A deep copy then gets one of its own.
impl State for Link {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        let Self { object, shape, placement } = self;
        tuple(py, [object.save(py), placement.save(py), Ok(shape.bind(py).clone().into_any())])
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        let (object, placement) = State::restore(state)?;
        let shape = state.get_item(2)?.cast_into::<shape::Shape>()?.unbind().into();
        Ok(Self { object, shape, placement })
    }
}

impl State for Scene {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        let Self { posed, file, up, links, revision: _ } = self;
        tuple(py, [posed.save(py), file.save(py), up.save(py), Link::save_all(links, py)])
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        let mut items = Items::of(state)?;
        Ok(Self {
            posed: items.take()?,
            file: items.take()?,
            up: items.take()?,
            links: items.take::<Vec<_>>()?.into(),
            revision: 0,
        })
    }
}
