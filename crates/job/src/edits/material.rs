//! The edits of one material.

use rastrum_math::Rgb;
use rastrum_shading::{ColorInput, Map, Material, Reflectance, ScalarInput, ScaledMap};

use super::error::Error;
use super::{Edits, Paint};

impl<T> Paint<T> {
    fn map(&self, extent: f32) -> Result<Option<Map>, Error> {
        self.map.as_ref().map(|swatch| swatch.map(extent)).transpose()
    }
}

impl Paint<Rgb> {
    /// A solid texture gets the colours of what it imitates.
    fn color(&self, extent: f32) -> Result<ColorInput, Error> {
        let map = match self.map(extent)? {
            Some(Map::Solid(solid)) => Some(solid.with_natural_colors().into()),
            other => other,
        };
        Ok(ColorInput { factor: self.factor, map })
    }
}

impl Edits {
    pub(super) fn material(&self, own: &Material, extent: f32) -> Result<Material, Error> {
        let mut material = own.clone();
        material.double_sided = self.double_sided.unwrap_or(own.double_sided);
        if let Some(kd) = &self.kd {
            material.base_color = kd.color(extent)?;
            material.ambient = None;
        }
        if let Some(ka) = &self.ka {
            material.ambient = Some(ka.color(extent)?);
        }
        if let Some(ks) = &self.ks {
            material.specular = ColorInput { factor: ks.factor, map: ks.map(extent)? };
        }
        if let Some(exponent) = &self.exponent {
            material.shininess = ScalarInput { map: exponent.map(extent)?, ..exponent.factor.into() };
        }
        if self.metallic.or(self.roughness).is_some() {
            material.reflectance = Reflectance::Pbr;
            material.glossiness = None;
            material.metallic = self.metallic.map_or(material.metallic, Into::into);
            material.roughness = self.roughness.map_or(material.roughness, Into::into);
        }
        if let Some(texture) = &self.normal_map {
            material.normal = Some(ScaledMap::new(texture.clone(), 1.0));
        }
        if let Some(bump) = &self.bump {
            material.bump = Some(ScaledMap::new(bump.map.map(extent)?, bump.height * extent));
        }
        if let Some(occlusion) = &self.occlusion {
            material.occlusion = Some(ScaledMap::new(occlusion.map(extent)?, 1.0));
        }
        if let Some(wrap) = self.wrap {
            for map in material.maps_mut() {
                if let Map::Image(image) = map {
                    image.sampler.wrap = [wrap; 2];
                }
            }
        }
        Ok(material)
    }
}
