//! Textures from arrays.

use bytemuck::pod_collect_to_vec;
use image::{DynamicImage, ImageBuffer};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rastrum::job::Error;
use rastrum::texture::ColorSpace;

use crate::jobs::{self, Length};
use crate::pickling::{Recipe, recipe};

pub fn color_space(is_srgb: bool) -> ColorSpace {
    if is_srgb { ColorSpace::Srgb } else { ColorSpace::Linear }
}

/// An image with its mip levels, which any number of meshes can share.
#[pyclass(frozen, from_py_object, module = "rastrum._rastrum")]
#[derive(Clone)]
pub struct Texture(pub rastrum::texture::Texture);

/// The length of the pixels tells their type, as in [`source`](rastrum::texture::Texture::source).
pub fn texture_of(
    pixels: &[u8],
    size: [u32; 2],
    space: ColorSpace,
) -> Result<rastrum::texture::Texture, Error> {
    let [width, height] = size;
    let image = match pixels.len() / (width as usize * height as usize).max(1) {
        1 => ImageBuffer::from_raw(width, height, pixels.to_vec()).map(DynamicImage::ImageLuma8),
        3 => ImageBuffer::from_raw(width, height, pixels.to_vec()).map(DynamicImage::ImageRgb8),
        8 => ImageBuffer::from_raw(width, height, pod_collect_to_vec(pixels)).map(DynamicImage::ImageRgba16),
        12 => ImageBuffer::from_raw(width, height, pod_collect_to_vec(pixels)).map(DynamicImage::ImageRgb32F),
        16 => {
            ImageBuffer::from_raw(width, height, pod_collect_to_vec(pixels)).map(DynamicImage::ImageRgba32F)
        }
        _ => ImageBuffer::from_raw(width, height, pixels.to_vec()).map(DynamicImage::ImageRgba8),
    };
    let image = image.expect("the pixels fill the texture");
    Ok(rastrum::texture::Texture::new(image, space)?)
}

#[pymethods]
impl Texture {
    #[new]
    fn new(
        py: Python,
        pixels: PyBackedBytes,
        size: [u32; 2],
        is_srgb: bool,
        threads: usize,
    ) -> PyResult<Self> {
        let length = Length::of_bytes(pixels.len());
        jobs::run(py, threads, length, move |_| texture_of(&pixels, size, color_space(is_srgb)).map(Self))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py>> {
        recipe(py, "Texture", &self.0)
    }
}
