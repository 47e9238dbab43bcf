//! One frame as a texture in another. Writes `mirror.png`.

mod shader;

use rastrum::geometry::{PlainVertexShader, shapes};
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::{Axis, Camera, Lens, Material, Program, Renderer, Rgb, Scene, Settings};

fn main() -> Result<(), rastrum::Error> {
    let mut scene = Scene::default();
    let knot = scene.add(
        shapes::torus_knot(1.0, 0.3, (2, 3), 256, 32)?,
        Material::pbr(Rgb::new(0.7, 0.08, 0.05), 0.0, 0.3),
    );
    knot.place(Point3::new(0.0, 1.0, 0.0), Vector3::zeros(), 0.6);

    // Turned so that the mirror looks between two of the studio's lamps.
    let settings = Settings { environment_rotation: 0.9, ..Settings::default() };
    let camera = Camera::look_at(Point3::new(0.0, 3.0, 8.0), Point3::origin(), Axis::Y, Lens::default())?;
    let mirror = shader::Mirror::new(&scene, &camera, &settings, Rgb::new(0.5, 0.6, 0.7))?;
    scene.add(shapes::plane(3.0, 7.0, 1, 1)?, Program::new(PlainVertexShader, mirror));
    Renderer::new().render(&scene, &camera, &settings)?.save("mirror.png")
}
