//! What is done alike with every parameter of a [`Material`].

use rastrum_math::Rgb;

use crate::error::not_negative;
use crate::{
    AlphaMode, Anisotropy, Clearcoat, ColorInput, DiffuseTransmission, Iridescence, Map, Material,
    ScalarInput, ScaledMap, ShadingError, Sheen, Volume,
};

/// Runs a statement for each parameter, with its name in messages, by shared or by mutable reference.
/// `$unbox` is the method of `Option` that gives the same kind of reference to what a box holds.
/// The patterns name every field, so a new one does not compile until it has its place here.
macro_rules! each_parameter {
    ($material:expr, $unbox:ident, |$name:pat_param, $parameter:ident| $body:expr) => {{
        macro_rules! visit {
            ($value:expr, $words:literal) => {{
                let ($name, $parameter) = ($words, $value);
                $body;
            }};
        }
        let Material {
            name: _,
            reflectance: _,
            double_sided: _,
            base_color,
            opacity,
            alpha_mode,
            emissive,
            occlusion,
            normal,
            bump,
            ambient,
            specular,
            shininess,
            metallic,
            roughness,
            glossiness,
            ior,
            specular_weight,
            specular_tint,
            transmission,
            volume,
            clearcoat,
            sheen,
            anisotropy,
            iridescence,
            diffuse_transmission,
        } = $material;
        visit!(base_color, "the base colour");
        visit!(emissive, "the emissive colour");
        visit!(specular, "the specular colour");
        visit!(specular_tint, "the specular tint");
        visit!(ambient, "the ambient colour");
        visit!(opacity, "the opacity");
        visit!(alpha_mode, "the alpha cutoff");
        visit!(shininess, "the exponent");
        visit!(metallic, "the metallic factor");
        visit!(roughness, "the roughness");
        visit!(ior, "the index of refraction");
        visit!(specular_weight, "the specular weight");
        visit!(transmission, "the transmission");
        visit!(glossiness, "the glossiness");
        visit!(normal, "a map's scale");
        visit!(bump, "a map's scale");
        visit!(occlusion, "a map's scale");
        if let Some(Volume { thickness, attenuation_color, attenuation_distance: _, dispersion }) = volume {
            visit!(thickness, "the thickness");
            visit!(attenuation_color, "the attenuation colour");
            visit!(dispersion, "the dispersion");
        }
        if let Some(Clearcoat { weight, roughness, normal }) = clearcoat {
            visit!(weight, "the clear coat");
            visit!(roughness, "the clear coat");
            visit!(normal, "a map's scale");
        }
        if let Some(Sheen { color, roughness }) = sheen {
            visit!(color, "the sheen");
            visit!(roughness, "the sheen");
        }
        if let Some(Anisotropy { strength, rotation: _, map }) = anisotropy.$unbox() {
            visit!(strength, "the anisotropy");
            visit!(map, "the anisotropy");
        }
        if let Some(Iridescence { weight, ior, thickness, thinnest, thickness_map }) = iridescence.$unbox() {
            visit!(weight, "the iridescence");
            visit!(ior, "the film's index of refraction");
            visit!(thickness, "the film's thickness");
            visit!(thinnest, "the film's thickness");
            visit!(thickness_map, "the film's thickness");
        }
        if let Some(DiffuseTransmission { weight, color }) = diffuse_transmission.$unbox() {
            visit!(weight, "the diffuse transmission");
            visit!(color, "the diffuse transmission");
        }
    }};
}

impl Material {
    /// Every map that the material has, the base colour's first.
    pub fn maps(&self) -> impl Iterator<Item = &Map> {
        let mut maps = Vec::new();
        each_parameter!(self, as_deref, |_, parameter| maps.extend(parameter.texture()));
        maps.into_iter()
    }

    /// [`maps`](Self::maps), for changing them.
    pub fn maps_mut(&mut self) -> impl Iterator<Item = &mut Map> {
        let mut maps = Vec::new();
        each_parameter!(self, as_deref_mut, |_, parameter| maps.extend(parameter.texture_mut()));
        maps.into_iter()
    }

    /// Whether it has any map.
    pub fn has_maps(&self) -> bool {
        let mut found = false;
        each_parameter!(self, as_deref, |_, parameter| found |= parameter.texture().is_some());
        found
    }

    /// Refuses parameters that are negative, infinite or NaN. Scales and angles may be negative, and the
    /// attenuation distance may be infinite.
    pub fn validate(&self) -> Result<(), ShadingError> {
        each_parameter!(self, as_deref, |name, parameter| parameter.check(name)?);

        if self.anisotropy.as_ref().is_some_and(|anisotropy| !anisotropy.rotation.is_finite()) {
            return Err(ShadingError::NotFinite("the anisotropy's rotation"));
        }
        match self.volume.as_ref().map(|volume| volume.attenuation_distance) {
            Some(distance) if distance.is_nan() || distance <= 0.0 => {
                Err(ShadingError::NotPositive("the attenuation distance", distance))
            }
            _ => Ok(()),
        }
    }
}

trait Parameter {
    fn check(&self, name: &'static str) -> Result<(), ShadingError>;

    fn texture(&self) -> Option<&Map> {
        None
    }

    fn texture_mut(&mut self) -> Option<&mut Map> {
        None
    }
}

impl Parameter for f32 {
    fn check(&self, name: &'static str) -> Result<(), ShadingError> {
        not_negative(name, &[*self])
    }
}

impl Parameter for Rgb {
    fn check(&self, name: &'static str) -> Result<(), ShadingError> {
        not_negative(name, &self.to_array())
    }
}

impl Parameter for AlphaMode {
    fn check(&self, name: &'static str) -> Result<(), ShadingError> {
        if let Self::Mask(cutoff) = self { cutoff.check(name) } else { Ok(()) }
    }
}

impl Parameter for Map {
    fn check(&self, _: &'static str) -> Result<(), ShadingError> {
        Ok(())
    }

    fn texture(&self) -> Option<&Map> {
        Some(self)
    }

    fn texture_mut(&mut self) -> Option<&mut Map> {
        Some(self)
    }
}

impl Parameter for ScalarInput {
    fn check(&self, name: &'static str) -> Result<(), ShadingError> {
        self.factor.check(name)
    }

    fn texture(&self) -> Option<&Map> {
        self.map.as_ref()
    }

    fn texture_mut(&mut self) -> Option<&mut Map> {
        self.map.as_mut()
    }
}

impl Parameter for ColorInput {
    fn check(&self, name: &'static str) -> Result<(), ShadingError> {
        self.factor.check(name)
    }

    fn texture(&self) -> Option<&Map> {
        self.map.as_ref()
    }

    fn texture_mut(&mut self) -> Option<&mut Map> {
        self.map.as_mut()
    }
}

impl Parameter for ScaledMap {
    /// A negative scale has a meaning: it turns bumps into dents.
    fn check(&self, name: &'static str) -> Result<(), ShadingError> {
        self.scale.is_finite().then_some(()).ok_or(ShadingError::NotFinite(name))
    }

    fn texture(&self) -> Option<&Map> {
        Some(&self.map)
    }

    fn texture_mut(&mut self) -> Option<&mut Map> {
        Some(&mut self.map)
    }
}

impl<T: Parameter> Parameter for Option<T> {
    fn check(&self, name: &'static str) -> Result<(), ShadingError> {
        self.as_ref().map_or(Ok(()), |parameter| parameter.check(name))
    }

    fn texture(&self) -> Option<&Map> {
        self.as_ref()?.texture()
    }

    fn texture_mut(&mut self) -> Option<&mut Map> {
        self.as_mut()?.texture_mut()
    }
}
