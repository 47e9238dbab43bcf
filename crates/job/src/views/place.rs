//! Placing the cameras in a scene.

use std::borrow::Cow;
use std::f64::consts::TAU;

use rastrum_math::nalgebra::Point3;
use rastrum_pipeline::Settings;
use rastrum_scene::{Camera, Framing, Lens, Scene};
use rastrum_shading::Ground;

use super::orbit;
use super::request::Views;
use crate::Error;
use crate::scenes::Scenes;

/// The camera of each of `count` frames.
pub fn place(
    views: &Views,
    scenes: &Scenes,
    settings: &Settings,
    count: usize,
) -> Result<Vec<Camera>, Error> {
    let mut cameras = if let Some(list) = &views.list {
        list.views.iter().map(|view| view.camera.clone()).collect()
    } else if let Some(pose) = views.pose {
        turned(views, scenes, vec![Camera::new(pose, Default::default()); count], views.target)?
    } else if views.camera.is_some() {
        let mut own = Vec::new();
        for index in 0..count {
            own.extend(views.own_camera(&*scenes.of_frame(index)?)?.cloned());
        }
        turned(views, scenes, own, views.target)?
    } else {
        orbiting(views, scenes, settings, count)?
    };
    for camera in &mut cameras {
        camera.lens = views.lens.unwrap_or(camera.lens);
        camera.near = views.near.or(camera.near);
        camera.far = views.far.or(camera.far);
    }
    Ok(cameras)
}

/// Turns each camera by its share of a turntable, if there is one.
fn turned(
    views: &Views,
    scenes: &Scenes,
    cameras: Vec<Camera>,
    pivot: Option<Point3<f64>>,
) -> Result<Vec<Camera>, Error> {
    let Some(count) = views.turntable else { return Ok(cameras) };
    let pivot = pivot.map_or_else(|| center(&*scenes.stage()?), Ok)?;
    let up = scenes.first.up;
    let turn = |(frame, camera): (u32, Camera)| match frame {
        0 => camera,
        _ => camera.turned(&pivot, up, TAU * f64::from(frame) / f64::from(count)),
    };
    Ok((0..).zip(cameras).map(turn).collect())
}

/// Cameras that look at a target: from the eye that was given, or from where everything is in view.
fn orbiting(views: &Views, scenes: &Scenes, settings: &Settings, count: usize) -> Result<Vec<Camera>, Error> {
    let up = scenes.first.up;
    let (own, pivot) = views.preset.clone().unzip();
    let lens = views.lens.or(own.as_ref().map(|own| own.lens)).unwrap_or_default();
    let target = views.target.or(pivot);
    let is_aimed = views.eye.is_some() && views.target.is_some();
    if lens == Lens::Panorama && !is_aimed {
        // A panorama sees everything whichever way it looks, and a tilt would bend its horizon.
        let eye = views.eye.or(views.target).or(own.as_ref().map(Camera::eye));
        let eye = eye.map_or_else(|| center(&*scenes.stage()?), Ok)?;
        let level = Framing { azimuth: 0.0, elevation: 0.0, lens, ..Framing::default() };
        let framings = orbit::framings(views, level, count);
        return framings.iter().map(|framing| Ok(framing.camera_at(&eye, 0.0, up)?)).collect();
    }
    let Some(eye) = views.eye.or(own.as_ref().map(Camera::eye)) else {
        let framings = orbit::framings(views, Framing { lens, ..Framing::default() }, count);
        return framed(scenes, settings, &framings, target);
    };
    let target = target.map_or_else(|| center(&*scenes.stage()?), Ok)?;
    let camera = match own.filter(|_| views.eye.or(views.target).is_none()) {
        Some(own) => own,
        None => Camera::look_at(eye, target, up, lens)?,
    };
    if views.azimuth.or(views.elevation).is_none() && views.over_sphere.is_none() {
        return turned(views, scenes, vec![camera; count], Some(target));
    }
    let framings = orbit::framings(views, orbit::toward(&(eye - target), up, lens), count);
    framings.iter().map(|framing| Ok(framing.camera_at(&target, (eye - target).norm(), up)?)).collect()
}

/// Cameras at the one distance from which each of them sees everything.
fn framed(
    scenes: &Scenes,
    settings: &Settings,
    framings: &[Framing],
    target: Option<Point3<f64>>,
) -> Result<Vec<Camera>, Error> {
    let stage = scenes.stage()?;
    let size = settings.size;
    let has_ground = settings.ground_shadow;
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

/// A scene together with the outline of its shadow on the ground.
fn with_ground(scene: &Scene) -> Scene {
    let mut room = scene.clone();
    room.add_points(&Ground::outline(&scene.bounds(), scene.up));
    room
}
