//! Frames on their way to Python, and back again to be shown or saved.

use std::path::PathBuf;
use std::sync::Mutex;

use bytemuck::pod_collect_to_vec;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rastrum::io::{OutputFormat, WriteError, write_picture};
use rastrum::nalgebra::{Matrix4, Vector3};
use rastrum::{Camera, Error, Frame, Layer, Renderer, Scene, Settings};

use crate::buffer::{Buffer, Pixel};
use crate::{locked, threads};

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
    fn spare<T: Pixel>(wanted: bool, size: [u32; 2]) -> Vec<T> {
        if wanted { Buffer::spare(size) } else { Vec::new() }
    }
    let Settings { size, outputs, .. } = *settings;
    let mut frame = Frame {
        color: spare(outputs.color, size),
        linear: spare(outputs.linear, size),
        depth: spare(outputs.depth, size),
        normals: spare(outputs.normals, size),
        ids: spare(outputs.ids, size),
        triangles: spare(outputs.triangles, size),
        barycentrics: spare(outputs.barycentrics, size),
        ..Frame::default()
    };
    let mut renderer = locked(&RENDERERS).pop().unwrap_or_default();
    renderer.render_into(scene, camera, settings, &mut frame)?;
    locked(&RENDERERS).push(renderer);
    Ok((frame, camera.clone()))
}

/// Only with the GIL, which dropping a [`Buffer`] needs.
impl From<(Frame, Camera)> for Drawn {
    fn from((frame, camera): (Frame, Camera)) -> Self {
        let (size, projection) = (frame.size, frame.projection.expect("a drawn frame has a projection"));
        let buffers = vec![
            ("color", Buffer::new(frame.color, size)),
            ("linear", Buffer::new(frame.linear, size)),
            ("depth", Buffer::new(frame.depth, size)),
            ("normals", Buffer::new(frame.normals, size)),
            ("ids", Buffer::new(frame.ids, size)),
            ("triangles", Buffer::new(frame.triangles, size)),
            ("barycentrics", Buffer::new(frame.barycentrics, size)),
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
        Self(buffers, bytemuck::cast(pose), lens)
    }
}

/// One of a frame's buffers: its name, the picture's size, and its bytes.
#[derive(FromPyObject)]
pub struct Pixels(String, [u32; 2], PyBackedBytes);

impl Pixels {
    /// A frame with this buffer alone, and the layer that shows it.
    fn into_frame(self) -> Result<(Frame, Layer), Error> {
        let Self(name, size, bytes) = self;
        let empty = Frame { size, ..Frame::default() };
        Ok(match name.as_str() {
            "color" => (Frame { color: pod_collect_to_vec(&bytes), ..empty }, Layer::Color),
            "linear" => (Frame { linear: pod_collect_to_vec(&bytes), ..empty }, Layer::Color),
            "depth" => (Frame { depth: pod_collect_to_vec(&bytes), ..empty }, Layer::Depth),
            "normals" => (Frame { normals: pod_collect_to_vec(&bytes), ..empty }, Layer::Normals),
            "ids" => (Frame { ids: pod_collect_to_vec(&bytes), ..empty }, Layer::Ids),
            "triangles" => (Frame { triangles: pod_collect_to_vec(&bytes), ..empty }, Layer::Triangles),
            "barycentrics" => {
                (Frame { barycentrics: pod_collect_to_vec(&bytes), ..empty }, Layer::Barycentrics)
            }
            _ => return Err(Error::Usage(format!("a frame has no {name:?}"))),
        })
    }
}

/// A buffer as the bytes of an RGBA picture.
#[pyfunction]
pub fn view(py: Python, pixels: Pixels, threads: usize) -> PyResult<Vec<u8>> {
    threads::run(py, threads, || {
        let (frame, layer) = pixels.into_frame()?;
        Ok(frame.view(layer)?.into_owned().into_flattened())
    })
}

/// A buffer as a PNG file.
#[pyfunction]
pub fn png(py: Python, pixels: Pixels, threads: usize) -> PyResult<Vec<u8>> {
    threads::run(py, threads, || {
        let ((frame, layer), mut file) = (pixels.into_frame()?, Vec::new());
        write_picture(&mut file, OutputFormat::Png, frame.size, frame.view(layer)?.as_flattened())
            .map_err(|cause| WriteError { path: "PNG".into(), cause })?;
        Ok(file)
    })
}

/// Writes a buffer as a picture, in the format that the extension names.
#[pyfunction]
pub fn save(py: Python, pixels: Pixels, path: PathBuf, threads: usize) -> PyResult<()> {
    threads::run(py, threads, || {
        let (mut frame, layer) = pixels.into_frame()?;
        if layer != Layer::Color {
            frame.color = frame.view(layer)?.into_owned();
        }
        frame.save(path)
    })
}
