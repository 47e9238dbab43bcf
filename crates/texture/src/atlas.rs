//! A cube map as a GPU reads it. Its levels have any sizes, which the hardware's cube maps cannot.

use rastrum_math::trace::{self, TraceError, Traced, Words};
use rastrum_math::{Floats, Real, Rgba, Vec2, Vec3};

use crate::faces::locate;
use crate::level::Level;
use crate::texel::Float;
use crate::texture::{checked_size, tamed};
use crate::traced::Bound;
use crate::{Texture, Wrap};

type Lane = Floats<Traced>;

/// All levels in one texture, one below the other. Each has two rows of three faces, with their borders.
#[derive(Clone)]
pub struct Atlas {
    /// There is none if it would be too large.
    texture: Option<Texture>,
    /// For each level: the side of a face with its border, and the first row.
    places: Vec<[f32; 2]>,
}

impl Atlas {
    pub fn new(levels: &[Level<Float>]) -> Self {
        let width = 3 * levels.iter().map(|level| level.width).max().unwrap_or(1);
        let height = 2 * levels.iter().map(|level| level.width).sum::<usize>();
        let Ok(size) = checked_size(width as u32, height as u32) else {
            return Self { texture: None, places: Vec::new() };
        };

        let mut texels = vec![[0.0; 4]; width * height];
        let mut places = Vec::new();
        let mut top = 0;
        for level in levels {
            let side = level.width;
            for (face, y) in (0..6).flat_map(|face| (0..side).map(move |y| (face, y))) {
                let start = (top + face / 3 * side + y) * width + face % 3 * side;
                (0..side).for_each(|x| texels[start + x] = level.texel(x, face * side + y).map(tamed));
            }
            places.push([side as f32, top as f32]);
            top += 2 * side;
        }
        Self { texture: Some(Texture::on_this_thread(size, texels)), places }
    }

    /// The colour in a direction. Without a level, it is that of the first.
    pub fn sample(&self, direction: Vec3<Lane>, level: Option<Lane>) -> Rgba<Lane> {
        let Some(texture) = &self.texture else {
            trace::fail(TraceError::CubeTooLarge);
            return Rgba::TRANSPARENT.broadcast();
        };
        let size = Vec2::from(texture.size().map(|side| side as f32)).broadcast::<Lane>();
        let (face, at) = locate(direction);
        let row = Lane::from_mask(face.greater(2.5));
        let cell = Vec2::new(face - row * 3.0, row);
        let tap = |[side, top]: [Lane; 2]| {
            let texel = cell * side + at * (side - 2.0) + 1.0;
            let uv = Vec2::new(texel.x, texel.y + top) / size;
            Bound { texture, wrap: [Wrap::Clamp; 2] }.tap(uv, Lane::literal(0.0))
        };

        let Some(level) = level else { return tap(self.places[0].map(Lane::from)) };
        let level = level.clamp(0.0, (self.places.len() - 1) as f32);
        let places = Words::of(bytemuck::cast_slice(&self.places));
        let first = level.to_int() << 1;
        tap(places.at(first)).lerp(tap(places.at(first + 2)), Real::fract(level))
    }
}
