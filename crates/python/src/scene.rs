//! Scenes from files, from arrays and from other scenes.

use std::path::PathBuf;
use std::sync::Arc;

use bytemuck::pod_collect_to_vec;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rastrum::geometry::Topology;
use rastrum::io::{Arrays, Loaded};
use rastrum::job::{Bytes, Error, Info, Options, Plan, Subject};
use rastrum::nalgebra::{Affine3, Matrix4, Vector3};
use rastrum::{Object, Outputs};

use crate::error::exception;
use crate::jobs::{self, Length};
use crate::material::{Look, color_space};
use crate::memory::require_memory;
use crate::options::{Keywords, options};

/// A scene with no more objects and primitives than these is prepared well within a second.
const SMALL_OBJECTS: usize = 10_000;
const SMALL_PRIMITIVES: usize = 250_000;

/// Whether a scene is small enough for work in proportion to it to be [`Length::Short`].
pub fn is_small(scene: &rastrum::Scene) -> bool {
    let primitives = || scene.objects.iter().map(|object| object.mesh.primitive_count()).sum::<usize>();
    scene.objects.len() <= SMALL_OBJECTS && primitives() <= SMALL_PRIMITIVES
}

/// Objects that never change. Python edits a scene by composing a new one that shares their meshes.
#[pyclass(frozen, from_py_object, module = "rastrum._rastrum")]
#[derive(Clone)]
pub struct Scene {
    posed: Arc<rastrum::Scene>,
    /// The file that it shows, and the options that posed it.
    file: Option<Arc<(Loaded, Options)>>,
}

impl From<rastrum::Scene> for Scene {
    fn from(posed: rastrum::Scene) -> Self {
        Self { posed: Arc::new(posed), file: None }
    }
}

impl Scene {
    /// Whether the options call for another pose than the one at hand. If so, they take what they leave
    /// open from those that it was loaded with.
    pub fn needs_posing(&self, options: &mut Options) -> Result<bool, Error> {
        const NO_FILE: &str = "scene, variant, animation, time and frames need a file's scene that has not \
                               been changed; `load` takes the first four too";
        let is_asked = options.model_pose() != Default::default() || options.frames.is_some();
        let first = match self.file.as_deref() {
            // A file of cameras may give each of them a time.
            Some((_, first)) if is_asked || options.cameras.is_some() => first,
            None if is_asked => return Err(Error::Usage(NO_FILE.into())),
            _ => return Ok(false),
        };
        options.scene = options.scene.take().or_else(|| first.scene.clone());
        options.variant = options.variant.take().or_else(|| first.variant.clone());
        options.animation = options.animation.take().or_else(|| first.animation.clone());
        options.time = options.time.or(first.time);
        Ok(true)
    }

    /// Leaves frames what the file has left of the memory limit, which is the load's unless they have one.
    pub fn share_memory(&self, options: &mut Options) {
        let Some((loaded, first)) = self.file.as_deref() else { return };
        options.max_memory = options.max_memory.or(first.max_memory);
        options.max_memory = Some(Bytes(options.load_options().limits.memory.saturating_sub(loaded.memory)));
    }

    /// The objects as they stand.
    pub fn posed(&self) -> &rastrum::Scene {
        &self.posed
    }

    /// The file's model, for posing anew, or else the objects as they stand.
    pub fn subject(&self, needs_posing: bool) -> Subject<'_> {
        match &self.file {
            Some(file) if needs_posing => Subject::Model(&file.0.model),
            _ => Subject::Scene(&self.posed),
        }
    }
}

#[pymethods]
impl Scene {
    /// The ID, name and objects of each of a file's nodes that draws something.
    fn nodes(&self) -> Vec<(u32, String, Self)> {
        let node = |objects: &[Object]| {
            let id = objects[0].id;
            let own = self.file.as_ref().and_then(|file| file.0.model.nodes.get(id.checked_sub(1)? as usize));
            let scene = rastrum::Scene { objects: objects.to_vec(), ..Default::default() };
            (id, own.map(|node| node.name.clone()).unwrap_or_default(), scene.into())
        };
        self.posed.objects.chunk_by(|one, next| one.id == next.id).map(node).collect()
    }

    /// Its lights, cameras and up axis without its objects, so that those can be freed.
    fn emptied(&self) -> Self {
        rastrum::Scene { objects: Vec::new(), ..(*self.posed).clone() }.into()
    }

    /// A scene of one mesh, with the numbers that its faces have in a larger one.
    fn numbered(&self, py: Python, numbers: &[u8]) -> PyResult<Self> {
        let mut scene = (*self.posed).clone();
        for object in &mut scene.objects {
            let mesh = (*object.mesh).clone().with_primitive_numbers(pod_collect_to_vec(numbers));
            object.mesh = mesh.map_err(|error| exception(py, error.into()))?.into();
        }
        Ok(scene.into())
    }

    /// What the reader left out or guessed.
    fn warnings(&self) -> Vec<String> {
        self.file.iter().flat_map(|file| &file.0.warnings).cloned().collect()
    }

    /// The facts about its file as JSON, if it shows one.
    fn info(&self, py: Python, threads: usize) -> PyResult<Option<String>> {
        let Some(file) = self.file.clone() else { return Ok(None) };
        let info = jobs::run(py, threads, Length::Long, move |_| Info::new(&file.0, &file.1.model_pose()))?;
        Ok(Some(serde_json::json!(info).to_string()))
    }

    /// The lowest and the highest corner, unless nothing is drawn.
    fn bounds(&self, py: Python, threads: usize) -> PyResult<Option<[[f64; 3]; 2]>> {
        let posed = self.posed.clone();
        let length = if is_small(&posed) { Length::Short } else { Length::Long };
        let bounds = jobs::run(py, threads, length, move |_| Ok(posed.bounds()))?;
        Ok((!bounds.is_empty()).then(|| [bounds.min.into(), bounds.max.into()]))
    }
}

/// Reads the file at `path` or, if there are `bytes`, those under that name.
#[pyfunction]
pub fn load(
    py: Python,
    path: PathBuf,
    bytes: Option<PyBackedBytes>,
    keywords: Keywords,
    threads: usize,
) -> PyResult<Scene> {
    jobs::run(py, threads, Length::Long, move |interrupt| {
        let options = options(&keywords)?;
        let plan = Plan::new(&options, Outputs::COLOR)?.with_interrupt(interrupt.clone());
        let loaded = match bytes {
            Some(bytes) => plan.load_bytes(&bytes, &path.to_string_lossy()),
            None => plan.load(&path),
        }?;
        let posed = Arc::new(loaded.model.pose(&options.model_pose())?);
        Ok(Scene { posed, file: Some(Arc::new((loaded, options))) })
    })
}

/// The bytes of a mesh's arrays, whose shapes Python has checked.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Vertices {
    vertices: PyBackedBytes,
    faces: Option<PyBackedBytes>,
    lines: Option<PyBackedBytes>,
    normals: Option<PyBackedBytes>,
    uvs: Option<PyBackedBytes>,
    colors: Option<PyBackedBytes>,
    is_srgb: bool,
}

/// A scene of one mesh.
#[pyfunction]
pub fn mesh(py: Python, arrays: Vertices, look: Look, threads: usize) -> PyResult<Scene> {
    let bytes = arrays.vertices.len()
        + arrays.faces.as_ref().or(arrays.lines.as_ref()).map_or(0, |bytes| bytes.len());
    jobs::run(py, threads, Length::of_bytes(bytes), move |_| {
        let indices = |topology, bytes: Option<PyBackedBytes>| Some((topology, pod_collect_to_vec(&bytes?)));
        let arrays = Arrays {
            positions: pod_collect_to_vec(&arrays.vertices),
            indices: indices(Topology::Triangles, arrays.faces).or(indices(Topology::Lines, arrays.lines)),
            normals: arrays.normals.as_deref().map(pod_collect_to_vec),
            uvs: arrays.uvs.as_deref().map(pod_collect_to_vec),
            colors: arrays.colors.map(|colors| (color_space(arrays.is_srgb), pod_collect_to_vec(&colors))),
        };
        let (part, origin) = arrays.into_part()?;
        let material = look.over(&part.material, &part.mesh)?;

        let mut scene = rastrum::Scene::default();
        scene.add(part.mesh, material).place(origin.into(), Vector3::zeros(), 1.0);
        Ok(scene.into())
    })
}

/// A scene's objects, a matrix (row by row) that moves them unless they stay, and the ID that they get.
type Placement = (Scene, Option<[f64; 16]>, u32);

/// The placed objects of several scenes, among the lights and cameras of `stage`.
#[pyfunction]
pub fn compose(
    py: Python,
    stage: Option<Scene>,
    placements: Vec<Placement>,
    keywords: Keywords,
) -> PyResult<Scene> {
    let mut scene = stage.map(|stage| Arc::unwrap_or_clone(stage.posed)).unwrap_or_default();
    scene.up = options(&keywords).map_err(|error| exception(py, error))?.up.unwrap_or(scene.up);

    let count: usize = placements.iter().map(|(content, ..)| content.posed.objects.len()).sum();
    require_memory("the scene's objects", count as u128 * size_of::<Object>() as u128)?;
    scene.objects.reserve_exact(count);
    for (content, matrix, id) in placements {
        let moved = matrix.map(|matrix| Affine3::from_matrix_unchecked(Matrix4::from_row_slice(&matrix)));
        scene.objects.extend(content.posed.objects.iter().map(|object| Object {
            transform: moved.map_or(object.transform, |moved| moved * object.transform),
            id,
            ..object.clone()
        }));
    }
    Ok(scene.into())
}
