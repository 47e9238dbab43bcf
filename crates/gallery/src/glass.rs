//! What glass does to the light from behind it.

use rastrum_geometry::shapes;
use rastrum_math::Rgb;
use rastrum_pipeline::Error;
use rastrum_shading::{ColorInput, Material, Volume};

use crate::sheet::Sheet;
use crate::shot::{Shot, ball, checks};

pub fn glass() -> Result<Sheet, Error> {
    let thin = Material { transmission: 1.0.into(), ..Material::pbr(Rgb::WHITE, 0.0, 0.0) };
    let solid = Volume { thickness: 1.0.into(), ..Volume::default() };
    let with = |volume| Material { volume: Some(volume), ..thin.clone() };
    let amber =
        Volume { attenuation_color: Rgb::new(0.9, 0.5, 0.1), attenuation_distance: 1.0, ..solid.clone() };
    let wall = Material::unlit(ColorInput::mapped(checks(12, 16, [Rgb::splat(0.04), Rgb::splat(0.75)])?));

    let mut sheet = Sheet::new("Glass", 5);
    for (caption, material) in [
        ("thin wall", thin.clone()),
        ("solid", with(solid.clone())),
        ("rough", Material { roughness: 0.4.into(), ..with(solid.clone()) }),
        ("absorbing", with(amber)),
        ("dispersing", with(Volume { dispersion: 10.0, ..solid })),
    ] {
        let mut shot = Shot::of(216, ball()?, material)?.in_studio();
        shot.put(shapes::quad(4.0, 4.0)?, wall.clone(), [0.0, 0.0, -1.2]);
        sheet.add(caption, shot.render()?);
    }
    Ok(sheet)
}
