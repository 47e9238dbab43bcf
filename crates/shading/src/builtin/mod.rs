//! The fragment shader of [`Material`]. It uses nothing that a user's shader cannot: a test compiles it
//! outside this crate.

mod anisotropy;
mod classic;
mod diffuse_transmission;
mod facets;
mod finish;
mod inputs;
mod iridescence;
mod mip_level;
mod normals;
mod pbr;
mod transmission;

use rastrum_math::{Floats, Real, Rgba, Simd, SurfaceVaryings, TangentBasis};
use rastrum_texture::Filter;

use self::inputs::Inputs;
pub use self::mip_level::{MipLevelShader, mip_level_color};
use crate::reflection::Values;
use crate::{
    AlphaMode, FragmentShader, FragmentStage, Fragments, Map, Material, Overrides, Pass, Reflectance, Traits,
    Transparency,
};

/// Where a blended surface is less opaque than this, it leaves no depth or ID.
const CLEAR_ALPHA: f32 = 1.0 / 512.0;

/// Shades with a material.
#[derive(Clone, Copy, Debug)]
pub struct MaterialShader<'a> {
    /// The parameters.
    pub material: &'a Material,
    /// What stands above them.
    pub overrides: Overrides,
    /// Whether the vertex colours count.
    pub vertex_colors: bool,
    /// Whether there are normals. Points and lines without any take no light: as glTF asks, they
    /// show the sum of the base colour and the emission.
    pub has_normals: bool,
    /// What the mesh's tangents were generated for, if they were. A normal map that is placed in
    /// another way gets tangents of its own.
    pub tangent_basis: Option<TangentBasis>,
    /// How long the mesh's unit is in the world, for the thickness of volumes.
    pub scale: f32,
    /// If it is drawn to find what blocks light: how opaque the parts of a blended surface must be to count.
    pub blocking_alpha: Option<f32>,
}

type MaterialFragments<'a, 'm, S> = Fragments<'a, S, MaterialShader<'m>>;

impl<'a> MaterialShader<'a> {
    /// The usual [`blocking_alpha`](Self::blocking_alpha), where a surface can only block all light or none.
    pub const HALF_OPAQUE: f32 = 0.5;

    /// The material as it is, without vertex colours.
    pub fn new(material: &'a Material) -> Self {
        Self {
            material,
            overrides: Overrides::default(),
            vertex_colors: false,
            has_normals: true,
            tangent_basis: None,
            scale: 1.0,
            blocking_alpha: None,
        }
    }

    /// The shader behind `dyn`. Going through here compiles it once, in this crate, not in each user's.
    #[inline(never)]
    pub fn as_stage(&self) -> &dyn FragmentStage {
        self
    }

    fn chosen_reflectance(&self) -> Reflectance {
        self.overrides.reflectance.unwrap_or(self.material.reflectance)
    }

    fn reflectance(&self) -> Reflectance {
        if self.has_normals { self.chosen_reflectance() } else { Reflectance::Unlit }
    }

    /// Whether light passes through it, as through glass.
    pub fn transmits(&self) -> bool {
        self.reflectance() == Reflectance::Pbr && self.material.transmission.factor > 0.0
    }

    /// Whether it bends or blurs what lies behind it, and so needs a [picture](crate::BehindGlass) of that.
    pub fn refracts(&self) -> bool {
        /// A thin wall that is this smooth blurs by less than a pixel.
        const POLISHED: f32 = 0.1;
        let Material { volume, roughness, .. } = self.material;
        self.transmits()
            && (roughness.factor > POLISHED
                || volume.as_ref().is_some_and(|volume| volume.thickness.factor > 0.0))
    }

    /// Whether it reads no more than [`PlainVaryings`](rastrum_math::PlainVaryings).
    pub fn is_plain(&self) -> bool {
        !self.vertex_colors && !self.material.has_maps() && self.material.anisotropy.is_none()
    }

    /// The set of texture coordinates whose tangents it needs, if any.
    pub fn tangent_set(&self) -> Option<usize> {
        let Material { normal, clearcoat, anisotropy, .. } = self.material;
        let of_coat = clearcoat.as_ref().and_then(|coat| coat.normal.as_ref());
        let map = match normal.as_ref().or(of_coat) {
            Some(normal) => Some(&normal.map),
            None => anisotropy.as_ref()?.map.as_ref(),
        };
        match map {
            Some(Map::Image(image)) => Some(image.uv_set.min(1)),
            _ => Some(0),
        }
    }

    /// Whether most light passes all of it, and is only tinted.
    pub fn is_glass(&self) -> bool {
        let transmission = &self.material.transmission;
        self.transmits() && transmission.factor > 0.5 && transmission.map.is_none()
    }

    /// Whether it stops enough light to cast a shadow.
    pub fn casts_shadows(&self) -> bool {
        let Material { alpha_mode, opacity, .. } = self.material;
        let least = self.blocking_alpha.unwrap_or(Self::HALF_OPAQUE);
        let is_faint = *alpha_mode == AlphaMode::Blend && opacity.factor < least;
        !is_faint && !self.is_glass()
    }

    /// Whether alpha may change by more than 1 from pixel to pixel. That takes a map that is not
    /// filtered over a pixel's width.
    fn has_steep_alpha(&self, inputs: &Inputs) -> bool {
        let Material { base_color, opacity, .. } = self.material;
        let is_steep = |map: &Map| match map {
            Map::Image(image) => {
                !matches!(inputs.sampler(image).filter, Filter::Trilinear | Filter::Anisotropic)
            }
            Map::Solid(_) => false,
        };
        opacity.factor > 1.0 || base_color.map.iter().chain(&opacity.map).any(is_steep)
    }

    #[inline(always)]
    fn cut_out<S: Simd>(
        &self,
        fragments: &mut MaterialFragments<S>,
        inputs: &Inputs,
        base: &Values<Rgba<Floats<S>>>,
    ) {
        let AlphaMode::Mask(cutoff) = self.material.alpha_mode else {
            let least = self.blocking_alpha.unwrap_or(CLEAR_ALPHA);
            for packet in fragments.packets() {
                fragments.discard(packet, base[packet].a.less(least));
            }
            return;
        };

        // Scaled down, every alpha counts as near the edge.
        let scale = if self.has_steep_alpha(inputs) { 0.25 } else { 1.0 };
        for packet in fragments.packets() {
            fragments.discard_below(packet, base[packet].a * scale, cutoff * scale);
        }
    }

    /// The base colour with the final alpha.
    #[inline(always)]
    fn base_color<S: Simd>(
        &self,
        fragments: &mut MaterialFragments<S>,
        inputs: &mut Inputs<'a>,
        base: &mut Values<Rgba<Floats<S>>>,
    ) {
        let Material { base_color, opacity, .. } = self.material;
        let factor = base_color.factor.with_alpha(1.0).broadcast();
        let mut alpha = Values::new();
        inputs.scalar(fragments, opacity, &mut alpha);
        if base_color.map.is_none() && opacity.map.is_none() && !self.vertex_colors {
            return base.push(factor.rgb().with_alpha(alpha[0].saturate()));
        }
        if let Some(map) = &base_color.map {
            inputs.sample(fragments, map);
        }
        for packet in fragments.packets() {
            let mut color = factor;
            if base_color.map.is_some() {
                color *= fragments.lookups().1[packet].load();
            }
            if self.vertex_colors {
                color *= fragments.varyings(packet).color.clamp(0.0, f32::MAX);
            }
            base.push(color.rgb().with_alpha((color.a * alpha[packet]).saturate()));
        }
    }
}

impl FragmentShader for MaterialShader<'_> {
    type Varyings = SurfaceVaryings;
    const TRAITS: Traits = Traits { discards: true, ..Traits::DEFAULT };
    const NEEDS_CLEARING: bool = false;

    fn traits(&self) -> Traits {
        let Material { alpha_mode, opacity, base_color, double_sided, .. } = self.material;
        let varies = opacity.map.is_some() || base_color.map.as_ref().is_some_and(Map::has_alpha);
        let (discards, blends) = match *alpha_mode {
            AlphaMode::Opaque => (false, false),
            AlphaMode::Mask(cutoff) => (varies || self.vertex_colors || opacity.factor < cutoff, false),
            AlphaMode::Blend => {
                let has_faint_parts = self.vertex_colors && self.blocking_alpha.is_some();
                (
                    varies || has_faint_parts || opacity.factor <= 0.0,
                    varies || self.vertex_colors || opacity.factor < 1.0,
                )
            }
        };
        let transparency = match (self.transmits(), blends) {
            (true, _) => Transparency::Filter,
            (_, true) => Transparency::Blend,
            _ => Transparency::Opaque,
        };
        Traits {
            discards,
            transparency,
            double_sided: *double_sided,
            tone_mapped: self.reflectance() != Reflectance::Unlit,
        }
    }

    #[inline(always)]
    fn shade<S: Simd>(&self, fragments: &mut Fragments<S, Self>) {
        let mut inputs = Inputs::new(self.overrides.filter, self.tangent_basis);
        let mut base = Values::new();
        self.base_color(fragments, &mut inputs, &mut base);
        if fragments.pass() == Pass::Coverage {
            return self.cut_out(fragments, &inputs, &base);
        }
        if self.material.alpha_mode != AlphaMode::Blend && self.transmits() {
            for color in base.iter_mut() {
                color.a = 1.0.into();
            }
        }
        match self.reflectance() {
            Reflectance::Unlit => {
                for packet in fragments.packets() {
                    fragments.set_color(packet, base[packet]);
                }
                if self.chosen_reflectance() != Reflectance::Unlit {
                    let mut emissive = Values::new();
                    inputs.color(fragments, &self.material.emissive, &mut emissive);
                    for packet in fragments.packets() {
                        fragments.add_light(packet, emissive[packet]);
                    }
                }
            }
            Reflectance::Pbr => pbr::shade(self, fragments, &mut inputs, &base),
            _ => classic::shade(self, fragments, &mut inputs, &base),
        }
    }
}
