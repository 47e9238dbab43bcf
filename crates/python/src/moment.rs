//! What a frame keeps of its scene, so that a later frame's optical flow can lead back to it.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};
use rastrum::geometry::{BareMesh, Mesh};
use rastrum::nalgebra::Affine3;
use rastrum::{Camera, Material, Object, Previous, Scene};

/// The camera, and where each object's surface was. It keeps no textures or normals alive.
#[pyclass(frozen, from_py_object, module = "rastrum._rastrum")]
#[derive(Clone)]
pub struct Moment {
    objects: Arc<[(u32, Affine3<f64>, BareMesh)]>,
    pub camera: Camera,
}

impl Moment {
    pub fn new(scene: &Scene, camera: &Camera) -> Self {
        let kept = |object: &Object| (object.id, object.transform, BareMesh::from(&*object.mesh));
        Self { objects: scene.objects.iter().map(kept).collect(), camera: camera.clone() }
    }

    pub fn as_previous(&self) -> Previous {
        let material = Arc::new(Material::default());
        let object = |(id, transform, mesh): &(u32, _, BareMesh)| Object {
            transform: *transform,
            ..Object::new(Mesh::from(mesh), material.clone(), *id)
        };
        let scene = Scene { objects: self.objects.iter().map(object).collect(), ..Scene::default() };
        Previous { scene: scene.into(), camera: self.camera.clone() }
    }
}

#[pymethods]
impl Moment {
    /// It is pickled as None, so that a frame travels without its meshes.
    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, Bound<'py, PyTuple>) {
        (py.None().bind(py).get_type(), PyTuple::empty(py))
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> Self {
        self.clone()
    }
}
