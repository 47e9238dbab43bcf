//! A fragment shader of one's own, after a built-in vertex shader. Writes `toon.png`.

mod shader;

use rastrum::geometry::{PlainVertexShader, shapes};
use rastrum::{Camera, Light, Program, Renderer, Rgb, Scene, Settings};

fn main() -> Result<(), rastrum::Error> {
    let toon = shader::Toon { color: Rgb::new(0.9, 0.3, 0.05), bands: 3.0 };
    let mut scene = Scene::default();
    scene.add(shapes::torus_knot(1.0, 0.3, (2, 3), 256, 32)?, Program::new(PlainVertexShader, toon));
    scene.lights.push(Light::directional([-0.3, 0.7, 0.8].into(), Rgb::splat(0.8))?);

    let settings = Settings::default();
    let camera = Camera::framing(&scene, settings.size)?;
    Renderer::new().render(&scene, &camera, &settings)?.save("toon.png")
}
