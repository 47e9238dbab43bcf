//! Making a cloud of points read as a surface.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::HashMap;
use rastrum_geometry::Topology;
use rastrum_math::Aabb;
use rastrum_math::nalgebra::{Matrix4, Point3, Vector3, Vector4};
use rastrum_scene::CameraError;
use rayon::prelude::*;

use crate::{Camera, Error, Object, Scene};

/// Fewer points than this are markers, not samples of a surface.
const CLOUD: usize = 200;
/// The most cells along a cloud, for fitting planes.
const CELLS: f64 = 256.0;
/// Where the light on a bare cloud comes from, with +Y up.
const LIGHT: [f64; 3] = [0.1, 0.6, 0.8];

fn is_points(object: &Object) -> bool {
    object.mesh.topology() == Topology::Points
}

/// Half of a box's area is about that of a ball, a statue or a landscape that fills it.
fn spacing(bounds: &Aabb, count: usize) -> f64 {
    (bounds.size().dot(&bounds.size().yzx()) / count as f64).sqrt()
}

/// The side at which the points of a cloud close up, if the scene has such a cloud.
pub fn point_size(scene: &Scene, camera: &Camera, size: [u32; 2]) -> Result<Option<f32>, Error> {
    let objects: Vec<_> = scene.objects.iter().filter(|object| is_points(object)).cloned().collect();
    let count: usize = objects.iter().map(|object| object.mesh.primitive_count()).sum();
    if count < CLOUD {
        return Ok(None);
    }
    let bounds = Scene { objects, ..Scene::default() }.bounds();
    let projection = camera.lens.projection(size, 1.0, 2.0).map_err(CameraError::from)?;
    let distance = (bounds.center() - camera.eye()).norm().max(bounds.size().norm() / 4.0);
    let height = f64::from(size[1]);
    let pixels_per_unit =
        projection.matrix().m22 * height / 2.0 / if projection.is_orthographic() { 1.0 } else { distance };
    // Squares of twice the spacing leave 2% of a randomly sampled surface bare.
    let side = 2.0 * spacing(&bounds, count) * pixels_per_unit;
    Ok(side.is_finite().then(|| side.clamp(1.5, (height / 40.0).clamp(3.0, 256.0)) as f32))
}

/// Shades clouds that have nothing but positions, and so would be flat silhouettes.
///
/// A fitted plane has no front, so it is lit from both sides, and the light is kept as vertex colours.
pub fn shade_bare(scene: &mut Cow<Scene>) -> Result<(), Error> {
    let is_bare = |object: &Object| {
        let (mesh, material) = (&object.mesh, object.appearance.material());
        let has_look = mesh.normals().is_some() || mesh.colors().is_some();
        let is_plain = material.is_some_and(|material| material.maps().next().is_none());
        is_points(object) && mesh.primitive_count() >= CLOUD && !has_look && is_plain
    };
    if !scene.objects.iter().any(is_bare) {
        return Ok(());
    }
    let (light, mut shaded) = (scene.up.from_y_up() * Vector3::from(LIGHT), HashMap::default());
    for object in scene.to_mut().objects.iter_mut().filter(|object| is_bare(object)) {
        // Instances share the first one's light. Keeping the bare mesh keeps its address unique.
        let address = Arc::as_ptr(&object.mesh);
        if let Entry::Vacant(entry) = shaded.entry(address) {
            let local = object.transform.matrix().fixed_view::<3, 3>(0, 0).tr_mul(&light);
            let colors = shades(object.mesh.positions(), &local.try_normalize(0.0).unwrap_or(light));
            entry.insert((object.mesh.clone(), Arc::new((*object.mesh).clone().with_colors(colors)?)));
        }
        object.mesh = shaded[&address].1.clone();
    }
    Ok(())
}

/// For each point, how squarely the light meets the plane through its cell of a grid and those around.
fn shades(positions: &[Point3<f32>], light: &Vector3<f64>) -> Vec<Vector4<f32>> {
    let bounds: Aabb = positions.iter().map(|position| position.cast()).collect();
    let side = (1.5 * spacing(&bounds, positions.len())).max(bounds.size().max() / CELLS);
    let (mut numbers, mut cells) = (HashMap::default(), Vec::<(Vector3<i16>, Matrix4<f64>)>::new());
    let add = |position: &Point3<f32>| {
        let place = (position.cast() - bounds.min) / side;
        let place = place.map(|along| if along.is_finite() { along } else { 0.0 });
        let cell = place.map(|along| along as i16);
        let number = *numbers.entry(cell).or_insert_with(|| {
            cells.push((cell, Matrix4::zeros()));
            cells.len() - 1
        });
        // The count, the sums and the sums of products, all in one.
        cells[number].1 += place.push(1.0) * place.push(1.0).transpose();
        number
    };
    let cell_of: Vec<_> = positions.iter().map(add).collect();
    let shade = |(cell, _): &(Vector3<i16>, _)| {
        let around = (0..27)
            .filter_map(|at| numbers.get(&(cell + Vector3::new(at % 3, at / 3 % 3, at / 9)).add_scalar(-1)));
        let moments: Matrix4<f64> = around.map(|&number| cells[number].1).sum();
        let sums = moments.column(3).xyz();
        let scatter =
            (moments.fixed_view::<3, 3>(0, 0) - sums * sums.transpose() / moments.m44).symmetric_eigen();
        let facing = scatter.eigenvectors.column(scatter.eigenvalues.imin()).dot(light);
        Vector3::repeat((0.2 + 1.3 * facing * facing) as f32).push(1.0)
    };
    let shades: Vec<_> = cells.par_iter().map(shade).collect();
    cell_of.into_iter().map(|number| shades[number]).collect()
}
