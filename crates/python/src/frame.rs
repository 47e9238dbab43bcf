//! Frames on their way to Python.

use std::sync::Mutex;

use pyo3::prelude::*;
use rastrum::job::Error;
use rastrum::nalgebra::{Matrix4, Vector3};
use rastrum::{Camera, Frame, Layer, Renderer, Scene, Settings};

use crate::buffer::{Buffer, Pixel};
use crate::error::not_granted;
use crate::locked;

/// Those that no call is using. Each keeps its working memory and its last scene's shadows.
static RENDERERS: Mutex<Vec<Renderer>> = Mutex::new(Vec::new());

/// A frame with its camera.
#[derive(IntoPyObject)]
pub struct Drawn(
    /// The name of each buffer, and its pixels if it was drawn.
    Vec<(&'static str, Option<Buffer>)>,
    Viewpoint,
);

/// The camera of a frame.
#[derive(Default, IntoPyObject)]
pub struct Viewpoint(
    /// From the camera, with OpenCV's axes, to the world, column by column.
    [f64; 16],
    /// The name of the option that describes the lens, and its numbers.
    (&'static str, Vec<f64>),
);

impl Viewpoint {
    pub fn of(frame: &Frame, camera: &Camera) -> Self {
        let pose =
            camera.pose.to_homogeneous() * Matrix4::new_nonuniform_scaling(&Vector3::new(1.0, -1.0, -1.0));
        let [half_width, half_height] = frame.size.map(|side| f64::from(side) / 2.0);
        let lens = match camera.lens {
            rastrum::Lens::Orthographic { height } => ("orthographic", vec![height]),
            rastrum::Lens::Intrinsics { focal, principal } => ("intrinsics", [focal, principal].concat()),
            rastrum::Lens::Perspective { .. } => {
                let projection = frame.projection.expect("a drawn frame has a projection");
                let focal = projection.matrix().m22 * half_height;
                ("intrinsics", vec![focal, focal, half_width - 0.5, half_height - 0.5])
            }
        };
        Self(bytemuck::cast(pose), lens)
    }
}

/// Lends a job the idle renderers, up to one for each of its threads. It may add more.
pub fn with_renderers<T>(job: impl FnOnce(&mut Vec<Renderer>) -> T) -> T {
    let mut idle = locked(&RENDERERS);
    let left = idle.len().saturating_sub(rayon::current_num_threads());
    let mut lent = idle.split_off(left);
    drop(idle);

    let result = job(&mut lent);
    locked(&RENDERERS).append(&mut lent);
    result
}

/// Draws a frame, into memory that numpy has released if there is some.
pub fn draw(scene: &Scene, camera: &Camera, settings: &Settings) -> Result<(Frame, Camera), Error> {
    fn spare<T: Pixel>(wanted: bool, [width, height]: [u32; 2]) -> Result<Vec<T>, Error> {
        if wanted {
            Buffer::spare(width as usize * height as usize).ok_or_else(|| not_granted("the frame"))
        } else {
            Ok(Vec::new())
        }
    }
    let Settings { size, outputs, .. } = *settings;
    let mut frame = Frame {
        size,
        projection: None,
        color: spare(outputs.color, size)?,
        linear: spare(outputs.linear, size)?,
        depth: spare(outputs.depth, size)?,
        normals: spare(outputs.normals, size)?,
        ids: spare(outputs.ids, size)?,
        triangles: spare(outputs.triangles, size)?,
        barycentrics: spare(outputs.barycentrics, size)?,
    };
    let mut renderer = locked(&RENDERERS).pop().unwrap_or_default();
    renderer.render_into(scene, camera, settings, &mut frame)?;
    locked(&RENDERERS).push(renderer);
    Ok((frame, camera.clone()))
}

/// Only with the GIL, which dropping a [`Buffer`] needs.
impl From<(Frame, Camera)> for Drawn {
    fn from((frame, camera): (Frame, Camera)) -> Self {
        let viewpoint = Viewpoint::of(&frame, &camera);
        let Frame { size, projection: _, color, linear, depth, normals, ids, triangles, barycentrics } =
            frame;
        let buffers: [_; Layer::ALL.len()] = [
            (Layer::Color.field(), Buffer::of_picture(color, size)),
            (Layer::Linear.field(), Buffer::of_picture(linear, size)),
            (Layer::Depth.field(), Buffer::of_picture(depth, size)),
            (Layer::Normals.field(), Buffer::of_picture(normals, size)),
            (Layer::Ids.field(), Buffer::of_picture(ids, size)),
            (Layer::Triangles.field(), Buffer::of_picture(triangles, size)),
            (Layer::Barycentrics.field(), Buffer::of_picture(barycentrics, size)),
        ];
        Self(buffers.into(), viewpoint)
    }
}
