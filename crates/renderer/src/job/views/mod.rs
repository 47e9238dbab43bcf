//! Where the camera of each frame is.

mod lens;
mod list;
mod orbit;
mod pose;

use std::borrow::Cow;
use std::f64::consts::TAU;

use rastrum_math::nalgebra::{Affine3, Matrix4, Point3, Translation3, Vector3};

pub(super) use self::lens::{LENS_KEYS, lens_keys};
pub(super) use self::list::CameraList;
pub(super) use self::pose::given_pose;
use super::{Options, Series};
use crate::{Camera, Error, Framing, Scene};

/// The most frames in a series.
pub const MAX_VIEWS: u32 = 1_000_000;

/// How far the visible part of a ground shadow spreads, as a share of the scene's width.
const SHADOW_SPREAD: f64 = 0.14;

/// The camera of each frame of a series.
pub fn place(series: &Series) -> Result<Vec<Camera>, Error> {
    let plan = series.plan;
    let options = &plan.options;
    let count = plan.frame_count().unwrap_or(1);
    let mut cameras = if let Some(list) = &plan.camera_list {
        list.views.iter().map(|view| view.camera.clone()).collect()
    } else if let Some(pose) = given_pose(options)? {
        turned(series, vec![Camera::new(pose, Default::default()); count], options.target)?
    } else if options.camera.is_some() {
        let mut own = Vec::new();
        for index in 0..count {
            own.extend(own_camera(options, &*series.scene(index)?)?.cloned());
        }
        turned(series, own, options.target)?
    } else {
        orbiting(series, count)?
    };
    for camera in &mut cameras {
        camera.lens = options.lens().unwrap_or(camera.lens);
        camera.near = options.near.or(camera.near);
        camera.far = options.far.or(camera.far);
    }
    Ok(cameras)
}

/// The scene's own camera, if the options choose one.
pub fn own_camera<'a>(options: &Options, scene: &'a Scene) -> Result<Option<&'a Camera>, Error> {
    let Some(choice) = &options.camera else { return Ok(None) };
    let names = scene.cameras.iter().map(|camera| camera.name.as_str());
    Ok(Some(&scene.cameras[choice.among("camera", names)?]))
}

/// Turns each camera by its share of a turntable, if there is one.
fn turned(series: &Series, cameras: Vec<Camera>, pivot: Option<Point3<f64>>) -> Result<Vec<Camera>, Error> {
    let Some(count) = series.plan.options.turntable else { return Ok(cameras) };
    let pivot = pivot.map_or_else(|| center(&*stage(series)?), Ok)?;
    let up = series.scene(0)?.up;
    let turn = |(frame, camera): (u32, Camera)| match frame {
        0 => camera,
        _ => camera.turned(&pivot, up, TAU * f64::from(frame) / f64::from(count)),
    };
    Ok((0..).zip(cameras).map(turn).collect())
}

/// Cameras that look at a target: from the eye that was given, or from where everything is in view.
fn orbiting(series: &Series, count: usize) -> Result<Vec<Camera>, Error> {
    let plan = series.plan;
    let options = &series.plan.options;
    let up = series.scene(0)?.up;
    let (own, pivot) = plan.view.clone().unzip();
    let lens = options.lens().or(own.as_ref().map(|own| own.lens)).unwrap_or_default();
    let target = options.target.or(pivot);
    let Some(eye) = options.eye.or(own.as_ref().map(Camera::eye)) else {
        let framings = orbit::framings(options, Framing { lens, ..Framing::default() }, count);
        return framed(series, &framings, target);
    };
    let target = target.map_or_else(|| center(&*stage(series)?), Ok)?;
    let camera = match own.filter(|_| options.eye.or(options.target).is_none()) {
        Some(own) => own,
        None => Camera::look_at(eye, target, up, lens)?,
    };
    if options.azimuth.or(options.elevation).is_none() && options.views.is_none() {
        return turned(series, vec![camera; count], Some(target));
    }
    let framings = orbit::framings(options, orbit::toward(&(eye - target), up, lens), count);
    framings.iter().map(|framing| Ok(framing.camera_at(&target, (eye - target).norm(), up)?)).collect()
}

/// Cameras at the one distance from which each of them sees everything.
fn framed(series: &Series, framings: &[Framing], target: Option<Point3<f64>>) -> Result<Vec<Camera>, Error> {
    let stage = stage(series)?;
    let size = series.settings().size;
    let has_ground = series.settings().ground_shadow;
    let room = if has_ground { Cow::Owned(with_ground(&stage)) } else { Cow::Borrowed(&*stage) };
    if target.is_none() && framings.iter().all(|framing| *framing == framings[0]) {
        return Ok(vec![framings[0].camera(&room, size)?; framings.len()]);
    }
    let target = target.map_or_else(|| center(&stage), Ok)?;
    let mut distance = 0_f64;
    for framing in framings {
        distance = distance.max(framing.distance(&room, &target, size)?);
    }
    framings.iter().map(|framing| Ok(framing.camera_at(&target, distance, stage.up)?)).collect()
}

fn center(scene: &Scene) -> Result<Point3<f64>, Error> {
    let bounds = Some(scene.bounds()).filter(|bounds| !bounds.is_empty());
    Ok(bounds.ok_or(rastrum_scene::CameraError::NothingToFrame)?.center())
}

/// What has to be in view: the scene or, if that moves, the corners of its bounds in every frame.
pub fn stage<'a>(series: &'a Series) -> Result<Cow<'a, Scene>, Error> {
    if series.times.len() < 2 {
        return Ok(series.first.without_strays());
    }
    let mut corners = Vec::new();
    for index in 0..series.times.len() {
        let bounds = series.scene(index)?.without_strays().bounds();
        corners.extend(bounds.corners().into_iter().filter(|_| !bounds.is_empty()));
    }
    let mut stage = Scene { up: series.first.up, ..Scene::default() };
    stage.add_points(&corners);
    Ok(Cow::Owned(stage))
}

/// A scene together with four flattened copies of it, which outline its shadow on the ground.
fn with_ground(scene: &Scene) -> Scene {
    let bounds = scene.bounds();
    let up = scene.up as usize;
    let level = Vector3::repeat(1.0) - *scene.up.direction();
    let flatten = Affine3::from_matrix_unchecked(Matrix4::new_nonuniform_scaling(&level));
    let spread = SHADOW_SPREAD * bounds.size().component_mul(&level).max();
    let mut room = scene.clone();
    for (axis, shift) in
        [1, 2].into_iter().flat_map(|step| [spread, -spread].map(|shift| ((up + step) % 3, shift)))
    {
        let offset = Translation3::from(Vector3::ith(up, bounds.min[up]) + Vector3::ith(axis, shift));
        for object in &scene.objects {
            room.objects.push_mut(object.clone()).transform = offset * flatten * object.transform;
        }
    }
    room
}
