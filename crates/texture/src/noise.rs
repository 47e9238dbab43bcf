//! Gradient noise in three dimensions, after Perlin.

use rastrum_math::{Integer, Real, Vec3};

use crate::average::Average;

/// An octave fades to its mean as a pixel grows from the first of these widths to the second. Its
/// waves are about 1.5 units long, and a pixel as long as a wave shows none of it.
const FADING: [f32; 2] = [0.2, 1.5];

/// What is done to each octave before they are added.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Octave {
    Plain,
    /// Its absolute value is taken.
    Creased,
}

impl Octave {
    /// Over all space, as measured.
    const fn mean(self) -> f32 {
        match self {
            Self::Plain => 0.0,
            Self::Creased => 0.169,
        }
    }

    /// Over all space, as measured.
    const fn variance(self) -> f32 {
        match self {
            Self::Plain => 0.0442,
            Self::Creased => 0.0156,
        }
    }
}

/// A smooth random function of space. The same seed gives the same values on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Noise {
    /// Picks one function out of many.
    pub seed: u32,
}

impl Noise {
    /// One octave, with features about one unit wide. It lies within ±1 and is 0 at whole coordinates.
    #[inline(always)]
    pub fn perlin<R: Real>(self, point: Vec3<R>) -> R {
        let point = point.clamp(-1e9, 1e9);
        let cell = Vec3::new(point.x.floor(), point.y.floor(), point.z.floor());
        let offset = point - cell;

        // A corner's hash starts as the sum of one number for each axis.
        let [x0, x1] = lattice::<R>(cell.x, 0x2c1b_3c6d);
        let [y0, y1] = lattice::<R>(cell.y, 0x297a_2d39);
        let [z0, z1] = lattice::<R>(cell.z, 0x5bd1_e995);
        let seed = R::Int::splat(self.seed.wrapping_mul(0x9e37_79b9).cast_signed());

        // The eight corners' slopes are mixed along x, then y, then z.
        let weight = Vec3::new(fade(offset.x), fade(offset.y), fade(offset.z));
        let mut planes = [offset.z; 2];
        for (plane, (z, dz)) in planes.iter_mut().zip([(z0 + seed, offset.z), (z1 + seed, offset.z - 1.0)]) {
            let dx = offset.x;
            let dy = offset.y;
            let near = slope(x0 + y0 + z, dx, dy, dz).lerp(slope(x1 + y0 + z, dx - 1.0, dy, dz), weight.x);
            let far = slope(x0 + y1 + z, dx, dy - 1.0, dz)
                .lerp(slope(x1 + y1 + z, dx - 1.0, dy - 1.0, dz), weight.x);
            *plane = near.lerp(far, weight.y);
        }
        (planes[0].lerp(planes[1], weight.z) * 1.1).clamp(-1.0, 1.0)
    }

    /// The mean of octaves that each have twice the frequency and half the weight of the last.
    /// Octave `k` has the seed `seed + k`. It lies within ±1.
    #[inline(always)]
    pub fn fractal<R: Real>(self, point: Vec3<R>, octaves: u32) -> R {
        self.average(point, 0.0.into(), octaves, Octave::Plain).mean
    }

    /// [`fractal`](Self::fractal) of the absolute values, which creases where an octave is 0.
    /// It lies within 0..=1.
    #[inline(always)]
    pub fn turbulence<R: Real>(self, point: Vec3<R>, octaves: u32) -> R {
        self.average(point, 0.0.into(), octaves, Octave::Creased).mean
    }

    /// A sum of octaves as a pixel of some width sees it. At a width of 0, none fades.
    #[inline(always)]
    pub(crate) fn average<R: Real>(self, point: Vec3<R>, width: R, octaves: u32, kind: Octave) -> Average<R> {
        let mut sum = R::from(0.0);
        let mut variance = R::from(0.0);
        let mut total = 0.0;
        let mut frequency = 1.0;
        // Past 24 octaves, the weights are below the precision of the sum.
        for octave in 0..octaves.clamp(1, 24) {
            let noise = Self { seed: self.seed.wrapping_add(octave) };
            let average = noise.one_octave(point.scaled(frequency), width * frequency, kind);
            sum += average.mean / frequency;
            variance += average.variance / (frequency * frequency);
            total += 1.0 / frequency;
            frequency *= 2.0;
        }
        Average { mean: sum / total, variance: variance / (total * total) }
    }

    #[inline(always)]
    fn one_octave<R: Real>(self, point: Vec3<R>, width: R, kind: Octave) -> Average<R> {
        let faded = width.smoothstep(FADING[0], FADING[1]);
        let mut mean = faded * kind.mean();
        if R::any(faded.less(1.0)) {
            let value = self.perlin(point);
            mean += faded.complement() * if kind == Octave::Creased { value.abs() } else { value };
        }

        // A small pixel sees a slope, which creases do not change. A large one sees all that there is.
        let variance = (width.squared() * Octave::Plain.variance()).min(kind.variance());
        Average { mean, variance }
    }
}

/// One axis's share in the hashes of a cell's two sides.
#[inline(always)]
fn lattice<R: Real>(cell: R, odd: i32) -> [R::Int; 2] {
    let low = cell.to_int() * R::Int::splat(odd);
    [low, low + R::Int::splat(odd)]
}

/// 6t⁵ − 15t⁴ + 10t³, whose first two derivatives vanish at both ends.
#[inline(always)]
fn fade<R: Real>(t: R) -> R {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

/// The height, at an offset, of the random plane through a lattice point.
///
/// Perlin takes the gradient from a table. Here its components are three bytes of a hash, each
/// shifted to the top so that it reads as a number from −1 to 1.
#[inline(always)]
fn slope<R: Real>(point: R::Int, x: R, y: R, z: R) -> R {
    let hash = (point ^ (point >> 15)) * R::Int::splat(0x7feb_352d);
    let hash = (hash ^ (hash >> 13)) * R::Int::splat(0x046c_a68b);
    (R::from_int(hash) * x + R::from_int(hash << 8) * y + R::from_int(hash << 16) * z)
        * (1.0 / 2_147_483_648.0)
}
