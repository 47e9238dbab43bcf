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
    /// From the camera, with OpenCV's axes, to the world, column by column.
    [f64; 16],
    /// The name of the option that describes the lens, and its numbers.
    (&'static str, Vec<f64>),
);

/// Draws a frame, into memory that numpy has released if there is some.
pub fn draw(scene: &Scene, camera: &Camera, settings: &Settings) -> Result<(Frame, Camera), Error> {
    fn spare<T: Pixel>(wanted: bool, size: [u32; 2]) -> Result<Vec<T>, Error> {
        if wanted {
            Buffer::for_picture(size).ok_or_else(|| not_granted("the frame"))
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
        let Frame { size, projection, color, linear, depth, normals, ids, triangles, barycentrics } = frame;
        let projection = projection.expect("a drawn frame has a projection");
        let buffers: [_; Layer::ALL.len()] = [
            (Layer::Color.field(), Buffer::new(color, size)),
            (Layer::Linear.field(), Buffer::new(linear, size)),
            (Layer::Depth.field(), Buffer::new(depth, size)),
            (Layer::Normals.field(), Buffer::new(normals, size)),
            (Layer::Ids.field(), Buffer::new(ids, size)),
            (Layer::Triangles.field(), Buffer::new(triangles, size)),
            (Layer::Barycentrics.field(), Buffer::new(barycentrics, size)),
        ];
        let pose =
            camera.pose.to_homogeneous() * Matrix4::new_nonuniform_scaling(&Vector3::new(1.0, -1.0, -1.0));
        let [half_width, half_height] = size.map(|side| f64::from(side) / 2.0);
        let lens = match camera.lens {
            rastrum::Lens::Orthographic { height } => ("orthographic", vec![height]),
            rastrum::Lens::Intrinsics { focal, principal } => ("intrinsics", [focal, principal].concat()),
            rastrum::Lens::Perspective { .. } => {
                let focal = projection.matrix().m22 * half_height;
                ("intrinsics", vec![focal, focal, half_width - 0.5, half_height - 0.5])
            }
        };
        Self(buffers.into(), bytemuck::cast(pose), lens)
    }
}
