//! The built-in material: the parameters of every reflectance model, as plain data.

use rastrum_math::Rgb;

use crate::error::not_negative;
use crate::{ColorInput, Map, ScalarInput, ScaledMap, ShadingError};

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
    /// A varnish.
    pub clearcoat: Option<Clearcoat>,
    /// A rim glow.
    pub sheen: Option<Sheen>,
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
            specular: Rgb::splat(0.2).into(),
            shininess: 32.0.into(),
            metallic: 0.0.into(),
            roughness: 0.5.into(),
            glossiness: None,
            ior: 1.5,
            specular_weight: 1.0.into(),
            specular_tint: Rgb::WHITE.into(),
            transmission: 0.0.into(),
            clearcoat: None,
            sheen: None,
        }
    }
}

/// Lists a material's maps, by shared or by mutable reference.
macro_rules! maps {
    ($material:ident, $borrow:ident $(, $mutable:tt)?) => {{
        let coat = $material.clearcoat.$borrow().map(|coat| {
            [coat.weight.map.$borrow(), coat.roughness.map.$borrow(), coat.normal.$borrow().map(|normal| &$($mutable)? normal.map)]
        });
        let sheen = $material.sheen.$borrow().map(|sheen| [sheen.color.map.$borrow(), sheen.roughness.map.$borrow()]);
        [
            $material.base_color.map.$borrow(),
            $material.emissive.map.$borrow(),
            $material.specular.map.$borrow(),
            $material.specular_tint.map.$borrow(),
            $material.ambient.$borrow().and_then(|ambient| ambient.map.$borrow()),
            $material.opacity.map.$borrow(),
            $material.shininess.map.$borrow(),
            $material.metallic.map.$borrow(),
            $material.roughness.map.$borrow(),
            $material.specular_weight.map.$borrow(),
            $material.transmission.map.$borrow(),
            $material.glossiness.$borrow().and_then(|glossiness| glossiness.map.$borrow()),
            $material.normal.$borrow().map(|normal| &$($mutable)? normal.map),
            $material.bump.$borrow().map(|bump| &$($mutable)? bump.map),
            $material.occlusion.$borrow().map(|occlusion| &$($mutable)? occlusion.map),
        ]
        .into_iter()
        .chain(coat.into_iter().flatten())
        .chain(sheen.into_iter().flatten())
        .flatten()
    }};
}

impl Material {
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

    /// Every map that the material has, the base colour's first.
    pub fn maps(&self) -> impl Iterator<Item = &Map> {
        maps!(self, as_ref)
    }

    /// [`maps`](Self::maps), for changing them.
    pub fn maps_mut(&mut self) -> impl Iterator<Item = &mut Map> {
        maps!(self, as_mut, mut)
    }

    fn scaled_maps(&self) -> impl Iterator<Item = &ScaledMap> {
        let coat = self.clearcoat.as_ref().map(|coat| &coat.normal);
        [&self.normal, &self.bump, &self.occlusion].into_iter().chain(coat).flatten()
    }

    /// Refuses parameters that are negative, infinite or NaN.
    pub fn validate(&self) -> Result<(), ShadingError> {
        not_negative("the base colour", &self.base_color.factor.to_array())?;
        not_negative("the emissive colour", &self.emissive.factor.to_array())?;
        not_negative("the specular colour", &self.specular.factor.to_array())?;
        not_negative(
            "the ambient colour",
            &self.ambient.as_ref().map_or([0.0; 3], |ka| ka.factor.to_array()),
        )?;
        not_negative("the exponent", &[self.shininess.factor])?;
        not_negative("the opacity", &[self.opacity.factor])?;
        not_negative("the metallic factor", &[self.metallic.factor])?;
        not_negative("the roughness", &[self.roughness.factor])?;
        not_negative("the index of refraction", &[self.ior])?;
        not_negative("the specular weight", &[self.specular_weight.factor])?;
        not_negative("the specular tint", &self.specular_tint.factor.to_array())?;
        not_negative("the transmission", &[self.transmission.factor])?;
        if let Some(glossiness) = &self.glossiness {
            not_negative("the glossiness", &[glossiness.factor])?;
        }
        if let Some(coat) = &self.clearcoat {
            not_negative("the clear coat", &[coat.weight.factor, coat.roughness.factor])?;
        }
        if let Some(sheen) = &self.sheen {
            not_negative("the sheen", &sheen.color.factor.with_alpha(sheen.roughness.factor).to_array())?;
        }
        if let AlphaMode::Mask(cutoff) = self.alpha_mode {
            not_negative("the alpha cutoff", &[cutoff])?;
        }
        // A negative scale has a meaning: it turns bumps into dents.
        let finite = self.scaled_maps().all(|scaled| scaled.scale.is_finite());
        finite.then_some(()).ok_or(ShadingError::NotFinite("a map's scale"))
    }
}
