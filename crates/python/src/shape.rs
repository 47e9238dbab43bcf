//! Meshes from arrays, whose vertices can be moved later.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use bytemuck::{cast_slice, pod_collect_to_vec};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rastrum::geometry::{NormalWeighting, Smoother, Topology};
use rastrum::io::{Arrays, with_moved_vertices};
use rastrum::job::{Error, Value, VertexNormals};
use rastrum::nalgebra::{Affine3, Translation3, Vector3};
use rastrum::{Mesh, Object};

use crate::jobs::{self, Length};
use crate::locked;
use crate::material::Look;
use crate::options::Plain;
use crate::pickling::{Recipe, recipe};
use crate::scene::Scene;
use crate::texture::color_space;

/// It changes with every update of any shape, so that a scene need not ask each of its own. It is never 0.
static REVISION: AtomicU64 = AtomicU64::new(1);

pub fn revision() -> u64 {
    REVISION.load(Ordering::Relaxed)
}

/// The geometry of a `rastrum.Mesh`.
#[pyclass(frozen, module = "rastrum._rastrum")]
pub struct Shape {
    pub rest: Arc<Rest>,
    pub current: Mutex<Posed>,
}

/// A mesh as it was given. Every update is a pose of it.
pub struct Rest {
    pub mesh: Arc<Mesh>,
    /// How a pose gets its normals from its faces, unless it is given some or is to be flat.
    pub smoothing: Option<NormalWeighting>,
    smoother: OnceLock<Smoother>,
}

impl Rest {
    pub fn new(mesh: Arc<Mesh>, smoothing: Option<NormalWeighting>) -> Self {
        Self { mesh, smoothing, smoother: OnceLock::new() }
    }

    fn smooth(&self, pose: Mesh) -> Result<Mesh, Error> {
        let Some(weighting) = self.smoothing else { return Ok(pose) };
        Ok(self.smoother.get_or_init(|| Smoother::new(&self.mesh, weighting)).smooth(pose)?)
    }
}

/// A mesh, and the point that its positions are measured from.
#[derive(Clone)]
pub struct Posed {
    pub mesh: Arc<Mesh>,
    pub origin: Vector3<f64>,
}

/// Says that an object of a scene shows a shape.
#[derive(Clone)]
pub struct Link {
    /// The object's index.
    pub object: usize,
    pub shape: Arc<Py<Shape>>,
    /// From the coordinates of the shape's arrays to the world.
    pub placement: Affine3<f64>,
}

impl Link {
    pub fn is_current(&self, object: &Object) -> bool {
        Arc::ptr_eq(&object.mesh, &locked(&self.shape.get().current).mesh)
    }

    /// Gives the object the shape's latest vertices.
    pub fn refresh(&self, object: &mut Object) {
        let Posed { mesh, origin } = locked(&self.shape.get().current).clone();
        object.mesh = mesh;
        object.transform = self.placement * Translation3::from(origin);
    }
}

#[pymethods]
impl Shape {
    /// Takes the bytes of arrays whose shapes Python has checked.
    fn update(
        &self,
        py: Python,
        vertices: PyBackedBytes,
        normals: Option<PyBackedBytes>,
        threads: usize,
    ) -> PyResult<()> {
        let rest = self.rest.clone();
        let makes_normals = normals.is_none() && rest.smoothing.is_some();
        let faces = if makes_normals { size_of_val(rest.mesh.indices()) } else { 0 };

        let posed = jobs::run(py, threads, Length::of_bytes(vertices.len() + faces), move |_| {
            // The data of a `bytes` starts on a multiple of 8, so it needs no copy.
            let normals = normals.as_deref().map(cast_slice);
            let (pose, origin) = with_moved_vertices(&rest.mesh, cast_slice(&vertices), normals)?;
            let mesh = if makes_normals { rest.smooth(pose)? } else { pose };
            Ok(Posed { mesh: mesh.into(), origin })
        })?;
        *locked(&self.current) = posed;
        REVISION.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        recipe(py, "Shape", self)
    }
}

/// The bytes of a mesh's arrays, whose shapes Python has checked.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Vertices {
    vertices: PyBackedBytes,
    faces: Option<PyBackedBytes>,
    lines: Option<PyBackedBytes>,
    normals: Option<PyBackedBytes>,
    radius: Option<f32>,
    /// The name of a weighting, in place of normals.
    smoothing: Option<Plain>,
    uvs: Option<PyBackedBytes>,
    colors: Option<PyBackedBytes>,
    is_srgb: bool,
    /// How many each vertex has, and their bytes.
    attributes: Option<(usize, PyBackedBytes)>,
}

/// A shape, and a scene of one object that shows it.
#[pyfunction]
pub fn mesh(py: Python, arrays: Vertices, look: Look, threads: usize) -> PyResult<(Py<Shape>, Scene)> {
    let bytes = arrays.vertices.len()
        + arrays.faces.as_ref().or(arrays.lines.as_ref()).map_or(0, |bytes| bytes.len());
    let (shape, object) = jobs::run(py, threads, Length::of_bytes(bytes), move |_| {
        let smoothing = arrays.smoothing.map(|word| VertexNormals::named("normals", &word.0));
        let smoothing = smoothing.transpose()?.flatten();
        let radius = arrays.radius;
        let indices = |topology, bytes: Option<PyBackedBytes>| Some((topology, pod_collect_to_vec(&bytes?)));
        let attributes = arrays.attributes;
        let arrays = Arrays {
            positions: pod_collect_to_vec(&arrays.vertices),
            indices: indices(Topology::Triangles, arrays.faces).or(indices(Topology::Lines, arrays.lines)),
            normals: arrays.normals.as_deref().map(pod_collect_to_vec),
            uvs: arrays.uvs.as_deref().map(pod_collect_to_vec),
            colors: arrays.colors.map(|colors| (color_space(arrays.is_srgb), pod_collect_to_vec(&colors))),
        };
        let (mut part, origin) = arrays.into_part()?;
        if let Some((channels, bytes)) = attributes {
            let values = pod_collect_to_vec(&bytes);
            part.mesh = Arc::unwrap_or_clone(part.mesh).with_attributes(channels, &values)?.into();
        }
        if let Some(radius) = radius {
            part.mesh = Arc::unwrap_or_clone(part.mesh).with_point_radius(radius)?.into();
        }
        let material = look.over(&part.material, &part.mesh)?;

        let has_own_normals = part.mesh.normals().is_some() && part.mesh.topology() == Topology::Triangles;
        let rest = Rest::new(part.mesh, smoothing.or(has_own_normals.then(NormalWeighting::default)));
        let mesh = match smoothing {
            Some(_) => rest.smooth((*rest.mesh).clone())?.into(),
            None => rest.mesh.clone(),
        };

        let mut object = Object::new(mesh.clone(), material, 1);
        object.place(origin.into(), Vector3::zeros(), 1.0);
        Ok((Shape { rest: rest.into(), current: Mutex::new(Posed { mesh, origin }) }, object))
    })?;

    let shape = Py::new(py, shape)?;
    let link = Link { object: 0, shape: shape.clone_ref(py).into(), placement: Affine3::identity() };
    let posed = rastrum::Scene { objects: vec![object], ..Default::default() };
    Ok((shape, Scene::linked(posed, vec![link])))
}
