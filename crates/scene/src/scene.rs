//! What one picture shows.

use std::collections::HashSet;
use std::sync::Arc;

use rastrum_geometry::{Mesh, ScreenVertexShader, shapes};
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_math::{Aabb, Axis, ScreenVaryings};
use rastrum_shading::{FragmentShader, Light};
use rayon::prelude::*;

use crate::{Appearance, Camera, Object, Program};

/// Visiting an object is mostly a wait for memory, which threads can share from this many on.
pub const OBJECTS_PER_JOB: usize = 512;

/// Objects, lights and cameras in one world. Change it freely between frames.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// At equal depth, the earlier object is seen.
    pub objects: Vec<Object>,
    /// The lights that belong to the scene.
    pub lights: Vec<Light>,
    /// The cameras that belong to the scene.
    pub cameras: Vec<Camera>,
    /// Orients the default camera and lighting.
    pub up: Axis,
}

impl Scene {
    /// A scene in which one shader colours every pixel, whatever the camera.
    pub fn full_screen(shader: impl FragmentShader<Varyings = ScreenVaryings> + 'static) -> Self {
        let mut scene = Self::default();
        scene.add(
            shapes::quad(2.0, 2.0).expect("these sizes are valid"),
            Program::new(ScreenVertexShader, shader),
        );
        scene
    }

    /// Adds an object at the origin, with an ID one above the last object's, and returns it.
    pub fn add(&mut self, mesh: impl Into<Arc<Mesh>>, appearance: impl Into<Appearance>) -> &mut Object {
        let id = self.objects.last().map_or(1, |last| last.id.saturating_add(1));
        self.objects.push(Object::new(mesh, appearance, id));
        self.objects.last_mut().expect("one was just added")
    }

    /// Builds the clusters of every mesh that has none yet, in parallel. Whatever needs them calls this.
    pub fn prepare(&self) {
        if self.objects.par_iter().with_min_len(OBJECTS_PER_JOB).all(|object| object.mesh.has_clusters()) {
            return;
        }
        let mut seen = HashSet::new();
        let meshes = self.objects.iter().map(|object| &object.mesh);
        let unprepared: Vec<_> =
            meshes.filter(|mesh| !mesh.has_clusters() && seen.insert(Arc::as_ptr(mesh))).collect();
        unprepared.par_iter().for_each(|mesh| _ = mesh.clusters());
    }

    /// The largest dot product of a direction with any finite vertex in use, or −∞ if there is none.
    /// An object whose vertex shader moves it counts with its [box](Object::moved_bounds).
    pub fn reach(&self, direction: &Vector3<f64>) -> f64 {
        self.prepare();
        self.objects.iter().fold(f64::NEG_INFINITY, |known, object| {
            if let Some(bounds) = object.moved_bounds() {
                let reaches = bounds.corners().map(|corner| direction.dot(&corner.coords));
                return if bounds.is_empty() { known } else { reaches.into_iter().fold(known, f64::max) };
            }
            let along = object.transform.matrix().fixed_rows::<3>(0).tr_mul(direction);
            if !along.iter().all(|value| value.is_finite()) {
                return known;
            }
            let reach = object.mesh.reach(&along.xyz(), known - along.w);
            if reach > known - along.w { reach + along.w } else { known }
        })
    }

    /// The depths, for a camera, that the boxes of all objects lie between.
    pub fn span(&self, camera: &Camera) -> [f64; 2] {
        const NONE: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];
        if camera.lens.is_wide() {
            return [0.0, self.farthest_from(&camera.eye())];
        }

        let forward = camera.forward();
        let at_eye = forward.dot(&camera.eye().coords);
        let spans = self.objects.par_iter().with_min_len(OBJECTS_PER_JOB).map(|object| {
            let (bounds, along) = match object.moved_bounds() {
                Some(bounds) => (bounds, forward.push(0.0)),
                None => (
                    object.mesh.clusters().bounds(),
                    object.transform.matrix().fixed_rows::<3>(0).tr_mul(&forward),
                ),
            };
            let [low, high] =
                [bounds.min, bounds.max].map(|corner| along.xyz().component_mul(&corner.coords));
            let span = [low.inf(&high), low.sup(&high)].map(|terms| terms.sum() + along.w - at_eye);
            if span.iter().all(|distance| distance.is_finite()) { span } else { NONE }
        });
        spans.reduce(|| NONE, |a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// No corner of an object's box is further from a point than this.
    fn farthest_from(&self, point: &Point3<f64>) -> f64 {
        let placed = |object: &Object| object.mesh.clusters().bounds().transformed(&object.transform);
        let boxes = self.objects.iter().map(|object| object.moved_bounds().unwrap_or_else(|| placed(object)));
        let distances = boxes.flat_map(|bounds| bounds.corners()).map(|corner| (corner - point).norm());
        distances.filter(|distance| distance.is_finite()).fold(0.0, f64::max)
    }

    /// The most [numbers of the user's own](Mesh::with_attributes) that a vertex has.
    pub fn attribute_channels(&self) -> usize {
        self.objects.iter().map(|object| object.mesh.attribute_channels()).max().unwrap_or(0)
    }

    /// The smallest box around the finite vertices in use.
    pub fn bounds(&self) -> Aabb {
        let side = |sign: f64| {
            Point3::from([0, 1, 2].map(|axis| sign * self.reach(&Vector3::ith(axis, sign)) + 0.0))
        };
        Aabb { min: side(-1.0), max: side(1.0) }
    }
}
