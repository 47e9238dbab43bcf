//! The flag, live in a window.

#[path = "../flag/shader.rs"]
mod shader;

use rastrum::geometry::shapes;
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::texture::Texture;
use rastrum::{Material, Program, Rgb, Scene, Viewer};

fn main() -> Result<(), rastrum::Error> {
    let stripes = [Rgb::new(0.7, 0.03, 0.03), Rgb::splat(0.9)];
    let picture = Texture::from_fn(1, 250, |_, y| stripes[y as usize / 50 % 2].with_alpha(1.0))?;
    let cloth = |seconds: f64| {
        let banner = shader::Banner { picture: picture.clone(), sun: [-0.48, 0.36, 0.8].into() };
        Program::new(shader::Wind { time: 4.0 * seconds as f32 }, banner)
    };

    let mut scene = Scene::default();
    scene.add(shapes::quad(2.4, 1.5)?.subdivided(6)?, cloth(0.0));
    let pole = scene.add(shapes::cylinder(0.04, 3.0, 24)?, Material::pbr(Rgb::splat(0.8), 1.0, 0.3));
    pole.place(Point3::new(-1.24, -0.7, 0.0), Vector3::zeros(), 1.0);

    let wave = |scene: &mut Scene, seconds| scene.objects[0].appearance = cloth(seconds).into();
    Ok(Viewer::new(scene).each_frame(wave).show()?)
}
