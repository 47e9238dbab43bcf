//! A frame's buffers on their way back from Python, to be shown or saved.

use std::io::Write;
use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rastrum::io::{OutputFormat, WriteError, depth_png_warning, write_depth_png, write_picture};
use rastrum::job::{Error, Value};
use rastrum::{Frame, Layer, Outputs};

use crate::error::exception;
use crate::jobs::{self, Length};
use crate::options::{Plain, layer};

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
            (OutputFormat::Npy, _) | (OutputFormat::Exr, Layer::Depth | Layer::Linear) => {
                frame.write_values(layer, format, &mut file)
            }
            _ => write_picture(&mut file, format, frame.size, frame.view(layer)?.as_flattened()),
        };
        written.map_err(|cause| WriteError { path: name.into(), cause })?;
        Ok(file)
    }

    /// A frame with this buffer alone, and its layer.
    fn into_frame(self) -> Result<(Frame, Layer), Error> {
        let Self(name, size, bytes) = self;
        let pixels = u128::from(size[0]) * u128::from(size[1]);
        let refusal = || Error::Usage(format!("these are not a frame's {name:?}"));
        let layer = layer(&name).ok_or_else(refusal)?;
        let attribute_channels = (bytes.len() as u128 / pixels.max(1)) as usize / size_of::<f32>();
        let mut frame = Frame { attribute_channels, ..Frame::default() };
        let pixel_bytes = layer.pixel_bytes() * frame.channels(layer) / layer.channels();
        if pixels * pixel_bytes as u128 != bytes.len() as u128 {
            return Err(refusal());
        }

        frame.resize(size, Outputs::NONE.with(layer));
        frame.bytes_mut()[layer as usize].copy_from_slice(&bytes);
        Ok((frame, layer))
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

/// Writes depth as a 16-bit PNG. Returns a warning if some of it did not fit.
#[pyfunction]
pub fn save_depth_png(
    py: Python,
    pixels: Pixels,
    path: PathBuf,
    scale: Plain,
    threads: usize,
) -> PyResult<Option<String>> {
    let name = path.clone();
    let (content, warning) = jobs::run(py, threads, pixels.length(), move |_| {
        let scale = f64::named("depth_scale", &scale.0)?;
        if scale <= 0.0 {
            return Err(Error::usage("depth_scale must be above 0"));
        }
        let (frame, _) = pixels.into_frame()?;
        let mut file = Vec::new();
        let written = write_depth_png(&mut file, frame.size, &frame.depth, scale);
        let all_fit = written.map_err(|cause| WriteError { path: name, cause })?;
        Ok((file, (!all_fit).then(|| depth_png_warning(scale))))
    })?;
    write(py, &content, path)?;
    Ok(warning)
}

/// Writes a file as a whole, or else leaves an old one as it was.
#[pyfunction]
pub fn write(py: Python, content: &[u8], path: PathBuf) -> PyResult<()> {
    let written = py.detach(|| rastrum::io::save(path, |file| file.write_all(content)));
    written.map_err(|cause| exception(py, cause.into()))
}
