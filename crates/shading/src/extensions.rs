//! The optional parts of a PBR material. Each is one of glTF's extensions.

use rastrum_math::Rgb;

use crate::{ColorInput, Map, ScalarInput, ScaledMap};

/// A clear varnish over a PBR material.
#[derive(Clone, Debug, PartialEq)]
pub struct Clearcoat {
    /// How much of it there is, from 0 to 1.
    pub weight: ScalarInput,
    /// Its roughness.
    pub roughness: ScalarInput,
    /// Its own tangent-space normal map. The material's does not apply to it.
    pub normal: Option<ScaledMap>,
}

/// The glow of fibres at the rim of a PBR material.
#[derive(Clone, Debug, PartialEq)]
pub struct Sheen {
    /// Its colour.
    pub color: ColorInput,
    /// Its roughness.
    pub roughness: ScalarInput,
}

/// The solid behind a surface that transmits. Without one, the surface is a thin wall.
#[derive(Clone, Debug, PartialEq)]
pub struct Volume {
    /// How far light travels through it, in the mesh's units. Where it is 0, the wall is thin.
    pub thickness: ScalarInput,
    /// What is left of white light after `attenuation_distance`.
    pub attenuation_color: Rgb,
    /// In the world's units. It is above 0, and infinite if nothing is absorbed.
    pub attenuation_distance: f32,
    /// How far colours are bent apart: 20 over the Abbe number.
    pub dispersion: f32,
}

/// Thin and clear.
impl Default for Volume {
    fn default() -> Self {
        Self {
            thickness: 0.0.into(),
            attenuation_color: Rgb::WHITE,
            attenuation_distance: f32::INFINITY,
            dispersion: 0.0,
        }
    }
}

/// Fine grooves that stretch reflections one way, as on brushed metal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Anisotropy {
    /// From 0 for none to 1, where the surface is fully rough that way.
    pub strength: f32,
    /// The angle from the tangent to the direction of the stretch, in radians anticlockwise.
    pub rotation: f32,
    /// Red and green give a direction in place of the tangent, as in a normal map. Blue multiplies
    /// the strength.
    pub map: Option<Map>,
}

/// A film so thin that the reflections of its two sides interfere, as on a soap bubble.
#[derive(Clone, Debug, PartialEq)]
pub struct Iridescence {
    /// How much of the surface it covers, from 0 to 1.
    pub weight: ScalarInput,
    /// Its index of refraction. Less than 1 counts as 1.
    pub ior: f32,
    /// In nanometres: everywhere, or else where the map is 1.
    pub thickness: f32,
    /// In nanometres, where the map is 0.
    pub thinnest: f32,
    /// Its green channel chooses between the two.
    pub thickness_map: Option<Map>,
}

/// A whole film, with glTF's defaults.
impl Default for Iridescence {
    fn default() -> Self {
        Self { weight: 1.0.into(), ior: 1.3, thickness: 400.0, thinnest: 100.0, thickness_map: None }
    }
}

/// Light that is scattered through a thin wall, as through a leaf or paper.
#[derive(Clone, Debug, PartialEq)]
pub struct DiffuseTransmission {
    /// The share of the diffuse light that leaves on the far side, from 0 to 1.
    pub weight: ScalarInput,
    /// The colour of that light. The base colour does not apply to it.
    pub color: ColorInput,
}
