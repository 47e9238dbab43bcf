//! A frame's buffers on their way back from Python, to be shown or saved.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bytemuck::pod_collect_to_vec;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rastrum::io::{OutputFormat, WriteError, write_depth_exr, write_linear_exr, write_npy, write_picture};
use rastrum::{Error, Frame, Layer};

use crate::error::exception;
use crate::jobs::{self, Length};

/// One of a frame's buffers: its name, the picture's size, and its bytes.
#[derive(FromPyObject)]
pub struct Pixels(String, [u32; 2], PyBackedBytes);

impl Pixels {
    fn length(&self) -> Length {
        Length::of_bytes(self.2.len())
    }

    /// The bytes of a file. NPY holds values, and EXR those of depth and linear colour. All else is a
    /// picture to look at.
    fn encode(self, format: OutputFormat, name: &Path) -> Result<Vec<u8>, Error> {
        let (frame, layer) = self.into_frame()?;
        let mut file = Vec::new();
        let written = match (format, layer) {
            (OutputFormat::Npy, _) => write_values(&mut file, &frame, layer),
            (OutputFormat::Exr, Layer::Depth) => write_depth_exr(&mut file, frame.size, &frame.depth),
            (OutputFormat::Exr, _) if !frame.linear.is_empty() => {
                write_linear_exr(&mut file, frame.size, frame.linear.as_flattened())
            }
            _ => write_picture(&mut file, format, frame.size, frame.view(layer)?.as_flattened()),
        };
        written.map_err(|cause| WriteError { path: name.into(), cause })?;
        Ok(file)
    }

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

fn write_values(out: impl Write, frame: &Frame, layer: Layer) -> io::Result<()> {
    let [width, height] = frame.size.map(|side| side as usize);
    match layer {
        Layer::Color => write_npy(out, &[height, width, 4], frame.linear.as_flattened()),
        Layer::Depth => write_npy(out, &[height, width], &frame.depth),
        Layer::Normals => write_npy(out, &[height, width, 3], frame.normals.as_flattened()),
        Layer::Ids => write_npy(out, &[height, width], &frame.ids),
        Layer::Triangles => write_npy(out, &[height, width], &frame.triangles),
        Layer::Barycentrics => write_npy(out, &[height, width, 3], frame.barycentrics.as_flattened()),
    }
}

/// A buffer as the bytes of an RGBA picture.
#[pyfunction]
pub fn view(py: Python, pixels: Pixels, threads: usize) -> PyResult<Vec<u8>> {
    jobs::run(py, threads, pixels.length(), |_| {
        let (frame, layer) = pixels.into_frame()?;
        Ok(frame.view(layer)?.into_owned().into_flattened())
    })
}

/// A buffer as a PNG file.
#[pyfunction]
pub fn png(py: Python, pixels: Pixels, threads: usize) -> PyResult<Vec<u8>> {
    jobs::run(py, threads, pixels.length(), |_| pixels.encode(OutputFormat::Png, "PNG".as_ref()))
}

/// Writes a buffer in the format that the extension names.
#[pyfunction]
pub fn save(py: Python, pixels: Pixels, path: PathBuf, threads: usize) -> PyResult<()> {
    let name = path.clone();
    // A job that outlived its call could replace a later call's file, so the job only encodes.
    let content = jobs::run(py, threads, pixels.length(), move |_| {
        let formats = [OutputFormat::PICTURES, &[OutputFormat::Npy]].concat();
        pixels.encode(OutputFormat::from_path(&name, &formats)?, &name)
    })?;
    write(py, &content, path)
}

/// Writes a file as a whole, or else leaves an old one as it was.
#[pyfunction]
pub fn write(py: Python, content: &[u8], path: PathBuf) -> PyResult<()> {
    let written = py.detach(|| rastrum::io::save(path, |file| file.write_all(content)));
    written.map_err(|cause| exception(py, cause.into()))
}
