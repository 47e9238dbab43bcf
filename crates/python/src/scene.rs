//! Scenes from files and from other scenes.

use std::collections::hash_map::{Entry, HashMap};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use bytemuck::pod_collect_to_vec;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rastrum::io::{Faces, Loaded, default_material};
use rastrum::job::{Bytes, Error, Info, Options, Plan, Subject};
use rastrum::nalgebra::{Affine3, Matrix4};
use rastrum::scene::Pose;
use rastrum::{Axis, Object, Outputs};

use crate::error::exception;
use crate::jobs::{self, Length};
use crate::material::Look;
use crate::memory::require_memory;
use crate::options::{Keywords, options};
use crate::pickling::{Recipe, recipe};
use crate::shape::{self, Link};

/// A scene with no more objects and primitives than these is prepared well within a second.
const SMALL_OBJECTS: usize = 10_000;
const SMALL_PRIMITIVES: usize = 250_000;

/// Whether a scene is small enough for work in proportion to it to be [`Length::Short`].
pub fn is_small(scene: &rastrum::Scene) -> bool {
    let primitives = || scene.objects.iter().map(|object| object.mesh.primitive_count()).sum::<usize>();
    scene.objects.len() <= SMALL_OBJECTS && primitives() <= SMALL_PRIMITIVES
}

/// A file, with the options that it was loaded with.
pub struct File {
    pub loaded: Loaded,
    pub pose: Pose,
    pub max_memory: Option<Bytes>,
}

/// Objects that never change. Python edits a scene by composing a new one that shares their meshes.
#[pyclass(frozen, from_py_object, module = "rastrum._rastrum")]
#[derive(Clone, Default)]
pub struct Scene {
    pub posed: Arc<rastrum::Scene>,
    /// The file that it shows.
    pub file: Option<Arc<File>>,
    /// Its up axis, if the user named one.
    pub up: Option<Axis>,
    /// In the order of their objects.
    pub links: Arc<Vec<Link>>,
    /// The [revision](shape::revision) of the shapes that the objects are known to have, or 0.
    pub revision: u64,
}

impl Scene {
    pub fn linked(posed: rastrum::Scene, links: Vec<Link>) -> Self {
        Self { posed: posed.into(), links: links.into(), ..Self::default() }
    }

    /// Fills in what the options leave to the scene. Returns whether they call for another pose than the
    /// one at hand.
    pub fn complete(&self, options: &mut Options) -> Result<bool, Error> {
        options.up = options.up.or(self.up);
        self.share_memory(options);
        self.needs_posing(options)
    }

    /// If it does, the options take what they leave open from those that it was loaded with.
    fn needs_posing(&self, options: &mut Options) -> Result<bool, Error> {
        const NO_FILE: &str = "scene, variant, animation, time, joints and frames need a file's scene that \
                               has not been changed; `load` takes the first five too";
        let is_asked = options.model_pose() != Default::default() || options.frames.is_some();
        let file = match self.file.as_deref() {
            // A file of cameras may give each of them a time.
            Some(file) if is_asked || options.cameras.is_some() => file,
            None if is_asked => return Err(Error::Usage(NO_FILE.into())),
            _ => return Ok(false),
        };

        let first = &file.pose;
        options.scene = options.scene.take().or_else(|| first.scene.clone());
        options.variant = options.variant.take().or_else(|| first.variant.clone());
        options.animation = options.animation.take().or_else(|| first.animation.clone());
        options.time = options.time.or(first.time);
        options.joints.get_or_insert_default().0.splice(..0, first.joints.iter().cloned());
        Ok(true)
    }

    /// Leaves frames what the file has left of the memory limit, which is the load's unless they have one.
    fn share_memory(&self, options: &mut Options) {
        let Some(file) = self.file.as_deref() else { return };
        options.max_memory = options.max_memory.or(file.max_memory);
        let limit = options.load_options().limits.memory;
        options.max_memory = Some(Bytes(limit.saturating_sub(file.loaded.memory)));
    }

    /// The objects as they stand.
    pub fn posed(&self) -> &rastrum::Scene {
        &self.posed
    }

    /// The file's model, for posing anew, or else the objects as they stand.
    pub fn subject(&self, needs_posing: bool) -> Subject<'_> {
        let is_empty = |object: &Object| object.mesh.primitive_count() == 0;
        match &self.file {
            // As a model, a file with nothing in it is an error.
            Some(file) if needs_posing || self.posed.objects.iter().all(is_empty) => {
                Subject::Model(&file.loaded.model)
            }
            _ => Subject::Scene(&self.posed),
        }
    }

    /// Some of its objects alone.
    fn part(&self, objects: Range<usize>) -> Self {
        let [first, end] =
            [objects.start, objects.end].map(|at| self.links.partition_point(|link| link.object < at));
        let shifted = |link: &Link| Link { object: link.object - objects.start, ..link.clone() };
        let links = self.links[first..end].iter().map(shifted).collect();
        Self::linked(
            rastrum::Scene { objects: self.posed.objects[objects].to_vec(), ..Default::default() },
            links,
        )
    }

    /// How long a job takes whose time is in proportion to the scene.
    fn length(&self) -> Length {
        if is_small(&self.posed) { Length::Short } else { Length::Long }
    }
}

/// The bytes of vertices, faces and texture coordinates.
type FaceBytes = (Vec<u8>, Vec<u8>, Option<Vec<u8>>);

#[pymethods]
impl Scene {
    /// The same with the latest vertices of every shape, unless it is known to have them.
    pub fn refreshed(&self) -> Option<Self> {
        let revision = shape::revision();
        if self.revision == revision || self.links.is_empty() {
            return None;
        }
        let mut scene = Self { revision, ..self.clone() };
        for link in self.links.iter().filter(|link| !link.is_current(&self.posed.objects[link.object])) {
            link.refresh(&mut Arc::make_mut(&mut scene.posed).objects[link.object]);
        }
        Some(scene)
    }

    fn object_count(&self) -> usize {
        self.posed.objects.len()
    }

    /// The ID, name and objects of each of a file's nodes that draws something.
    fn nodes(&self) -> Vec<(u32, String, Self)> {
        let mut end = 0;
        let node = |objects: &[Object]| {
            let id = objects[0].id;
            let own =
                self.file.as_ref().and_then(|file| file.loaded.model.nodes.get(id.checked_sub(1)? as usize));
            end += objects.len();
            (id, own.map(|node| node.name.clone()).unwrap_or_default(), self.part(end - objects.len()..end))
        };
        self.posed.objects.chunk_by(|one, next| one.id == next.id).map(node).collect()
    }

    /// Its lights, cameras and up axis without its objects, so that those can be freed.
    fn emptied(&self) -> Self {
        Self::linked(rastrum::Scene { objects: Vec::new(), ..(*self.posed).clone() }, Vec::new())
    }

    /// The same objects in one material.
    fn with_look(&self, py: Python, look: Look, threads: usize) -> PyResult<Self> {
        let mut scene = Self { file: None, ..self.clone() };
        jobs::run(py, threads, self.length(), move |_| {
            let mut materials = HashMap::new();
            for Object { mesh, appearance, .. } in &mut Arc::make_mut(&mut scene.posed).objects {
                let material = match materials.entry(Arc::as_ptr(mesh)) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(place) => {
                        let base = default_material(mesh.colors().is_some());
                        place.insert(Arc::new(look.over(&base, mesh)?))
                    }
                };
                *appearance = material.clone().into();
            }
            Ok(scene)
        })
    }

    /// Its geometry, as that of one object.
    fn faces(&self, py: Python, threads: usize) -> PyResult<FaceBytes> {
        /// A vertex or a face, with its copies on the way to Python.
        const BYTES_PER_ROW: u128 = 96;
        let rows = |object: &Object| (object.mesh.positions().len() + object.mesh.primitive_count()) as u128;
        require_memory(
            "the object's arrays",
            BYTES_PER_ROW * self.posed.objects.iter().map(rows).sum::<u128>(),
        )?;

        let posed = self.posed.clone();
        jobs::run(py, threads, self.length(), move |_| {
            let Faces { positions, corners, uvs } = Faces::of(&posed.objects)
                .ok_or_else(|| Error::usage("the object has more vertices than 32 bits can count"))?;
            Ok((
                pod_collect_to_vec(&positions),
                pod_collect_to_vec(&corners),
                uvs.as_deref().map(pod_collect_to_vec),
            ))
        })
    }

    /// A scene of one mesh, with the numbers that its faces have in a larger one. `before` of those come first.
    fn numbered(&self, py: Python, numbers: &[u8], before: u32) -> PyResult<Self> {
        let mut scene = (*self.posed).clone();
        for object in &mut scene.objects {
            let mesh = (*object.mesh).clone().with_primitive_numbers(pod_collect_to_vec(numbers), before);
            object.mesh = mesh.map_err(|error| exception(py, error.into()))?.into();
        }
        Ok(Self::linked(scene, Vec::new()))
    }

    /// The names of its file's joints that can be given a position.
    fn joints(&self) -> Vec<&str> {
        let all = self.file.iter().flat_map(|file| &file.loaded.model.joints);
        all.filter(|joint| joint.mimic.is_none()).map(|joint| joint.name.as_str()).collect()
    }

    /// What the reader left out or guessed.
    fn warnings(&self) -> Vec<String> {
        self.file.iter().flat_map(|file| &file.loaded.warnings).cloned().collect()
    }

    /// The facts about its file as JSON, if it shows one.
    fn info(&self, py: Python, threads: usize) -> PyResult<Option<String>> {
        let Some(file) = self.file.clone() else { return Ok(None) };
        let info = jobs::run(py, threads, Length::Long, move |_| Info::new(&file.loaded, &file.pose))?;
        Ok(Some(serde_json::json!(info).to_string()))
    }

    /// The lowest and the highest corner, unless nothing is drawn.
    fn bounds(&self, py: Python, threads: usize) -> PyResult<Option<[[f64; 3]; 2]>> {
        let posed = self.posed.clone();
        let bounds = jobs::run(py, threads, self.length(), move |_| Ok(posed.bounds()))?;
        Ok((!bounds.is_empty()).then(|| [bounds.min.into(), bounds.max.into()]))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        recipe(py, "Scene", self.refreshed().as_ref().unwrap_or(self))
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
        let file = File { loaded, pose: options.model_pose(), max_memory: options.max_memory };
        let posed = file.loaded.model.pose(&file.pose)?.into();
        Ok(Scene { posed, file: Some(file.into()), ..Scene::default() })
    })
}

/// A scene's objects, a matrix (row by row) that moves them unless they stay, the ID that they get, and
/// whether they may cast shadows.
type Placement = (Scene, Option<[f64; 16]>, u32, bool);

/// The placed objects of several scenes, among the lights and cameras of `stage`.
#[pyfunction]
pub fn compose(
    py: Python,
    stage: Option<Scene>,
    placements: Vec<Placement>,
    keywords: Keywords,
) -> PyResult<Scene> {
    let stage = stage.unwrap_or_default();
    let up = options(&keywords).map_err(|error| exception(py, error))?.up.or(stage.up);
    let mut scene = Arc::unwrap_or_clone(stage.posed);
    scene.up = up.unwrap_or(scene.up);

    let count: usize = placements.iter().map(|(content, ..)| content.posed.objects.len()).sum();
    require_memory("the scene's objects", count as u128 * (size_of::<Object>() + size_of::<Link>()) as u128)?;
    scene.objects.reserve_exact(count);
    let mut links = Vec::with_capacity(placements.iter().map(|(content, ..)| content.links.len()).sum());

    for (content, matrix, id, casts_shadows) in placements {
        let matrix = matrix.map(|matrix| Affine3::from_matrix_unchecked(Matrix4::from_row_slice(&matrix)));
        let moved = |own: Affine3<f64>| matrix.map_or(own, |matrix| matrix * own);
        links.extend(content.links.iter().map(|link| Link {
            object: scene.objects.len() + link.object,
            shape: link.shape.clone(),
            placement: moved(link.placement),
        }));
        scene.objects.extend(content.posed.objects.iter().map(|object| Object {
            transform: moved(object.transform),
            id,
            casts_shadows: casts_shadows && object.casts_shadows,
            ..object.clone()
        }));
    }
    Ok(Scene { up, ..Scene::linked(scene, links) })
}
