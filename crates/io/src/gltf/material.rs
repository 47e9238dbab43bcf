//! From a material's JSON to the material.

use gltf::json::validation::Checked::Valid;
use rastrum_math::Rgb;
use rastrum_shading::{
    self as shading, AlphaMode, Channel, ColorInput, Map, Reflectance, ScalarInput, ScaledMap,
};
use rastrum_texture::ColorSpace;

use super::material_json::{Anisotropy, DiffuseTransmission, Extensions, Iridescence, Material, Texture};
use super::texture_info::TextureInfo;
use super::values::{defined, short_name};
use crate::Cause;

/// Makes a material's inputs, and asks for a map only where it has an effect.
struct Inputs<'a>(&'a mut dyn FnMut(&TextureInfo, ColorSpace) -> Option<Map>);

impl Inputs<'_> {
    fn map(&mut self, texture: &Texture, space: ColorSpace, matters: bool) -> Option<Map> {
        texture.as_deref().filter(|_| matters).and_then(|info| self.0(info, space))
    }

    fn color(&mut self, factor: [f32; 3], texture: &Texture) -> ColorInput {
        let factor = Rgb::from(factor.map(|value| value.max(0.0)));
        ColorInput { factor, map: self.map(texture, ColorSpace::Srgb, factor != Rgb::BLACK) }
    }

    fn scalar(&mut self, factor: f32, texture: &Texture, channel: Channel) -> ScalarInput {
        // Alpha is linear in either space, and the rest of such an image is used as colour.
        let space = if channel == Channel::Alpha { ColorSpace::Srgb } else { ColorSpace::Linear };
        ScalarInput { factor: factor.clamp(0.0, 1.0), map: self.map(texture, space, factor > 0.0), channel }
    }

    fn scaled(&mut self, texture: &Texture) -> Option<ScaledMap> {
        Some(ScaledMap::new(self.map(texture, ColorSpace::Linear, true)?, texture.as_ref()?.scale()))
    }
}

/// The factor, times a middling value in place of a map.
fn typical(input: &ScalarInput) -> f32 {
    input.factor * if input.map.is_some() { 0.5 } else { 1.0 }
}

/// The Blinn-Phong exponent whose highlight is as wide as a roughness makes it: 2/α² − 2, with α = r².
fn exponent(roughness: f32) -> f32 {
    let alpha = roughness * roughness;
    (2.0 / (alpha * alpha) - 2.0).clamp(1.0, 1024.0)
}

impl Material {
    /// Whether it needs tangents and, if so, the map that they should suit, if it has one.
    pub fn tangent_map(&self) -> Option<Option<&TextureInfo>> {
        let Extensions { unlit, clearcoat: coat, anisotropy, .. } = &self.extensions;
        let of_coat = coat.clearcoat_normal_texture.as_deref().filter(|_| coat.clearcoat_factor > 0.0);
        match self.normal_texture.as_deref().or(of_coat) {
            _ if unlit.is_some() => None,
            Some(normal_map) => Some(Some(normal_map)),
            None => {
                (anisotropy.anisotropy_strength > 0.0).then_some(anisotropy.anisotropy_texture.as_deref())
            }
        }
    }

    /// The bytes of the parts that the material will keep in boxes.
    pub fn boxed_size(&self) -> usize {
        let Extensions { anisotropy, iridescence, diffuse_transmission, .. } = &self.extensions;
        let parts = [
            (anisotropy.anisotropy_strength, size_of::<shading::Anisotropy>()),
            (iridescence.iridescence_factor, size_of::<shading::Iridescence>()),
            (diffuse_transmission.diffuse_transmission_factor, size_of::<shading::DiffuseTransmission>()),
        ];
        parts.iter().filter(|(factor, _)| *factor > 0.0).map(|(_, size)| size).sum()
    }

    /// Whether the alpha of its colour cuts out or blends.
    pub fn uses_alpha(&self) -> bool {
        matches!(
            self.alpha_mode,
            Some(Valid(gltf::material::AlphaMode::Mask | gltf::material::AlphaMode::Blend))
        )
    }

    /// The material, with the map that `map` gives for each texture that it needs.
    pub fn convert(
        &self,
        map: &mut dyn FnMut(&TextureInfo, ColorSpace) -> Option<Map>,
    ) -> Result<shading::Material, Cause> {
        let mut inputs = Inputs(map);
        let core = &self.pbr_metallic_roughness;
        let (factor, texture) = match &self.extensions.glossy {
            Some(glossy) => (glossy.diffuse_factor, &glossy.diffuse_texture),
            None => (core.base_color_factor, &core.base_color_texture),
        };
        let [r, g, b, alpha] = factor.unwrap_or([1.0; 4]).map(|value| value.max(0.0));
        let mut material = shading::Material {
            name: short_name(self.name.as_deref()),
            base_color: ColorInput {
                factor: [r, g, b].into(),
                map: inputs.map(texture, ColorSpace::Srgb, true),
            },
            opacity: alpha.min(1.0).into(),
            alpha_mode: match self.alpha_mode.map(|mode| defined(mode, "alphaMode")).transpose()? {
                Some(gltf::material::AlphaMode::Mask) => AlphaMode::Mask(self.alpha_cutoff.unwrap_or(0.5)),
                Some(gltf::material::AlphaMode::Blend) => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            },
            double_sided: self.double_sided,
            ..shading::Material::default()
        };
        if self.extensions.unlit.is_some() {
            material.reflectance = Reflectance::Unlit;
        } else {
            self.add_reflection(&mut material, &mut inputs);
            self.add_layers(&mut material, &mut inputs);
        }
        material.validate()?;
        Ok(material)
    }

    fn add_reflection(&self, material: &mut shading::Material, inputs: &mut Inputs) {
        if let Some(glossy) = &self.extensions.glossy {
            let texture = &glossy.specular_glossiness_texture;
            let glossiness = inputs.scalar(glossy.glossiness_factor.unwrap_or(1.0), texture, Channel::Alpha);
            material.specular = inputs.color(glossy.specular_factor.unwrap_or([1.0; 3]), texture);
            material.shininess = exponent(1.0 - typical(&glossiness)).into();
            material.glossiness = Some(glossiness);
            return;
        }
        let core = &self.pbr_metallic_roughness;
        let specular = &self.extensions.specular;
        let texture = &core.metallic_roughness_texture;
        material.metallic = inputs.scalar(core.metallic_factor.unwrap_or(1.0), texture, Channel::Blue);
        material.roughness = inputs.scalar(core.roughness_factor.unwrap_or(1.0), texture, Channel::Green);
        material.ior = self.extensions.ior.ior.unwrap_or(1.5);
        material.specular_weight = inputs.scalar(
            specular.specular_factor.unwrap_or(1.0),
            &specular.specular_texture,
            Channel::Alpha,
        );
        material.specular_tint = inputs
            .color(specular.specular_color_factor.unwrap_or([1.0; 3]), &specular.specular_color_texture);

        // For Phong and Blinn-Phong: a dielectric's 4%, gathered into a highlight of the same width.
        let shininess = exponent(typical(&material.roughness));
        material.shininess = shininess.into();
        material.specular = Rgb::splat((0.04 * (shininess + 8.0) / 8.0).min(0.8)).into();
    }

    fn volume(&self, inputs: &mut Inputs) -> Option<shading::Volume> {
        let Extensions { transmission, volume, dispersion, .. } = &self.extensions;
        let matters = volume.thickness_factor > 0.0 && transmission.transmission_factor > 0.0;
        matters.then(|| shading::Volume {
            thickness: ScalarInput {
                factor: volume.thickness_factor,
                map: inputs.map(&volume.thickness_texture, ColorSpace::Linear, true),
                channel: Channel::Green,
            },
            attenuation_color: Rgb::from(volume.attenuation_color.unwrap_or([1.0; 3])).clamp(0.0, 1.0),
            // Some exporters write 0 where nothing is absorbed.
            attenuation_distance: volume
                .attenuation_distance
                .filter(|&far| far > 0.0)
                .unwrap_or(f32::INFINITY),
            dispersion: dispersion.dispersion.max(0.0),
        })
    }

    fn add_layers(&self, material: &mut shading::Material, inputs: &mut Inputs) {
        let Extensions { emission, transmission, clearcoat: coat, sheen, .. } = &self.extensions;
        material.normal = inputs.scaled(&self.normal_texture);
        material.occlusion = inputs.scaled(&self.occlusion_texture);
        let strength = emission.emissive_strength.unwrap_or(1.0);
        let emissive =
            inputs.color(self.emissive_factor.map(|value| value * strength), &self.emissive_texture);
        // Without its map, which is mostly black, the whole surface would glow.
        if emissive.map.is_some() || self.emissive_texture.is_none() {
            material.emissive = emissive;
        }
        material.transmission =
            inputs.scalar(transmission.transmission_factor, &transmission.transmission_texture, Channel::Red);
        material.volume = self.volume(inputs);
        material.clearcoat = (coat.clearcoat_factor > 0.0).then(|| shading::Clearcoat {
            weight: inputs.scalar(coat.clearcoat_factor, &coat.clearcoat_texture, Channel::Red),
            roughness: inputs.scalar(
                coat.clearcoat_roughness_factor,
                &coat.clearcoat_roughness_texture,
                Channel::Green,
            ),
            normal: inputs.scaled(&coat.clearcoat_normal_texture),
        });
        material.sheen = sheen.sheen_color_factor.iter().any(|&value| value > 0.0).then(|| shading::Sheen {
            color: inputs.color(sheen.sheen_color_factor, &sheen.sheen_color_texture),
            roughness: inputs.scalar(
                sheen.sheen_roughness_factor,
                &sheen.sheen_roughness_texture,
                Channel::Alpha,
            ),
        });
        material.anisotropy = self.extensions.anisotropy.convert(inputs).map(Box::new);
        material.iridescence = self.extensions.iridescence.convert(inputs).map(Box::new);
        material.diffuse_transmission = self.extensions.diffuse_transmission.convert(inputs).map(Box::new);
    }
}

impl Anisotropy {
    fn convert(&self, inputs: &mut Inputs) -> Option<shading::Anisotropy> {
        (self.anisotropy_strength > 0.0).then(|| shading::Anisotropy {
            strength: self.anisotropy_strength.min(1.0),
            rotation: self.anisotropy_rotation,
            map: inputs.map(&self.anisotropy_texture, ColorSpace::Linear, true),
        })
    }
}

impl Iridescence {
    fn convert(&self, inputs: &mut Inputs) -> Option<shading::Iridescence> {
        let unset = shading::Iridescence::default();
        (self.iridescence_factor > 0.0).then(|| shading::Iridescence {
            weight: inputs.scalar(self.iridescence_factor, &self.iridescence_texture, Channel::Red),
            ior: self.iridescence_ior.unwrap_or(unset.ior).max(1.0),
            thickness: self.iridescence_thickness_maximum.unwrap_or(unset.thickness).max(0.0),
            thinnest: self.iridescence_thickness_minimum.unwrap_or(unset.thinnest).max(0.0),
            thickness_map: inputs.map(&self.iridescence_thickness_texture, ColorSpace::Linear, true),
        })
    }
}

impl DiffuseTransmission {
    fn convert(&self, inputs: &mut Inputs) -> Option<shading::DiffuseTransmission> {
        let factor = self.diffuse_transmission_factor;
        let color = self.diffuse_transmission_color_factor.unwrap_or([1.0; 3]);
        (factor > 0.0).then(|| shading::DiffuseTransmission {
            weight: inputs.scalar(factor, &self.diffuse_transmission_texture, Channel::Alpha),
            color: inputs.color(color, &self.diffuse_transmission_color_texture),
        })
    }
}
