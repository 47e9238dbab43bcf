//! The parameters of an MTL material.

use rastrum_texture::ColorSpace;

/// A parameter that a statement sets, as a constant or with a map.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Ambient,
    Diffuse,
    Specular,
    Emissive,
    Sheen,
    Exponent,
    Opacity,
    Transparency,
    Refraction,
    Illumination,
    Roughness,
    Metallic,
    Clearcoat,
    ClearcoatRoughness,
    Bump,
    Normal,
}

impl Slot {
    /// From a keyword in lower case, without `map_`.
    pub fn named(keyword: &[u8]) -> Option<Self> {
        Some(match keyword {
            b"ka" => Self::Ambient,
            b"kd" => Self::Diffuse,
            b"ks" => Self::Specular,
            b"ke" => Self::Emissive,
            b"ps" => Self::Sheen,
            b"ns" => Self::Exponent,
            b"d" | b"opacity" => Self::Opacity,
            b"tr" => Self::Transparency,
            b"ni" => Self::Refraction,
            b"illum" => Self::Illumination,
            b"pr" => Self::Roughness,
            b"pm" => Self::Metallic,
            b"pc" => Self::Clearcoat,
            b"pcr" => Self::ClearcoatRoughness,
            b"bump" => Self::Bump,
            b"norm" | b"kn" | b"normal" => Self::Normal,
            _ => return None,
        })
    }

    pub fn color_space(self) -> ColorSpace {
        match self {
            Self::Ambient | Self::Diffuse | Self::Specular | Self::Emissive | Self::Sheen => ColorSpace::Srgb,
            _ => ColorSpace::Linear,
        }
    }
}
