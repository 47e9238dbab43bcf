//! The shaders of the examples.

#[path = "../../renderer/examples/bump/shader.rs"]
mod bump;
#[path = "../../renderer/examples/flag/shader.rs"]
mod flag;
#[path = "../../renderer/examples/mirror/shader.rs"]
mod mirror;
#[path = "../../renderer/examples/outline/shader.rs"]
mod outline;
#[path = "../../renderer/examples/parallax/shader.rs"]
mod parallax;
#[path = "../../renderer/examples/toon/shader.rs"]
mod toon;

use rastrum_geometry::{PlainVertexShader, SurfaceVertexShader, shapes};
use rastrum_math::{Real, Rgb, Rgba};
use rastrum_pipeline::Error;
use rastrum_scene::Program;
use rastrum_shading::Material;
use rastrum_texture::Texture;

use crate::demo::props::trefoil;
use crate::sheet::Sheet;
use crate::shot::{BLUE, RED, Shot, YELLOW, ball, checks};

pub fn programs() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("Shaders of your own", 3);
    let toon = toon::Toon { color: Rgb::new(0.9, 0.3, 0.05), bands: 3.0 };
    sheet.add("toon", Shot::of(340, trefoil()?, Program::new(PlainVertexShader, toon))?.render()?);
    for time in [0.0, 2.5] {
        let banner =
            flag::Banner { picture: checks(6, 64, [RED, Rgb::splat(0.9)])?, sun: [-0.48, 0.36, 0.8].into() };
        let mut shot = Shot::new([340; 2], [2.0, 2.2, 4.9])?.in_studio();
        let cloth = shapes::quad(2.4, 1.5)?.subdivided(6)?;
        shot.put(cloth, Program::new(flag::Wind { time }, banner), [0.1, 0.2, 0.0]);
        shot.put(
            shapes::cylinder(0.04, 4.0, 24)?,
            Material::pbr(Rgb::splat(0.8), 1.0, 0.3),
            [-1.14, -0.9, 0.0],
        );
        sheet.add(format!("flag at time {time}"), shot.render()?);
    }
    Ok(sheet)
}

pub fn course() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("Shaders from a graphics course", 4);
    sheet.add("bumps by hand", bumps()?.render()?);
    sheet.add("parallax", sunken_tiles()?.render()?);
    sheet.add("a mirror", mirror()?.render()?);
    sheet.add("an outline pass", outlines()?.render()?);
    Ok(sheet)
}

const SIDE: u32 = 300;

fn bumps() -> Result<Shot, Error> {
    let ripple = |x: u32, y: u32| Real::sin((x + y) as f32 * std::f32::consts::TAU / 32.0);
    let heights = Texture::from_fn(512, 512, |x, y| Rgba::splat(0.5 + 0.5 * ripple(x, y)))?;
    let bumps = bump::Bumps { color: Rgb::new(0.7, 0.3, 0.1), heights, height: 0.01 };
    Ok(Shot::of(SIDE, ball()?.with_generated_tangents(0)?, Program::new(SurfaceVertexShader, bumps))?
        .in_studio())
}

fn sunken_tiles() -> Result<Shot, Error> {
    let from_middle = |x: u32, y: u32| (x % 128).abs_diff(64).max((y % 128).abs_diff(64)) as f32;
    let height = |x, y| from_middle(x, y).smoothstep(44.0, 52.0);
    let heights = Texture::from_fn(384, 384, |x, y| Rgba::splat(height(x, y)))?;
    let color = |x, y| if height(x, y) > 0.0 { Rgb::splat(0.1 + 0.7 * height(x, y)) } else { BLUE };
    let colors = Texture::from_fn(384, 384, |x, y| color(x, y).opaque())?;

    let mut shot = Shot::new([SIDE; 2], [2.6, 1.8, 4.0])?;
    let shader = parallax::Parallax { colors, heights, depth: 0.12 };
    shot.scene
        .add(shapes::quad(2.0, 2.0)?.with_generated_tangents(0)?, Program::new(SurfaceVertexShader, shader));
    Ok(shot)
}

fn mirror() -> Result<Shot, Error> {
    let mut shot = Shot::new([SIDE; 2], [0.0, 3.0, 8.5])?.in_studio();
    // The mirror then looks between two of the studio's lamps.
    shot.settings.environment_rotation = 0.9;
    shot.put(trefoil()?, Material::pbr(RED, 0.0, 0.3), [0.0, 1.05, 0.0]);
    let mirror = mirror::Mirror::new(&shot.scene, &shot.camera, &shot.settings, Rgb::new(0.5, 0.6, 0.7))?;
    shot.put(shapes::plane(2.8, 5.0, 1, 1)?, Program::new(PlainVertexShader, mirror), [0.0, 0.0, 1.5]);
    Ok(shot)
}

fn outlines() -> Result<Shot, Error> {
    let mut shot = Shot::new([SIDE; 2], [2.8, 2.6, 4.6])?.in_studio();
    shot.scene.add(shapes::cube(1.4)?, Material::pbr(YELLOW, 0.0, 0.6));
    shot.scene.add(shapes::torus(1.1, 0.25, 96, 32)?, Material::pbr(BLUE, 0.0, 0.6));
    shot.settings.effects.push(outline::outline(Rgb::BLACK));
    Ok(shot)
}
