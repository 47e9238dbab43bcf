//! Two triangles that look like sunken tiles. Writes `parallax.png`.

mod shader;

use rastrum::geometry::{SurfaceVertexShader, shapes};
use rastrum::texture::Texture;
use rastrum::{Camera, Program, Renderer, Rgb, Rgba, Scene, Settings};

fn main() -> Result<(), rastrum::Error> {
    // 0 at a tile's border, and 1 from a little way in.
    let inset = |x: u32, y: u32| {
        ([x % 128, y % 128].map(|at| at.min(127 - at)).into_iter().fold(24, u32::min) as f32 / 12.0 - 1.0)
            .max(0.0)
    };
    let heights = Texture::from_fn(512, 512, |x, y| Rgba::splat(1.0 - inset(x, y)))?;
    let colors = Texture::from_fn(512, 512, |x, y| {
        Rgb::splat(0.8).lerp(Rgb::new(0.02, 0.1, 0.3), inset(x, y).sqrt()).opaque()
    })?;
    let wall = shapes::quad(2.0, 2.0)?.with_generated_tangents(0)?;
    let mut scene = Scene::default();
    scene.add(wall, Program::new(SurfaceVertexShader, shader::Parallax { colors, heights, depth: 0.08 }));

    let settings = Settings::default();
    let camera = Camera::framing(&scene, settings.size)?;
    Renderer::new().render(&scene, &camera, &settings)?.save("parallax.png")
}
