//! The filters, each as a recipe of bilinear taps.

use rastrum_math::nalgebra::{Point2, Vector2};
use rastrum_math::{BATCH, Floats, Ints, Mask, Packet, Real, Simd, Staged, Vec2};

use crate::lookups::{FULL_WEIGHT, LevelOfDetail};
use crate::mipmap::{level_count, level_size};
use crate::{Filter, Interpolation, Lookups, Mipmapping, Sampler, Wrap};

const MAX_ANISOTROPY: f32 = 16.0;

/// The patch of a texture that a pixel sees: a parallelogram in texture coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Footprint<R = f32> {
    /// Its centre.
    pub uv: Vec2<R>,
    /// The step to the centre of the next pixel on the right.
    pub per_x: Vec2<R>,
    /// The step to the centre of the next pixel below.
    pub per_y: Vec2<R>,
}

impl Footprint {
    /// From its centre and its two sides.
    pub fn new(uv: Point2<f32>, per_x: Vector2<f32>, per_y: Vector2<f32>) -> Self {
        Self { uv: uv.coords.into(), per_x: per_x.into(), per_y: per_y.into() }
    }

    /// A footprint of no size, which reads the full-size image.
    pub fn point(uv: Point2<f32>) -> Self {
        Self::new(uv, Vector2::zeros(), Vector2::zeros())
    }
}

impl Footprint<Packet> {
    /// A footprint for each lane number.
    pub fn from_fn(footprint: impl FnMut(usize) -> Footprint) -> Self {
        let all = Packet::from_fn(footprint);
        Self {
            uv: Vec2::from_fn(|lane| all[lane].uv),
            per_x: Vec2::from_fn(|lane| all[lane].per_x),
            per_y: Vec2::from_fn(|lane| all[lane].per_y),
        }
    }

    /// Brings the values into registers.
    #[inline(always)]
    pub fn load<S: Simd>(&self) -> Footprint<Floats<S>> {
        Footprint { uv: self.uv.load(), per_x: self.per_x.load(), per_y: self.per_y.load() }
    }
}

impl<S: Simd> Footprint<Floats<S>> {
    /// The values, in memory.
    #[inline(always)]
    pub fn store(self) -> Footprint<Packet> {
        Footprint { uv: self.uv.store(), per_x: self.per_x.store(), per_y: self.per_y.store() }
    }
}

impl<R: Real> Footprint<R> {
    #[inline(always)]
    fn sides_in_texels(&self, [width, height]: [u32; 2]) -> [Vec2<R>; 2] {
        let size = Vec2::new(width as f32, height as f32).broadcast();
        [self.per_x * size, self.per_y * size]
    }
}

/// The mip level that trilinear filtering reads: log₂ of the footprint's longer side in texels,
/// within 1/23, and never below 0.
#[inline(always)]
pub fn mip_level<R: Real>(size: [u32; 2], footprint: &Footprint<R>) -> R {
    let [x, y] = footprint.sides_in_texels(size);
    level_of_squared(x.dot(x).max(y.dot(y)))
}

/// A float's bits, read as a number, are its logarithm with straight lines between powers of two.
#[inline(always)]
fn level_of_squared<R: Real>(squared_length: R) -> R {
    R::from_int(squared_length.max(1.0).to_bits()) * (0.5 / (1 << 23) as f32) - 63.5
}

#[inline(always)]
pub(crate) fn plan<S: Simd>(
    _: S,
    size: [u32; 2],
    sampler: &Sampler,
    footprints: &[Footprint<Packet>],
    lookups: &mut Lookups,
) {
    use Interpolation::{Linear, Nearest};
    let mut planner = Planner { size, levels: level_count(size), wrap: sampler.wrap, lookups };
    let (magnify, minify, mipmapping) = match sampler.filter {
        Filter::Trilinear => (Linear, Linear, Mipmapping::Linear),
        Filter::Mixed { magnify, minify, mipmapping } => (magnify, minify, mipmapping),
        _ => (Nearest, Nearest, Mipmapping::Off),
    };
    if (magnify, minify, mipmapping) == (Linear, Linear, Mipmapping::Linear) {
        for footprints in footprints.chunks(BATCH) {
            planner.trilinear::<S>(footprints);
        }
        return;
    }
    for footprint in footprints {
        let footprint = footprint.load::<S>();
        match sampler.filter {
            Filter::Bilinear => planner.bilinear(0, planner.fold(footprint.uv), FULL_WEIGHT.into()),
            Filter::Bicubic => planner.bicubic(footprint.uv),
            Filter::Anisotropic => planner.anisotropic(&footprint),
            _ => planner.mixed(&footprint, magnify, minify, mipmapping),
        }
        planner.lookups.end_packet();
    }
}

struct Planner<'a> {
    size: [u32; 2],
    levels: usize,
    wrap: [Wrap; 2],
    lookups: &'a mut Lookups,
}

impl Planner<'_> {
    #[inline(always)]
    fn fold<R: Real>(&self, uv: Vec2<R>) -> Vec2<R> {
        Vec2::new(self.wrap[0].fold(uv.x), self.wrap[1].fold(uv.y))
    }

    /// The tap's position along one side. Only repeating may reach into the border.
    #[inline(always)]
    fn position<S: Simd>(&self, axis: usize, folded: Floats<S>, side: u32) -> Ints<S> {
        let (side, margin) = (side as f32 * 256.0, if self.wrap[axis] == Wrap::Repeat { 128.0 } else { 0.0 });
        (folded * side + 128.5).clamp(256.0 - margin, side + margin).to_int()
    }

    #[inline(always)]
    fn bilinear<S: Simd>(&mut self, level: usize, folded: Vec2<Floats<S>>, weight: Ints<S>) {
        let [width, height] = level_size(self.size, level);
        let position = [self.position(0, folded.x, width), self.position(1, folded.y, height)];
        self.lookups.push(level, height, position, weight);
    }

    #[inline(always)]
    fn trilinear<S: Simd>(&mut self, footprints: &[Footprint<Packet>]) {
        // All levels are chosen first, so that no tap waits for that.
        let mut details = Staged::new();
        for footprint in footprints {
            let detail = LevelOfDetail::new(mip_level(self.size, &footprint.load::<S>()), self.levels);
            details.push((detail, detail.levels()));
        }
        for (footprint, (detail, levels)) in footprints.iter().zip(&details) {
            let folded = self.fold(footprint.uv.load::<S>());
            for level in levels.clone() {
                if let Some(weight) = detail.weight(level) {
                    self.bilinear(level, folded, weight);
                }
            }
            self.lookups.end_packet();
        }
    }

    /// A lane that wants the nearest texel moves to that texel's centre.
    #[inline(always)]
    fn mixed<S: Simd>(
        &mut self,
        footprint: &Footprint<Floats<S>>,
        magnify: Interpolation,
        minify: Interpolation,
        mipmapping: Mipmapping,
    ) {
        let wanted = mip_level(self.size, footprint);
        let minified = wanted.greater(0.0);
        let nearest: Mask<S> = (minified & (minify == Interpolation::Nearest))
            | (!minified & (magnify == Interpolation::Nearest));
        let chosen = match mipmapping {
            Mipmapping::Off => Floats::from(0.0),
            Mipmapping::Nearest => (wanted + 0.5).floor(),
            Mipmapping::Linear => wanted,
        };
        let detail = LevelOfDetail::new(chosen, self.levels);
        for level in detail.levels() {
            let Some(weight) = detail.weight(level) else { continue };
            let ([width, height], uv) = (level_size(self.size, level), footprint.uv);
            let center = Vec2::new(texel_center(uv.x, width), texel_center(uv.y, height));
            let folded = self.fold(Vec2::select(nearest, center, uv));
            let (x, y) = (self.position(0, folded.x, width), self.position(1, folded.y, height));
            let position =
                [Ints::select(nearest, (x + 128) & !255, x), Ints::select(nearest, (y + 128) & !255, y)];
            self.lookups.push(level, height, position, weight);
        }
    }

    /// Nine taps do for sixteen texels, since one tap mixes the two inner ones of each direction.
    #[inline(always)]
    fn bicubic<S: Simd>(&mut self, uv: Vec2<Floats<S>>) {
        let (across, down) = (catmull_rom(uv.x, self.size[0]), catmull_rom(uv.y, self.size[1]));
        let mut remaining = Ints::from(FULL_WEIGHT);
        for tap in [0, 1, 2, 3, 5, 6, 7, 8, 4] {
            let ((u, across), (v, down)) = (across[tap % 3], down[tap / 3]);
            let weight =
                if tap == 4 { remaining } else { (across * down * FULL_WEIGHT as f32).round_to_int() };
            remaining = remaining - weight;
            self.bilinear(0, self.fold(Vec2::new(u, v)), weight);
        }
    }

    #[inline(always)]
    fn anisotropic<S: Simd>(&mut self, footprint: &Footprint<Floats<S>>) {
        let [x, y] = footprint.sides_in_texels(self.size);
        let axis = Vec2::select(x.dot(x).greater(y.dot(y)), footprint.per_x, footprint.per_y);
        let length = x.dot(x).max(y.dot(y)).sqrt();
        let breadth = ((x.x * y.y - x.y * y.x).abs() / length).max(length / MAX_ANISOTROPY).max(1.0);
        let count = (length / breadth + 0.8).floor().clamp(1.0, MAX_ANISOTROPY);
        let detail = LevelOfDetail::new(level_of_squared(breadth.squared()), self.levels);
        // Each tap is itself as long as it is broad, so the centres span that much less.
        let span = axis * (breadth / length).complement().max(0.0);
        let (start, step) = (footprint.uv - span.scaled(0.5), span / (count - 1.0).max(1.0));
        let start = Vec2::select(count.greater(1.0), start, footprint.uv);
        let most = count.largest() as usize;
        for level in detail.levels() {
            let Some(weight) = detail.weight(level) else { continue };
            let (share, mut given) = (weight.to_float() / count, Ints::from(0));
            for tap in 0..most {
                let is_last = count.at_most(tap as f32 + 1.0);
                let total = Ints::select(is_last, weight, (share * (tap as f32 + 1.0)).to_int());
                self.bilinear(level, self.fold(start + step.scaled(tap as f32)), total - given);
                given = total;
            }
        }
    }
}

#[inline(always)]
fn texel_center<R: Real>(coordinate: R, side: u32) -> R {
    ((coordinate * side as f32).floor() + 0.5) / side as f32
}

/// The coordinates and weights of three linear taps that make a Catmull-Rom spline along one side.
#[inline(always)]
fn catmull_rom<R: Real>(coordinate: R, side: u32) -> [(R, R); 3] {
    let position = coordinate * side as f32 - 0.5;
    let (second, t) = (position.floor() + 0.5, (position - position.floor()).saturate());
    let first_weight = t * t.complement().squared() * -0.5;
    let third_weight = t * (t * (t * -1.5 + 2.0) + 0.5);
    let fourth_weight = t * t * t.complement() * -0.5;
    let inner_weight = (first_weight + fourth_weight).complement();
    [
        ((second - 1.0) / side as f32, first_weight),
        ((second + third_weight / inner_weight) / side as f32, inner_weight),
        ((second + 2.0) / side as f32, fourth_weight),
    ]
}
