//! Materials and textures from keywords and arrays.

use image::{DynamicImage, ImageBuffer};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rastrum::job::Value;
use rastrum::shading::{AlphaMode, Channel, ColorInput, Map, ScalarInput, ScaledMap};
use rastrum::texture::ColorSpace;
use rastrum::{Error, Material, Mesh, Rgb};

use crate::threads;

pub fn color_space(is_srgb: bool) -> ColorSpace {
    if is_srgb { ColorSpace::Srgb } else { ColorSpace::Linear }
}

/// An image with its mip levels, which any number of meshes can share.
#[pyclass(frozen, from_py_object, module = "rastrum._rastrum")]
#[derive(Clone)]
pub struct Texture(rastrum::texture::Texture);

#[pymethods]
impl Texture {
    /// Takes RGBA pixels with 8 or 16 bits in each channel.
    #[new]
    fn new(
        py: Python,
        pixels: PyBackedBytes,
        size: [u32; 2],
        is_srgb: bool,
        threads: usize,
    ) -> PyResult<Self> {
        threads::run(py, threads, move || {
            let [width, height] = size;
            let image = if pixels.len() == 4 * width as usize * height as usize {
                ImageBuffer::from_raw(width, height, pixels.to_vec()).map(DynamicImage::ImageRgba8)
            } else {
                ImageBuffer::from_raw(width, height, bytemuck::pod_collect_to_vec(&pixels))
                    .map(DynamicImage::ImageRgba16)
            };
            let image = image.ok_or_else(|| Error::Usage("the pixels do not fill the texture".into()))?;
            Ok(Self(rastrum::texture::Texture::new(image, color_space(is_srgb))?))
        })
    }
}

/// The keywords of `rastrum.Material`. Numbers and colours are in the command line's words.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Look {
    color: Option<String>,
    texture: Option<Texture>,
    opacity: Option<String>,
    alpha_mode: Option<String>,
    alpha_cutoff: Option<String>,
    double_sided: Option<String>,
    metallic: Option<String>,
    roughness: Option<String>,
    metallic_roughness_map: Option<Texture>,
    normal_map: Option<Texture>,
    occlusion_map: Option<Texture>,
    emissive: Option<String>,
    emissive_map: Option<Texture>,
}

fn parsed<T: Value>(name: &str, text: &Option<String>) -> Result<Option<T>, Error> {
    let parse = |text: &String| {
        T::from_text(text).map_err(|reason| Error::Usage(format!("{name} cannot be {text:?}: {reason}")))
    };
    text.as_ref().map(parse).transpose()
}

fn map(texture: &Option<Texture>) -> Option<Map> {
    texture.as_ref().map(|texture| texture.0.clone().into())
}

impl Look {
    /// The keywords over a mesh's default material. As in glTF, a map without a factor counts in full.
    pub fn over(&self, base: &Material, mesh: &Mesh) -> Result<Material, Error> {
        let color = |name, text, texture: &Option<Texture>, base: &ColorInput| -> Result<_, Error> {
            let unset = if texture.is_some() { Rgb::WHITE } else { base.factor };
            Ok(ColorInput { factor: parsed(name, text)?.unwrap_or(unset), map: map(texture) })
        };
        let packed = |name, text, channel, base: &ScalarInput| -> Result<_, Error> {
            let map = map(&self.metallic_roughness_map);
            let unset = if map.is_some() { 1.0 } else { base.factor };
            Ok(ScalarInput { factor: parsed(name, text)?.unwrap_or(unset), map, channel })
        };
        let mut material = Material {
            base_color: color("color", &self.color, &self.texture, &base.base_color)?,
            emissive: color("emissive", &self.emissive, &self.emissive_map, &base.emissive)?,
            opacity: parsed("opacity", &self.opacity)?.unwrap_or(base.opacity.factor).into(),
            metallic: packed("metallic", &self.metallic, Channel::Blue, &base.metallic)?,
            roughness: packed("roughness", &self.roughness, Channel::Green, &base.roughness)?,
            normal: map(&self.normal_map).map(|map| ScaledMap::new(map, 1.0)),
            occlusion: map(&self.occlusion_map).map(|map| ScaledMap::new(map, 1.0)),
            double_sided: parsed("double_sided", &self.double_sided)?.unwrap_or(base.double_sided),
            ..base.clone()
        };
        material.alpha_mode = self.alpha_mode(&material, mesh)?;
        material.validate()?;
        if material.maps().next().is_some() && mesh.uvs(0).is_none() {
            return Err(Error::Usage("a texture or a map needs uvs".into()));
        }
        Ok(material)
    }

    /// Unless it is named, a mesh is blended if its alpha may be below 1 anywhere.
    fn alpha_mode(&self, material: &Material, mesh: &Mesh) -> Result<AlphaMode, Error> {
        let is_translucent = material.opacity.factor < 1.0
            || material.base_color.map.as_ref().is_some_and(Map::has_alpha)
            || mesh.colors().is_some_and(|colors| colors.iter().any(|color| color.w < 1.0));
        let cutoff = parsed("alpha_cutoff", &self.alpha_cutoff)?;
        match self.alpha_mode.as_deref().or(cutoff.and(Some("mask"))) {
            None if is_translucent => Ok(AlphaMode::Blend),
            None | Some("opaque") => Ok(AlphaMode::Opaque),
            Some("blend") => Ok(AlphaMode::Blend),
            Some("mask") => Ok(AlphaMode::Mask(cutoff.unwrap_or(0.5))),
            Some(other) => Err(Error::Usage(format!(
                "alpha_mode cannot be {other:?}: expected one of opaque, mask, blend"
            ))),
        }
    }
}
