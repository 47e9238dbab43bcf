//! Frames on their way to Python.

use std::sync::Mutex;

use pyo3::prelude::*;
use rastrum::job::Error;
use rastrum::{Camera, Frame, Layer, Renderer, Scene, Settings};

use crate::buffer::{Buffer, Pixel};
use crate::error::not_granted;
use crate::locked;
use crate::moment::Moment;
use crate::notes::Notes;

/// Those that no call is using. Each keeps its working memory and its last scene's shadows.
static RENDERERS: Mutex<Vec<Renderer>> = Mutex::new(Vec::new());

/// A frame with its camera.
#[derive(IntoPyObject)]
pub struct Drawn(
    /// The name of each buffer, and its pixels if it was drawn.
    Vec<(&'static str, Option<Buffer>)>,
    Notes,
);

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
pub fn draw(scene: &Scene, camera: &Camera, settings: &Settings) -> Result<(Frame, Notes), Error> {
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
        color: spare(outputs.color, size)?,
        linear: spare(outputs.linear, size)?,
        depth: spare(outputs.depth, size)?,
        normals: spare(outputs.normals, size)?,
        ids: spare(outputs.ids, size)?,
        triangles: spare(outputs.triangles, size)?,
        barycentrics: spare(outputs.barycentrics, size)?,
        positions: spare(outputs.positions, size)?,
        object_coordinates: spare(outputs.object_coordinates, size)?,
        uvs: spare(outputs.uvs, size)?,
        flow: spare(outputs.flow, size)?,
        attributes: spare_attributes(scene, settings)?,
        ..Frame::default()
    };
    let mut renderer = locked(&RENDERERS).pop().unwrap_or_default();
    renderer.render_into(scene, camera, settings, &mut frame)?;
    locked(&RENDERERS).push(renderer);
    let notes = Notes::of(&frame, outputs.objects, Moment::new(scene, camera));
    Ok((frame, notes))
}

/// Past the memory limit there is none, and the renderer refuses the frame.
fn spare_attributes(scene: &Scene, settings: &Settings) -> Result<Vec<f32>, Error> {
    let channels = if settings.outputs.attributes { scene.attribute_channels() } else { 0 };
    let values = settings.size[0] as usize * settings.size[1] as usize * channels;
    if values == 0 || (values * size_of::<f32>()) as u64 > settings.memory {
        return Ok(Vec::new());
    }
    Buffer::spare(values).ok_or_else(|| not_granted("the frame"))
}

/// Only with the GIL, which dropping a [`Buffer`] needs.
impl From<(Frame, Notes)> for Drawn {
    fn from((frame, notes): (Frame, Notes)) -> Self {
        let size = frame.size;
        let shape = frame.shape(Layer::Attributes);
        let buffers = [
            Buffer::of_picture(frame.color, size),
            Buffer::of_picture(frame.linear, size),
            Buffer::of_picture(frame.depth, size),
            Buffer::of_picture(frame.normals, size),
            Buffer::of_picture(frame.ids, size),
            Buffer::of_picture(frame.triangles, size),
            Buffer::of_picture(frame.barycentrics, size),
            Buffer::of_picture(frame.positions, size),
            Buffer::of_picture(frame.object_coordinates, size),
            Buffer::of_picture(frame.uvs, size),
            Buffer::of_picture(frame.flow, size),
            (!frame.attributes.is_empty()).then(|| Buffer::with_shape(frame.attributes, &shape)),
        ];
        let buffers: [_; Layer::ALL.len()] = buffers;
        Self(Layer::ALL.map(Layer::field).into_iter().zip(buffers).collect(), notes)
    }
}
