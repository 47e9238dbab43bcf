//! The state of materials, textures and lights.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use rastrum::nalgebra::{Unit, Vector3};
use rastrum::shading::{
    AlphaMode, Anisotropy, Channel, Clearcoat, ColorInput, DiffuseTransmission, ImageMap, Iridescence,
    LightKind, Map, ScalarInput, ScaledMap, Sheen, Volume,
};
use rastrum::texture::{ColorSpace, Mipmapping, Sampler, TexelFilter, Texture, Wrap};
use rastrum::{Filter, Light, Material, Reflectance, Rgb};

use super::shared::{resolve, share};
use super::state::{Items, Saved, State, choices, conversions, records, tuple};
use crate::jobs::{self, Length};
use crate::texture::texture_of;

records! {
    Material {
        name, reflectance, base_color, opacity, alpha_mode, double_sided, emissive, occlusion, normal, bump,
        ambient, specular, shininess, metallic, roughness, glossiness, ior, specular_weight, specular_tint,
        transmission, volume, clearcoat, sheen, anisotropy, iridescence, diffuse_transmission,
    }
    Volume { thickness, attenuation_color, attenuation_distance, dispersion }
    Clearcoat { weight, roughness, normal }
    Sheen { color, roughness }
    Anisotropy { strength, rotation, map }
    Iridescence { weight, ior, thickness, thinnest, thickness_map }
    DiffuseTransmission { weight, color }
    ColorInput { factor, map }
    ScalarInput { factor, map, channel }
    ScaledMap { map, scale }
    ImageMap { texture, sampler, uv_set, transform }
    Sampler { filter, wrap }
    Rgb { r, g, b }
}

choices! {
    Reflectance { Pbr, BlinnPhong, Phong, Lambert, Ambient, Unlit }
    AlphaMode { Opaque, Mask(cutoff), Blend }
    Channel { Red, Green, Blue, Alpha }
    ColorSpace { Srgb, Linear }
    Wrap { Repeat, Mirror, Clamp }
    Filter { Nearest, Bilinear, Bicubic, Trilinear, Sharp, Anisotropic, Mixed { magnify, minify, mipmapping } }
    TexelFilter { Nearest, Linear }
    Mipmapping { Off, Nearest, Linear }
    LightKind { Directional { toward }, Point { position }, Spot { position, axis, inner, outer } }
}

conversions! {
    Unit<Vector3<f64>> as Vector3<f64> { |unit| **unit, |vector| Ok(Unit::new_unchecked(vector)) }
    Light as (LightKind, Rgb, Option<f64>) { |light| (*light.kind(), light.intensity(), light.range()), light_of }
}

fn light_of(
    (kind, intensity, range): (LightKind, Rgb, Option<f64>),
) -> Result<Light, Box<dyn std::error::Error>> {
    let light = match kind {
        LightKind::Directional { toward } => Light::directional(*toward, intensity),
        LightKind::Point { position } => Light::point(position, intensity),
        LightKind::Spot { position, axis, inner, outer } => {
            Light::spot(position, *axis, [inner, outer], intensity)
        }
    }?;
    Ok(range.map_or(Ok(light), |range| light.with_range(range))?)
}

impl State for Map {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        match self {
            Self::Image(image) => image.save(py),
            // Keywords add these while drawing, so no scene of Python's holds one.
            Self::Solid(_) => Err(PyTypeError::new_err("a solid texture cannot be pickled")),
        }
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        ImageMap::restore(state).map(Self::Image)
    }
}

impl State for Texture {
    fn save<'py>(&self, py: Python<'py>) -> Saved<'py> {
        share(py, self, self.source().as_ptr().addr(), |texture, py| {
            tuple(
                py,
                [u8::save_all(texture.source(), py), texture.size().save(py), texture.color_space().save(py)],
            )
        })
    }

    fn restore(state: &Bound<PyAny>) -> PyResult<Self> {
        resolve(state, |state| {
            let mut items = Items::of(state)?;
            let pixels: Vec<u8> = items.take()?;
            let size = items.take()?;
            let space = items.take()?;
            // A worker that unpickles must not start a thread for each core.
            let threads = 1;
            jobs::run(state.py(), threads, Length::of_bytes(pixels.len()), move |_| {
                texture_of(&pixels, size, space)
            })
        })
    }
}
