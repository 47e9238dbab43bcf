//! A scene's points, taken together as a cloud.

use std::borrow::Cow;

use rastrum_geometry::{Cloud, Mesh, Topology};
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_shading::Material;

use crate::{Camera, CameraError, Object, Scene};

/// The side, in pixels, of points that are too few to be a cloud.
const MARKER_SIZE: f32 = 3.0;

pub(crate) fn is_points(object: &Object) -> bool {
    object.mesh.topology() == Topology::Points
}

impl Scene {
    /// Adds an object that is made of points of the world.
    pub fn add_points(&mut self, points: &[Point3<f64>]) {
        // Measured from one of them, they keep their detail in `f32`.
        let origin = points.first().copied().unwrap_or_default();
        let offsets = points.iter().map(|point| (point - origin.coords).cast()).collect();
        let mesh = Mesh::new(Topology::Points, offsets, (0..points.len() as u32).collect());
        self.add(mesh.expect("every index is in range"), Material::default()).place(
            origin,
            Vector3::zeros(),
            1.0,
        );
    }

    /// The scene as it should be framed. If its points have far strays or a distant background, a
    /// sample of the others stands in for them all.
    pub fn without_strays(&self) -> Cow<'_, Self> {
        let Some(sample) = self.cloud().and_then(|cloud| cloud.sample) else { return Cow::Borrowed(self) };
        let mut scene = self.clone();
        scene.objects.retain(|object| !is_points(object));
        scene.add_points(&sample);
        Cow::Owned(scene)
    }

    /// The side, in pixels, at which the scene's points close up into a surface.
    pub fn point_size(&self, camera: &Camera, size: [u32; 2]) -> Result<f32, CameraError> {
        let Some(cloud) = self.cloud() else { return Ok(MARKER_SIZE) };
        let projection = camera.lens.projection(size, 1.0, 2.0)?;
        let distance = (cloud.bounds.center() - camera.eye()).norm().max(cloud.bounds.size().norm() / 4.0);
        // Squares of twice the spacing leave 2% of a randomly sampled surface bare.
        let side = 2.0 * cloud.spacing() / projection.pixel_width(size[1], distance);
        let largest = (f64::from(size[1]) / 40.0).clamp(3.0, 256.0);
        Ok(if side.is_finite() { side.clamp(1.5, largest) as f32 } else { MARKER_SIZE })
    }

    fn cloud(&self) -> Option<Cloud> {
        let objects: Vec<_> = self.objects.iter().filter(|object| is_points(object)).cloned().collect();
        let mut count = 0;
        let count_on = |object: &Object| {
            count += object.mesh.primitive_count();
            count
        };
        let ends: Vec<_> = objects.iter().map(count_on).collect();
        if count < Cloud::FEWEST_POINTS {
            return None;
        }

        let points = Self { objects, ..Self::default() };
        let point = |index: usize| {
            let owner = ends.partition_point(|&end| end <= index);
            let Object { mesh, transform, .. } = &points.objects[owner];
            let vertex = mesh.indices()[index + mesh.primitive_count() - ends[owner]];
            transform * mesh.positions()[vertex as usize].cast()
        };
        Some(Cloud::new(count, points.bounds(), point))
    }
}
