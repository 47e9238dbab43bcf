//! Light that does not arrive: shadows and ambient occlusion.

use rastrum_geometry::shapes;
use rastrum_math::{Real, Vec3};
use rastrum_shading::ScaledMap;
use rastrum_texture::Texture;

use super::Sheet;
use super::shot::{BLUE, GREEN, RED, Shot, YELLOW};
use crate::{Error, Light, Material, Reflectance, Rgb};

fn matte(color: Rgb) -> Material {
    Material { reflectance: Reflectance::Lambert, base_color: color.into(), ..Material::default() }
}

pub fn shadows() -> Result<Sheet, Error> {
    let mut shot = Shot::new([360, 320], [0.0, 7.5, 8.5])?;
    shot.put(shapes::cylinder(3.2, 0.1, 96)?, matte(Rgb::splat(0.75)), [0.0, -0.05, 0.0]);
    shot.put(shapes::uv_sphere(0.5, 32, 64)?, matte(RED), [-1.2, 0.5, 0.7]);
    shot.put(shapes::cube(0.8)?, matte(BLUE), [1.3, 0.4, 0.5]);
    shot.put(shapes::cone(0.45, 1.3, 48)?, matte(GREEN), [-0.3, 0.65, -1.3]);
    shot.put(shapes::torus(0.35, 0.12, 48, 24)?, matte(YELLOW), [0.1, 0.45, 1.4]);
    shot.settings.shadows = true;

    let spot = Light::spot([-3.0, 4.0, 2.0].into(), [3.0, -4.0, -1.9].into(), [0.3, 0.42], Rgb::splat(36.0));
    let mut sheet = Sheet::new("Shadow maps", 3);
    for (caption, light) in [
        ("directional light", Light::directional([-3.0, 3.0, 1.0].into(), Rgb::splat(1.1))?),
        ("spot light", spot?),
        ("point light, amid the objects", Light::point([0.0, 1.6, 0.0].into(), Rgb::splat(3.6))?),
    ] {
        shot.scene.lights = vec![light];
        sheet.add(caption, shot.render()?);
    }
    Ok(sheet)
}

pub fn occlusion() -> Result<Sheet, Error> {
    const SIDE: u32 = 256;
    const FLOOR: f32 = 8.0;
    let balls = [([-0.9, 0.7, 0.0], RED), ([0.75, 0.5, 0.3], BLUE), ([0.0, 0.3, 1.1], YELLOW)];

    // A ball of radius r that rests on the floor hides (r/d)³ of the sky from a point d from its centre.
    let under_balls = Texture::from_fn(SIDE, SIDE, |x, y| {
        let [x, z] = [x, y].map(|texel| ((texel as f32 + 0.5) / SIDE as f32 - 0.5) * FLOOR);
        let hidden =
            |center: [f32; 3]| (center[1] / (Vec3::from(center) - Vec3::new(x, 0.0, z)).length()).pow(3.0);
        Rgb::splat(balls.iter().map(|(center, _)| 1.0 - hidden(*center)).product()).with_alpha(1.0)
    })?;
    // The floor hides (1 − n·up)/2 of the sky from a point of a ball.
    let over_floor = Texture::from_fn(1, SIDE, |_, y| {
        Rgb::splat(0.5 + 0.5 * Real::cos((y as f32 + 0.5) / SIDE as f32 * std::f32::consts::PI))
            .with_alpha(1.0)
    })?;

    let mut sheet = Sheet::new("Ambient light alone", 2);
    for (caption, strength) in [("without occlusion maps", 0.0), ("with them", 1.0)] {
        let occluded = |color, map: &Texture| Material {
            occlusion: Some(ScaledMap::new(map.clone(), strength)),
            ..matte(color)
        };
        let mut shot = Shot::new([480, 320], [0.0, 2.9, 4.6])?;
        shot.put(
            shapes::plane(FLOOR, FLOOR, 1, 1)?,
            occluded(Rgb::splat(0.7), &under_balls),
            [0.0, -0.3, -0.3],
        );
        for ([x, radius, z], color) in balls {
            let center = [x, radius - 0.3, z - 0.3].map(f64::from);
            shot.put(shapes::uv_sphere(radius, 48, 96)?, occluded(color, &over_floor), center);
        }
        (shot.settings.lights, shot.settings.ambient) = (Some(Vec::new()), Rgb::WHITE);
        sheet.add(caption, shot.render()?);
    }
    Ok(sheet)
}
