//! Materials from keywords.

use pyo3::prelude::*;
use rastrum::io::cut_out_mode;
use rastrum::job::{Error, Value};
use rastrum::shading::{AlphaMode, Channel, ColorInput, Map, ScalarInput, ScaledMap};
use rastrum::{Material, Mesh, Reflectance, Rgb};

use crate::extensions::Extensions;
use crate::options::Plain;
use crate::texture::Texture;

/// The keywords of `rastrum.Material`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Look {
    color: Option<Plain>,
    texture: Option<Texture>,
    opacity: Option<Plain>,
    alpha_mode: Option<Plain>,
    alpha_cutoff: Option<Plain>,
    double_sided: Option<Plain>,
    metallic: Option<Plain>,
    roughness: Option<Plain>,
    metallic_roughness_map: Option<Texture>,
    normal_map: Option<Texture>,
    occlusion_map: Option<Texture>,
    emissive: Option<Plain>,
    emissive_map: Option<Texture>,
    extensions: Extensions,
    classic: Option<Classic>,
}

/// What a Blinn-Phong material has in place of metalness and roughness.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Classic {
    ambient: Option<Plain>,
    specular: Option<Plain>,
    shininess: Option<Plain>,
}

impl Classic {
    fn over(&self, base: Material) -> Result<Material, Error> {
        let with_texture = |factor| ColorInput { factor, map: base.base_color.map.clone() };
        Ok(Material {
            reflectance: Reflectance::BlinnPhong,
            ambient: value("ambient", &self.ambient)?.map(with_texture),
            specular: value("specular", &self.specular)?.unwrap_or(Rgb::BLACK).into(),
            shininess: value("shininess", &self.shininess)?.unwrap_or(base.shininess.factor).into(),
            ..base
        })
    }
}

pub fn value<T: Value>(name: &str, given: &Option<Plain>) -> Result<Option<T>, Error> {
    given.as_ref().map(|given| T::named(name, &given.0)).transpose()
}

pub fn map(texture: &Option<Texture>) -> Option<Map> {
    texture.as_ref().map(|texture| texture.0.clone().into())
}

impl Look {
    /// The keywords over a mesh's default material. As in glTF, a map without a factor counts in full.
    pub fn over(&self, base: &Material, mesh: &Mesh) -> Result<Material, Error> {
        let color = |name, given, texture: &Option<Texture>, base: &ColorInput| -> Result<_, Error> {
            let unset = if texture.is_some() { Rgb::WHITE } else { base.factor };
            Ok(ColorInput { factor: value(name, given)?.unwrap_or(unset), map: map(texture) })
        };
        let packed = |name, given, channel, base: &ScalarInput| -> Result<_, Error> {
            let map = map(&self.metallic_roughness_map);
            let unset = if map.is_some() { 1.0 } else { base.factor };
            Ok(ScalarInput { factor: value(name, given)?.unwrap_or(unset), map, channel })
        };
        let mut material = Material {
            base_color: color("color", &self.color, &self.texture, &base.base_color)?,
            emissive: color("emissive", &self.emissive, &self.emissive_map, &base.emissive)?,
            opacity: value("opacity", &self.opacity)?.unwrap_or(base.opacity.factor).into(),
            metallic: packed("metallic", &self.metallic, Channel::Blue, &base.metallic)?,
            roughness: packed("roughness", &self.roughness, Channel::Green, &base.roughness)?,
            normal: map(&self.normal_map).map(|map| ScaledMap::new(map, 1.0)),
            occlusion: map(&self.occlusion_map).map(|map| ScaledMap::new(map, 1.0)),
            double_sided: value("double_sided", &self.double_sided)?.unwrap_or(base.double_sided),
            ior: self.extensions.ior()?.unwrap_or(base.ior),
            transmission: self.extensions.transmission()?,
            volume: self.extensions.volume()?,
            anisotropy: self.extensions.anisotropy()?.map(Box::new),
            iridescence: self.extensions.iridescence()?.map(Box::new),
            diffuse_transmission: self.extensions.diffuse_transmission()?.map(Box::new),
            // These are set below.
            alpha_mode: base.alpha_mode,
            reflectance: base.reflectance,
            ambient: base.ambient.clone(),
            specular: base.specular.clone(),
            shininess: base.shininess.clone(),
            // These have no keyword. They are named so that a new field does not compile until it is weighed.
            name: base.name.clone(),
            bump: base.bump.clone(),
            glossiness: base.glossiness.clone(),
            specular_weight: base.specular_weight.clone(),
            specular_tint: base.specular_tint.clone(),
            clearcoat: base.clearcoat.clone(),
            sheen: base.sheen.clone(),
        };
        if let Some(classic) = &self.classic {
            material = classic.over(material)?;
        }
        material.alpha_mode = self.alpha_mode(&material, mesh)?;
        material.validate()?;
        if material.maps().next().is_some() && mesh.uvs(0).is_none() {
            return Err(Error::Usage("a texture or a map needs uvs".into()));
        }
        if material.anisotropy.is_some() && mesh.uvs(0).is_none() {
            return Err(Error::Usage("anisotropy needs uvs, which give its direction".into()));
        }
        Ok(material)
    }

    /// Unless it is named, a mesh is blended if its alpha may be below 1 anywhere. A classic material's
    /// texture cuts holes instead, as in an MTL file.
    fn alpha_mode(&self, material: &Material, mesh: &Mesh) -> Result<AlphaMode, Error> {
        let is_translucent = material.opacity.factor < 1.0
            || mesh.colors().is_some_and(|colors| colors.iter().any(|color| color.w < 1.0));
        let unnamed = match (&self.texture, &self.classic) {
            _ if is_translucent => AlphaMode::Blend,
            (Some(texture), Some(_)) => cut_out_mode(&texture.0),
            _ if material.base_color.map.as_ref().is_some_and(Map::has_alpha) => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        };

        let cutoff = value("alpha_cutoff", &self.alpha_cutoff)?;
        let Some(Plain(mode)) = &self.alpha_mode else {
            return Ok(cutoff.map_or(unnamed, AlphaMode::Mask));
        };
        match mode.text() {
            Some("opaque") => Ok(AlphaMode::Opaque),
            Some("blend") => Ok(AlphaMode::Blend),
            Some("mask") => Ok(AlphaMode::Mask(cutoff.unwrap_or(0.5))),
            _ => {
                Err(Error::Usage(format!("alpha_mode cannot be {mode}: expected one of opaque, mask, blend")))
            }
        }
    }
}
