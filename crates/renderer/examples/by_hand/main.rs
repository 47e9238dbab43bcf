//! A mesh through the four stages, without the renderer. Writes `by-hand.png`.

mod stages;

use rastrum_geometry::math::{Axis, Projection, Rgb, look_at};
use rastrum_geometry::shapes;
use rastrum_shading::{Light, Material};
use rastrum_texture::Texture;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mesh = shapes::torus(1.0, 0.45, 64, 32)?;
    let colors = [Rgb::new(0.7, 0.08, 0.05), Rgb::splat(0.8)];
    let checks = Texture::from_fn(512, 256, |x, y| colors[(x / 32 + y / 32) as usize % 2].opaque())?;
    let material = Material::pbr(Rgb::WHITE, 0.0, 0.4);
    let light = Light::directional([-0.4, 0.8, 0.6].into(), Rgb::splat(3.0))?;

    let pose =
        look_at(&[0.0, 3.5, 4.5].into(), &[0.0; 3].into(), Axis::Y).ok_or("the eye is at its target")?;
    let projection = Projection::perspective(0.6, 1.0, 0.1, 100.0)?;
    Ok(stages::draw(&mesh, (&checks, &material), &light, (&pose, &projection), 400)?.save("by-hand.png")?)
}
