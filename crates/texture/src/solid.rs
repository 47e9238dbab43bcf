//! Textures that fill space, and so need no texture coordinates.

use std::f32::consts::PI;

use rastrum_math::{Packet, Real, Rgb, Rgba, Simd, Vec3, dispatch_or_trace};

use crate::average::Average;
use crate::noise::Octave;
use crate::wave::Wave;
use crate::{Lookups, Noise, SolidFootprint, TextureError};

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
        self.filtered_value(SolidFootprint::at(point))
    }

    /// The colour at a point.
    #[inline(always)]
    pub fn color<R: Real>(&self, point: Vec3<R>) -> Rgb<R> {
        self.filtered_color(SolidFootprint::at(point))
    }

    /// About the mean value over a footprint: whatever is smaller fades out.
    #[inline(always)]
    pub fn filtered_value<R: Real>(&self, footprint: SolidFootprint<R>) -> R {
        let footprint = footprint.stretched(Vec3::splat(self.frequency));
        let (stretch, octaves, kind) = match self.pattern {
            Pattern::Perlin => (1.0, 1, Octave::Plain),
            Pattern::Fractal => (1.0, 5, Octave::Plain),
            Pattern::Turbulence | Pattern::Marble => (1.0, 5, Octave::Creased),
            Pattern::Wood => (0.25, 3, Octave::Plain),
        };
        let grain = footprint.stretched(Vec3::new(1.0, 1.0, stretch));
        let noise = self.noise.average(grain.point, grain.width(), octaves, kind);

        match self.pattern {
            Pattern::Perlin => noise.mean * 0.5 + 0.5,
            Pattern::Fractal => noise.mean + 0.5,
            Pattern::Turbulence => noise.mean * 2.5,
            Pattern::Marble => Wave::Vein.average(slant(footprint).bent(noise, 6.0), 1.0 / PI),
            Pattern::Wood => Wave::Ring.average(radius(footprint).bent(noise, 0.6), 5.0),
        }
        .saturate()
    }

    /// The colour of the [filtered value](Self::filtered_value).
    #[inline(always)]
    pub fn filtered_color<R: Real>(&self, footprint: SolidFootprint<R>) -> Rgb<R> {
        self.colors[0].broadcast().lerp(self.colors[1].broadcast(), self.filtered_value(footprint))
    }

    #[inline(always)]
    fn color_all<S: Simd>(&self, _: S, footprints: &[SolidFootprint<Packet>], colors: &mut [Rgba<Packet>]) {
        for (footprint, color) in footprints.iter().zip(colors) {
            *color = self.filtered_color(footprint.load::<S>()).with_alpha(1.0.into()).store();
        }
    }
}

/// How far a pixel lies across marble's veins.
#[inline(always)]
fn slant<R: Real>(SolidFootprint { point, per_x, per_y }: SolidFootprint<R>) -> Average<R> {
    let across = Vec3::new(2.0, 1.5, 1.0).broadcast();
    Average::of_ramp(point.dot(across), [per_x.dot(across), per_y.dot(across)])
}

/// How far a pixel lies from the z axis.
#[inline(always)]
fn radius<R: Real>(SolidFootprint { point, per_x, per_y }: SolidFootprint<R>) -> Average<R> {
    let middle = point.xy().length();

    // Each half of a side counts by itself, since the radius may fall and rise again.
    let mut changes = [middle; 2];
    for (change, side) in changes.iter_mut().zip([per_x, per_y]) {
        let before = (point - side * 0.5).xy().length();
        let after = (point + side * 0.5).xy().length();
        *change = (middle - before).abs() + (after - middle).abs();
    }
    Average::of_ramp(middle, changes)
}

impl Lookups {
    /// Writes the colour of a solid texture at each point.
    pub fn sample_solid(&self, solid: &Solid, points: &[Vec3<Packet>], colors: &mut [Rgba<Packet>]) {
        for (&point, color) in points.iter().zip(colors.chunks_mut(1)) {
            self.filter_solid(solid, &[SolidFootprint { point, ..SolidFootprint::default() }], color);
        }
    }

    /// Writes its [filtered colour](Solid::filtered_color) for each footprint.
    pub fn filter_solid(
        &self,
        solid: &Solid,
        footprints: &[SolidFootprint<Packet>],
        colors: &mut [Rgba<Packet>],
    ) {
        dispatch_or_trace!(self.simd, simd => solid.color_all(simd, footprints, colors));
    }
}
