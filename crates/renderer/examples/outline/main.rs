//! A pass over the finished picture. Writes `outline.png`.

mod shader;

use rastrum::geometry::shapes;
use rastrum::{Camera, Material, Renderer, Rgb, Scene, Settings};

fn main() -> Result<(), rastrum::Error> {
    let mut scene = Scene::default();
    scene.add(shapes::cube(1.5)?, Material::pbr(Rgb::new(0.9, 0.62, 0.06), 0.0, 0.6));
    scene.add(shapes::torus(1.1, 0.25, 96, 32)?, Material::pbr(Rgb::new(0.06, 0.22, 0.7), 0.0, 0.6));

    let settings = Settings { effects: vec![shader::outline(Rgb::BLACK)], ..Settings::default() };
    let camera = Camera::framing(&scene, settings.size)?;
    Renderer::new().render(&scene, &camera, &settings)?.save("outline.png")
}
