//! The keywords of `rastrum.Material` for glTF's extensions.

use pyo3::prelude::*;
use rastrum::Rgb;
use rastrum::job::Error;
use rastrum::shading::{
    Anisotropy, Channel, ColorInput, DiffuseTransmission, Iridescence, ScalarInput, Volume,
};

use crate::material::{map, value};
use crate::options::Plain;
use crate::texture::Texture;

/// Python has already refused those that would have no effect without another.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Extensions {
    ior: Option<Plain>,
    transmission: Option<Plain>,
    transmission_map: Option<Texture>,
    thickness: Option<Plain>,
    thickness_map: Option<Texture>,
    attenuation_color: Option<Plain>,
    attenuation_distance: Option<Plain>,
    dispersion: Option<Plain>,
    anisotropy: Option<Plain>,
    anisotropy_rotation: Option<Plain>,
    anisotropy_map: Option<Texture>,
    iridescence: Option<Plain>,
    iridescence_map: Option<Texture>,
    iridescence_ior: Option<Plain>,
    iridescence_thickness: Option<Plain>,
    iridescence_thinnest: Option<Plain>,
    iridescence_thickness_map: Option<Texture>,
    diffuse_transmission: Option<Plain>,
    diffuse_transmission_map: Option<Texture>,
    diffuse_transmission_color: Option<Plain>,
    diffuse_transmission_color_map: Option<Texture>,
}

/// A factor times the red channel of a map. Without the factor, a map counts in full.
fn scalar(name: &str, given: &Option<Plain>, texture: &Option<Texture>) -> Result<ScalarInput, Error> {
    let unset = if texture.is_some() { 1.0 } else { 0.0 };
    Ok(ScalarInput { factor: value(name, given)?.unwrap_or(unset), map: map(texture), channel: Channel::Red })
}

impl Extensions {
    pub fn ior(&self) -> Result<Option<f32>, Error> {
        value("ior", &self.ior)
    }

    pub fn transmission(&self) -> Result<ScalarInput, Error> {
        scalar("transmission", &self.transmission, &self.transmission_map)
    }

    pub fn volume(&self) -> Result<Option<Volume>, Error> {
        let clear = Volume::default();
        let thickness = scalar("thickness", &self.thickness, &self.thickness_map)?;
        let color = value("attenuation_color", &self.attenuation_color)?;
        let distance = value("attenuation_distance", &self.attenuation_distance)?;
        let volume = Volume {
            thickness: ScalarInput { channel: Channel::Green, ..thickness },
            attenuation_color: color.unwrap_or(clear.attenuation_color),
            attenuation_distance: distance.unwrap_or(clear.attenuation_distance),
            dispersion: value("dispersion", &self.dispersion)?.unwrap_or(clear.dispersion),
        };
        Ok((volume.thickness.factor != 0.0).then_some(volume))
    }

    pub fn anisotropy(&self) -> Result<Option<Anisotropy>, Error> {
        let ScalarInput { factor: strength, map, .. } =
            scalar("anisotropy", &self.anisotropy, &self.anisotropy_map)?;
        let degrees: f32 = value("anisotropy_rotation", &self.anisotropy_rotation)?.unwrap_or_default();
        Ok((strength != 0.0).then(|| Anisotropy { strength, rotation: degrees.to_radians(), map }))
    }

    pub fn iridescence(&self) -> Result<Option<Iridescence>, Error> {
        let unset = Iridescence::default();
        let film = Iridescence {
            weight: scalar("iridescence", &self.iridescence, &self.iridescence_map)?,
            ior: value("iridescence_ior", &self.iridescence_ior)?.unwrap_or(unset.ior),
            thickness: value("iridescence_thickness", &self.iridescence_thickness)?
                .unwrap_or(unset.thickness),
            thinnest: value("iridescence_thinnest", &self.iridescence_thinnest)?.unwrap_or(unset.thinnest),
            thickness_map: map(&self.iridescence_thickness_map),
        };
        Ok((film.weight.factor != 0.0).then_some(film))
    }

    pub fn diffuse_transmission(&self) -> Result<Option<DiffuseTransmission>, Error> {
        let factor = value("diffuse_transmission_color", &self.diffuse_transmission_color)?;
        let wall = DiffuseTransmission {
            weight: scalar(
                "diffuse_transmission",
                &self.diffuse_transmission,
                &self.diffuse_transmission_map,
            )?,
            color: ColorInput {
                factor: factor.unwrap_or(Rgb::WHITE),
                map: map(&self.diffuse_transmission_color_map),
            },
        };
        Ok((wall.weight.factor != 0.0).then_some(wall))
    }
}
