//! The built-in material: the parameters of every reflectance model, as plain data.

use rastrum_math::Rgb;

use crate::{
    Anisotropy, Clearcoat, ColorInput, DiffuseTransmission, Iridescence, ScalarInput, ScaledMap, Sheen,
    Volume,
};

/// How a surface answers light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reflectance {
    /// glTF's metallic-roughness model and its extensions.
    #[default]
    Pbr,
    /// Ambient, diffuse, and a highlight around the half vector.
    BlinnPhong,
    /// Ambient, diffuse, and a highlight around the mirror direction.
    Phong,
    /// Ambient and diffuse.
    Lambert,
    /// Ambient alone.
    Ambient,
    /// The base colour as it is, without light or tone mapping.
    Unlit,
}

/// What a fragment's alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// A fragment whose alpha is below this cutoff is discarded, and the others are opaque.
    Mask(f32),
    /// It blends the fragment over what lies behind.
    Blend,
}

/// A surface. Each reflectance model reads the parameters that it knows.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The name in the file.
    pub name: String,
    /// The model that the material asks for.
    pub reflectance: Reflectance,
    /// The base colour, or kd. Vertex colours multiply it.
    pub base_color: ColorInput,
    /// Alpha. The alphas of the base colour's map and of the vertex colours multiply it.
    pub opacity: ScalarInput,
    /// What alpha does.
    pub alpha_mode: AlphaMode,
    /// Whether back faces are drawn, with their normals reversed.
    pub double_sided: bool,
    /// Light that the surface gives off.
    pub emissive: ColorInput,
    /// How much ambient and environment light arrives, in the red channel. A scale of 0 ignores it.
    pub occlusion: Option<ScaledMap>,
    /// A tangent-space normal map, with green up. The scale multiplies its x and y.
    pub normal: Option<ScaledMap>,
    /// Heights, in the red channel. The scale is the height of 1, in the mesh's units.
    pub bump: Option<ScaledMap>,

    /// ka. Without one, the base colour serves.
    pub ambient: Option<ColorInput>,
    /// ks; also the reflectance at normal incidence, where there is a `glossiness`.
    pub specular: ColorInput,
    /// The exponent of Phong and Blinn-Phong.
    pub shininess: ScalarInput,

    /// 0 for a dielectric, 1 for a metal.
    pub metallic: ScalarInput,
    /// Perceptual roughness, from 0 to 1.
    pub roughness: ScalarInput,
    /// Selects the specular-glossiness workflow: with `specular`, it replaces `metallic` and `roughness`.
    pub glossiness: Option<ScalarInput>,
    /// A dielectric's index of refraction, which sets how much it reflects.
    pub ior: f32,
    /// Scales a dielectric's reflection at every angle.
    pub specular_weight: ScalarInput,
    /// Tints a dielectric's reflection at normal incidence.
    pub specular_tint: ColorInput,
    /// The share of the diffuse light that passes through instead, as through thin glass.
    pub transmission: ScalarInput,
    /// What transmitted light passes through.
    pub volume: Option<Volume>,
    /// A varnish.
    pub clearcoat: Option<Clearcoat>,
    /// A rim glow.
    pub sheen: Option<Sheen>,

    // These are rare, and boxes keep every other material small.
    /// Reflections that are stretched one way.
    pub anisotropy: Option<Box<Anisotropy>>,
    /// The colours of a thin film.
    pub iridescence: Option<Box<Iridescence>>,
    /// A glow of the light that falls on the far side.
    pub diffuse_transmission: Option<Box<DiffuseTransmission>>,
}

/// A light grey, slightly glossy dielectric.
impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            reflectance: Reflectance::Pbr,
            base_color: Rgb::splat(0.5).into(),
            opacity: 1.0.into(),
            alpha_mode: AlphaMode::Opaque,
            double_sided: false,
            emissive: Rgb::BLACK.into(),
            occlusion: None,
            normal: None,
            bump: None,
            ambient: None,
            specular: Self::SPECULAR.into(),
            shininess: Self::SHININESS.into(),
            metallic: 0.0.into(),
            roughness: Self::ROUGHNESS.into(),
            glossiness: None,
            ior: 1.5,
            specular_weight: 1.0.into(),
            specular_tint: Rgb::WHITE.into(),
            transmission: 0.0.into(),
            volume: None,
            clearcoat: None,
            sheen: None,
            anisotropy: None,
            iridescence: None,
            diffuse_transmission: None,
        }
    }
}

impl Material {
    pub(crate) const ROUGHNESS: f32 = 0.5;
    pub(crate) const SPECULAR: Rgb = Rgb::splat(0.2);
    pub(crate) const SHININESS: f32 = 32.0;

    /// A metallic-roughness material.
    pub fn pbr(base_color: impl Into<ColorInput>, metallic: f32, roughness: f32) -> Self {
        Self {
            base_color: base_color.into(),
            metallic: metallic.into(),
            roughness: roughness.into(),
            ..Self::default()
        }
    }

    /// A Blinn-Phong material with ka = kd.
    pub fn blinn_phong(
        kd: impl Into<ColorInput>,
        ks: impl Into<ColorInput>,
        exponent: impl Into<ScalarInput>,
    ) -> Self {
        Self {
            reflectance: Reflectance::BlinnPhong,
            base_color: kd.into(),
            specular: ks.into(),
            shininess: exponent.into(),
            ..Self::default()
        }
    }

    /// A material that shows its colour whatever the light.
    pub fn unlit(color: impl Into<ColorInput>) -> Self {
        Self { reflectance: Reflectance::Unlit, base_color: color.into(), ..Self::default() }
    }

    /// Whether its shader neither blends nor discards. This reads far less than finding the shader's traits does.
    pub fn is_surely_opaque(&self) -> bool {
        self.alpha_mode == AlphaMode::Opaque && self.transmission.factor == 0.0
    }
}
