//! Textures that fill space, and so need no texture coordinates.

use rastrum_math::{Packet, Real, Rgb, Rgba, Simd, Vec3, dispatch};

use crate::{Lookups, Noise, TextureError};

/// What a [`Solid`] looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// One octave of noise.
    Perlin,
    /// Five octaves: clouds or rock.
    Fractal,
    /// Five creased octaves: smoke or flame.
    Turbulence,
    /// Slanted veins, bent by turbulence.
    Marble,
    /// Growth rings around the z axis, bent by noise.
    Wood,
}

/// A procedural texture: a value from 0 to 1 at every point, and a colour for each value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Solid {
    pattern: Pattern,
    noise: Noise,
    frequency: f32,
    colors: [Rgb; 2],
}

impl Solid {
    /// A pattern with features about `size` units wide. It runs from black to white.
    pub fn new(pattern: Pattern, size: f32, seed: u32) -> Result<Self, TextureError> {
        if !(size.is_normal() && size > 0.0) {
            return Err(TextureError::FeatureSize(size));
        }
        Ok(Self { pattern, noise: Noise { seed }, frequency: 1.0 / size, colors: [Rgb::BLACK, Rgb::WHITE] })
    }

    /// With the colours at 0 and at 1.
    pub fn with_colors(self, low: Rgb, high: Rgb) -> Self {
        Self { colors: [low, high], ..self }
    }

    /// With colours that suit the pattern: veined white for marble, browns for wood, else greys.
    pub fn with_natural_colors(self) -> Self {
        let (low, high) = match self.pattern {
            Pattern::Marble => ([58, 66, 84], [240, 238, 232]),
            Pattern::Wood => ([104, 58, 26], [206, 150, 90]),
            _ => ([30, 30, 30], [245, 245, 245]),
        };
        self.with_colors(Rgb::from_srgb8(low), Rgb::from_srgb8(high))
    }

    /// The size of the features.
    pub fn size(&self) -> f32 {
        1.0 / self.frequency
    }

    /// The value at a point, from 0 to 1.
    #[inline(always)]
    pub fn value<R: Real>(&self, point: Vec3<R>) -> R {
        let p = point.scaled(self.frequency);
        let (stretch, octaves, creased) = match self.pattern {
            Pattern::Perlin => (1.0, 1, false),
            Pattern::Fractal => (1.0, 5, false),
            Pattern::Turbulence | Pattern::Marble => (1.0, 5, true),
            Pattern::Wood => (0.25, 3, false),
        };
        let noise = self.noise.octaves(Vec3::new(p.x, p.y, p.z * stretch), octaves, creased);

        match self.pattern {
            Pattern::Perlin => noise * 0.5 + 0.5,
            Pattern::Fractal => noise + 0.5,
            Pattern::Turbulence => noise * 2.5,
            Pattern::Marble => (p.x * 2.0 + p.y * 1.5 + p.z + noise * 6.0).sin().abs().sqrt(),
            Pattern::Wood => {
                let rings = ((p.x.squared() + p.y.squared()).sqrt() + noise * 0.6) * 5.0;
                let age = rings - rings.floor();
                age.smoothstep(0.0, 0.15) - age.smoothstep(0.35, 1.0)
            }
        }
        .saturate()
    }

    /// The colour at a point.
    #[inline(always)]
    pub fn color<R: Real>(&self, point: Vec3<R>) -> Rgb<R> {
        self.colors[0].broadcast().lerp(self.colors[1].broadcast(), self.value(point))
    }

    #[inline(always)]
    fn color_all<S: Simd>(&self, _: S, points: &[Vec3<Packet>], colors: &mut [Rgba<Packet>]) {
        for (point, color) in points.iter().zip(colors) {
            *color = self.color(point.load::<S>()).with_alpha(1.0.into()).store();
        }
    }
}

impl Lookups {
    /// Writes the colour of a solid texture at each point.
    pub fn sample_solid(&self, solid: &Solid, points: &[Vec3<Packet>], colors: &mut [Rgba<Packet>]) {
        dispatch!(self.simd, simd => solid.color_all(simd, points, colors));
    }
}
