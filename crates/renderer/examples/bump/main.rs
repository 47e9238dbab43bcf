//! Bump mapping by hand, lit by a built-in model. Writes `bump.png`.

mod shader;

use rastrum::geometry::{SurfaceVertexShader, shapes};
use rastrum::math::Real;
use rastrum::texture::Texture;
use rastrum::{Camera, Program, Renderer, Rgb, Rgba, Scene, Settings};

fn main() -> Result<(), rastrum::Error> {
    let wave = |texel: u32| Real::sin(texel as f32 * std::f32::consts::TAU / 32.0);
    let heights = Texture::from_fn(512, 512, |x, y| Rgba::splat(0.5 + 0.5 * wave(x) * wave(y / 2)))?;
    let bumps = shader::Bumps { color: Rgb::new(0.7, 0.3, 0.1), heights, height: 0.012 };
    let ball = shapes::uv_sphere(1.0, 48, 96)?.with_generated_tangents(0)?;
    let mut scene = Scene::default();
    scene.add(ball, Program::new(SurfaceVertexShader, bumps));

    let settings = Settings::default();
    let camera = Camera::framing(&scene, settings.size)?;
    Renderer::new().render(&scene, &camera, &settings)?.save("bump.png")
}
