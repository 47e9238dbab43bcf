//! A shader that is staged for speed. Writes `blinn-phong.png`.

mod shader;

use rastrum::geometry::{PlainVertexShader, shapes};
use rastrum::{Camera, Light, Program, Renderer, Rgb, Scene, Settings};

fn main() -> Result<(), rastrum::Error> {
    let glaze = shader::BlinnPhong { kd: Rgb::new(0.05, 0.2, 0.6), ks: Rgb::splat(0.5), exponent: 64.0 };
    let mut scene = Scene::default();
    scene.add(shapes::torus_knot(1.0, 0.3, (2, 3), 256, 32)?, Program::new(PlainVertexShader, glaze));
    scene.lights.push(Light::point([-2.0, 4.0, 4.0].into(), Rgb::splat(36.0))?);

    let settings = Settings { ambient: Rgb::splat(0.1), ..Settings::default() };
    let camera = Camera::framing(&scene, settings.size)?;
    Renderer::new().render(&scene, &camera, &settings)?.save("blinn-phong.png")
}
