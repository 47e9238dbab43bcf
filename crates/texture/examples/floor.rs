//! Prints a chessboard in perspective through three filters.

use rastrum_texture::math::Rgb;
use rastrum_texture::math::nalgebra::Point2;
use rastrum_texture::{Filter, Footprint, Sampler, Texture, TextureError, Wrap};

/// The point of the floor that a character of the picture shows.
fn uv(x: u8, y: u8) -> Point2<f32> {
    Point2::new((f32::from(x) - 39.5) / 2.0, 22.0) / (f32::from(y) + 2.0)
}

fn main() -> Result<(), TextureError> {
    let board = Texture::from_fn(64, 64, |x, y| Rgb::splat(((x / 32 + y / 32) % 2) as f32).with_alpha(1.0))?;
    for filter in [Filter::Nearest, Filter::Trilinear, Filter::Anisotropic] {
        println!("{filter:?}");
        for y in 0..24 {
            let mark = |x| {
                let footprint = Footprint::new(uv(x, y), uv(x + 1, y) - uv(x, y), uv(x, y + 1) - uv(x, y));
                let light = board.sample(&Sampler::new(filter, Wrap::Repeat), footprint).g;
                char::from(b" .:-=+*#@"[(light * 8.0).round() as usize])
            };
            println!("{}", (0..80).map(mark).collect::<String>());
        }
    }
    Ok(())
}
