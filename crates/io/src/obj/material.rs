//! What the statements of an MTL material mean.

use std::collections::BTreeMap;

use rastrum_math::{Rgb, srgb_to_linear};
use rastrum_shading::{
    AlphaMode, Channel, Clearcoat, ColorInput, Map, Material, Reflectance, ScalarInput, ScaledMap, Sheen,
};
use rastrum_texture::Texture;

use super::exporter::Habits;
use super::map::{MapStatement, optional_numbers};
use super::roughness::SMOOTHEST_EXPONENT;
use super::slot::Slot;
use crate::assembly::default_material;
use crate::cutout;
use crate::paint::{is_normal_map, roughness_of};
use crate::text::Words;

/// The height of white in a bump map, as a share of the model's diagonal. MTL gives it no unit.
const BUMP_HEIGHT: f64 = 0.005;

/// The statements of one material.
pub(super) struct Definition {
    pub habits: Habits,
    /// A single number fills all three channels.
    constants: BTreeMap<Slot, Rgb>,
    pub maps: BTreeMap<Slot, MapStatement>,
}

impl Definition {
    pub fn new(habits: Habits) -> Self {
        Self { habits, constants: BTreeMap::new(), maps: BTreeMap::new() }
    }

    /// Takes in a statement. False if it would change the look, but cannot be read or is not supported.
    pub fn read(&mut self, keyword: &[u8], arguments: &str) -> bool {
        let name = keyword.strip_prefix(b"map_");
        let Some(slot) = Slot::named(name.unwrap_or(keyword)) else {
            return name.is_none() && !matches!(keyword, b"disp" | b"decal" | b"refl");
        };
        if name.is_some() || matches!(slot, Slot::Bump | Slot::Normal) {
            self.maps.extend(MapStatement::parse(arguments).map(|map| (slot, map)));
            return slot != Slot::Transparency;
        }
        let mut numbers = [0.0; 3];
        let color = match optional_numbers(&mut Words::new(arguments.as_bytes(), 0), 3, &mut numbers) {
            0 => return false,
            3 => numbers,
            _ => [numbers[0]; 3],
        };
        self.constants.insert(slot, color.map(|value| value.max(0.0) as f32).into());
        true
    }

    /// Restates the constants as MTL means them, once the images are read.
    pub fn follow_habits(&mut self) {
        let Habits { maps_roughness, colors_faces, filler } = self.habits;
        let is_textured = self.texture(Slot::Diffuse).is_some();

        if maps_roughness && self.texture(Slot::Exponent).is_some() {
            self.constants.insert(Slot::Exponent, Rgb::splat(SMOOTHEST_EXPONENT));
            self.maps.entry(Slot::Exponent).and_modify(|map| map.channel = Some(Channel::Alpha));
            if self.number(Slot::Specular).is_some_and(|ks| ks > 0.0) {
                let highlight = self.maps[&Slot::Exponent].clone();
                self.maps.entry(Slot::Specular).or_insert(highlight);
            }
        }
        if colors_faces && let Some(kd) = self.constants.get_mut(&Slot::Diffuse) {
            *kd = if is_textured {
                Rgb::WHITE
            } else {
                kd.to_array().map(|value| srgb_to_linear(value.min(1.0))).into()
            };
        }
        if let Some(filler) = filler {
            let may_be_unset = |slot| {
                matches!(slot, Slot::Ambient | Slot::Specular) || (slot == Slot::Diffuse && is_textured)
            };
            self.constants.retain(|&slot, constant| !(may_be_unset(slot) && *constant == Rgb::splat(filler)));
        }
    }

    fn texture(&self, slot: Slot) -> Option<&Texture> {
        self.maps.get(&slot)?.texture.as_ref()
    }

    /// What the alpha of the diffuse map does to a material that is otherwise opaque, if anything.
    pub fn cut_out(&self) -> Option<AlphaMode> {
        let texture = self.texture(Slot::Diffuse).filter(|_| self.opacity().1 == AlphaMode::Opaque)?;
        Some(cutout::cut_out_mode(texture)).filter(|&mode| mode != AlphaMode::Opaque)
    }

    fn number(&self, slot: Slot) -> Option<f32> {
        self.constants.get(&slot).map(|constant| constant.r)
    }

    /// The slot's map if it was read, and the constant that multiplies it.
    fn input(&self, slot: Slot) -> Option<(Rgb, Option<Map>)> {
        let constant = self.constants.get(&slot).copied();
        let Some(statement) = self.maps.get(&slot) else { return Some((constant?, None)) };
        // Maya and others write zero where a map takes the constant's place.
        let constant = constant.filter(|constant| constant.peak() > 0.0);
        match statement.image() {
            Some(image) => Some((
                constant.unwrap_or(Rgb::WHITE).scaled(statement.gain).clamp(0.0, f32::MAX),
                Some(image.into()),
            )),
            None => Some((constant?, None)),
        }
    }

    fn color(&self, slot: Slot) -> Option<ColorInput> {
        self.input(slot).map(|(factor, map)| ColorInput { factor, map })
    }

    fn scalar(&self, slot: Slot) -> Option<ScalarInput> {
        let channel = self.maps.get(&slot).and_then(|map| map.channel).unwrap_or_default();
        self.input(slot).map(|(factor, map)| ScalarInput { factor: factor.r, map, channel })
    }

    /// For the parameters that run from 0 to 1.
    fn fraction(&self, slot: Slot) -> Option<ScalarInput> {
        self.scalar(slot).map(|input| ScalarInput { factor: input.factor.min(1.0), ..input })
    }

    /// `model_size` is the diagonal of the model's bounds.
    pub fn material(&self, model_size: f64) -> Material {
        let plain = default_material(false);
        let base_color = self.color(Slot::Diffuse).unwrap_or(plain.base_color.clone());
        let (specular, shininess, matching_roughness) = self.highlight(&plain);
        let roughness = self.fraction(Slot::Roughness);
        let metallic = self.fraction(Slot::Metallic);
        let (opacity, alpha_mode) = self.opacity();
        let (normal, bump) = self.relief(model_size);
        let roughness_of_sheen = roughness.clone().unwrap_or(plain.roughness.clone());
        Material {
            reflectance: if roughness.is_some() || metallic.is_some() {
                Reflectance::Pbr
            } else {
                Reflectance::BlinnPhong
            },
            // Where the diffuse colour has a map, an ambient colour without one would wash it out.
            ambient: self
                .color(Slot::Ambient)
                .map(|ka| ColorInput { map: ka.map.or(base_color.map.clone()), ..ka }),
            base_color,
            specular,
            shininess,
            opacity,
            alpha_mode,
            normal,
            bump,
            emissive: self.color(Slot::Emissive).unwrap_or_default(),
            roughness: roughness.unwrap_or(matching_roughness.into()),
            metallic: metallic.unwrap_or_default(),
            // Exporters write 1 when they have no value, and that would reflect nothing.
            ior: self.number(Slot::Refraction).filter(|&ior| ior > 1.0).unwrap_or(plain.ior),
            clearcoat: self.fraction(Slot::Clearcoat).filter(|weight| weight.factor > 0.0).map(|weight| {
                Clearcoat {
                    weight,
                    roughness: self.fraction(Slot::ClearcoatRoughness).unwrap_or_default(),
                    normal: None,
                }
            }),
            sheen: self
                .color(Slot::Sheen)
                .filter(|color| color.factor.peak() > 0.0)
                .map(|color| Sheen { color, roughness: roughness_of_sheen }),
            ..plain
        }
    }

    /// ks, the exponent, and the roughness whose highlight is as wide.
    fn highlight(&self, plain: &Material) -> (ColorInput, ScalarInput, f32) {
        let mut exponent = self.scalar(Slot::Exponent).unwrap_or(plain.shininess.clone());
        if exponent.map.is_some() && self.number(Slot::Exponent).is_none_or(|written| written == 0.0) {
            exponent.factor = (exponent.factor * plain.shininess.factor).min(f32::MAX);
        }
        // An exponent of zero would spread ks over the whole lit side, where its writer means "matt".
        let is_matt =
            exponent.factor == 0.0 || self.number(Slot::Illumination).is_some_and(|model| model < 2.0);
        let specular = self.color(Slot::Specular).filter(|ks| !is_matt && ks.factor.peak() > 0.0);
        let mean = self
            .maps
            .get(&Slot::Exponent)
            .and_then(MapStatement::mean)
            .filter(|_| self.habits.maps_roughness);
        let typical = exponent.factor * mean.map_or(1.0, |[.., share]| share);
        let roughness = if specular.is_some() { roughness_of(typical) } else { 1.0 };
        (specular.unwrap_or_default(), exponent, roughness)
    }

    fn opacity(&self) -> (ScalarInput, AlphaMode) {
        // MeshLab writes "Tr 1" for an opaque surface.
        let untransparent = self.number(Slot::Transparency).filter(|&tr| tr < 1.0).map_or(1.0, |tr| 1.0 - tr);
        let mut opacity = self.fraction(Slot::Opacity).unwrap_or(untransparent.into());
        let is_blended = opacity.factor < 1.0 || opacity.map.is_some();
        if let Some(statement) = self.maps.get(&Slot::Opacity).filter(|statement| statement.channel.is_none())
        {
            if self.maps.get(&Slot::Diffuse).is_some_and(|diffuse| diffuse.file == statement.file) {
                // The base colour's alpha counts already.
                opacity.map = None;
            } else if statement.mean().is_some_and(|[.., alpha]| alpha < 1.0) {
                opacity.channel = Channel::Alpha;
            }
        }
        (opacity, if is_blended { AlphaMode::Blend } else { AlphaMode::Opaque })
    }

    /// The normal map and the bump map.
    fn relief(&self, model_size: f64) -> (Option<ScaledMap>, Option<ScaledMap>) {
        let scaled = |statement: &MapStatement, unit: f64| {
            Some(ScaledMap::new(statement.image()?, (f64::from(statement.bump_multiplier) * unit) as f32))
        };
        // Blender and others put normal maps under map_Bump.
        let holds_normals = |statement: &&MapStatement| statement.texture.as_ref().is_some_and(is_normal_map);
        let bump = self.maps.get(&Slot::Bump);
        let normal = self.maps.get(&Slot::Normal).or(bump.filter(holds_normals));
        let heights = bump.filter(|bump| !holds_normals(bump));
        (
            normal.and_then(|normal| scaled(normal, 1.0)),
            heights.and_then(|heights| scaled(heights, BUMP_HEIGHT * model_size)),
        )
    }
}
