//! Light that does not arrive: shadows and ambient occlusion.

use rastrum_geometry::shapes;
use rastrum_math::{Real, Rgb};
use rastrum_pipeline::{EnvironmentShadows, Error};
use rastrum_shading::{ImageMap, Light, Material, Reflectance, ScaledMap};
use rastrum_texture::{Filter, Sampler, Texture, Wrap};

use crate::demo::props::shade_under;
use crate::sheet::Sheet;
use crate::shot::{BLUE, GREEN, RED, Shot, YELLOW};

fn matte(color: Rgb) -> Material {
    Material { reflectance: Reflectance::Lambert, base_color: color.into(), ..Material::default() }
}

pub fn shadows() -> Result<Sheet, Error> {
    let mut shot = Shot::new([360, 320], [0.0, 9.0, 7.2])?;
    shot.put(shapes::cylinder(3.2, 0.1, 96)?, matte(Rgb::splat(0.75)), [0.0, -0.05, 0.0]);
    shot.put(shapes::uv_sphere(0.5, 32, 64)?, matte(RED), [-1.2, 0.5, 0.7]);
    shot.put(shapes::cube(0.8)?, matte(BLUE), [1.3, 0.4, 0.5]);
    shot.put(shapes::cone(0.45, 1.3, 48)?, matte(GREEN), [-0.3, 0.65, -1.3]);
    shot.put(shapes::torus(0.35, 0.12, 48, 24)?, matte(YELLOW), [0.1, 0.45, 1.4]);
    shot.settings.shadows = true;
    shot.camera.pose.translation.z += 0.45;

    let spot = Light::spot([-3.0, 4.0, 2.0].into(), [3.0, -4.0, -1.9].into(), [0.3, 0.42], Rgb::splat(27.0));
    let mut sheet = Sheet::new("Shadow maps", 3);
    for (caption, light) in [
        ("directional light", Light::directional([-3.0, 3.0, 1.0].into(), Rgb::splat(1.1))?),
        ("spot light", spot?),
        ("point light, amid the objects", Light::point([0.0, 1.6, 0.0].into(), Rgb::splat(3.0))?),
    ] {
        shot.scene.lights = vec![light];
        sheet.add(caption, shot.render()?);
    }
    Ok(sheet)
}

pub fn environment_shadows() -> Result<Sheet, Error> {
    let grey = Material::pbr(Rgb::splat(0.45), 0.0, 0.6);
    let mut shot = Shot::new([360, 320], [0.0, 5.2, 7.5])?.in_studio();
    shot.put(shapes::cylinder(2.5, 0.1, 96)?, grey.clone(), [0.0, -0.55, 0.0]);
    shot.put(shapes::torus_knot(0.7, 0.24, (2, 3), 192, 24)?, grey.clone(), [-0.6, 0.65, -0.7]);
    shot.put(shapes::torus(0.45, 0.2, 48, 24)?, grey, [-1.0, -0.3, 1.2]);
    shot.put(shapes::cube(1.0)?, matte(RED), [1.35, 0.0, -0.4]);
    shot.put(shapes::uv_sphere(0.5, 32, 64)?, Material::pbr(Rgb::splat(0.9), 1.0, 0.15), [0.7, 0.0, 0.9]);

    let mut sheet = Sheet::new("Objects block the environment's light", 3);
    for (caption, shadows) in [
        ("off", EnvironmentShadows::Off),
        ("fast", EnvironmentShadows::Fast),
        ("fine", EnvironmentShadows::Fine),
    ] {
        shot.settings.environment_shadows = shadows;
        sheet.add(caption, shot.render()?);
    }
    Ok(sheet)
}

pub fn occlusion() -> Result<Sheet, Error> {
    const SIDE: u32 = 256;
    const FLOOR: f32 = 10.0;
    let balls = [([-0.9, 0.7, 0.0], RED), ([0.75, 0.5, 0.3], BLUE), ([0.0, 0.3, 1.1], YELLOW)];
    let under_balls = shade_under(&balls.map(|(center, _)| (center, center[1])), FLOOR.into())?;
    // The floor hides (1 − n·up)/2 of the sky from a point of a ball.
    let over_floor = Texture::from_fn(1, SIDE, |_, y| {
        Rgb::splat(0.5 + 0.5 * Real::cos((y as f32 + 0.5) / SIDE as f32 * std::f32::consts::PI))
            .with_alpha(1.0)
    })?;

    let sampler = Sampler::new(Filter::Bilinear, Wrap::Clamp);
    let mut sheet = Sheet::new("Ambient light alone", 2);
    for (caption, strength) in [("without occlusion maps", 0.0), ("with them", 1.0)] {
        let occluded = |color, map: &Texture| Material {
            occlusion: Some(ScaledMap::new(ImageMap { sampler, ..map.clone().into() }, strength)),
            ..matte(color)
        };
        let mut shot = Shot::new([480, 320], [0.0, 3.2, 4.5])?;
        shot.put(
            shapes::plane(FLOOR, FLOOR, 1, 1)?,
            occluded(Rgb::splat(0.7), &under_balls),
            [0.0, -0.3, -0.3],
        );
        for ([x, radius, z], color) in balls {
            let center = [x, radius - 0.3, z - 0.3];
            shot.put(shapes::uv_sphere(radius as f32, 48, 96)?, occluded(color, &over_floor), center);
        }
        shot.settings.lights = Some(Vec::new());
        shot.settings.ambient = Rgb::WHITE;
        sheet.add(caption, shot.render()?);
    }
    Ok(sheet)
}
