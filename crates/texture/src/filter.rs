//! The filters, each as a recipe of bilinear taps.

use rastrum_math::{BATCH, Floats, Ints, Mask, Packet, Real, Simd, Staged, Vec2, set_bits};

use crate::detail::{LevelOfDetail, level_of_squared, mip_level};
use crate::mipmap::level_size;
use crate::plan::{FULL_WEIGHT, Plan, Unweighted};
use crate::scales::{Scale, Scales};
use crate::{Filter, Footprint, Mipmapping, TexelFilter};

pub const MAX_ANISOTROPY: f32 = 16.0;

/// How many levels finer than [`mip_level`] a filter reads.
///
/// A texel is a box with the variance 1/12, and a bilinear tap a tent with 1/6. Together they are √3 times as
/// wide as the box of a pixel that is one texel large. That is log₂ √3 levels.
#[inline(always)]
pub fn sharpening(filter: Filter) -> f32 {
    if filter == Filter::Sharp { 0.792_481 } else { 0.0 }
}

/// Plans the taps of each packet of footprints.
#[inline(always)]
pub(crate) fn plan<S: Simd>(
    _: S,
    scales: &Scales,
    filter: Filter,
    footprints: &[Footprint<Packet>],
    plan: &mut Plan,
) {
    use TexelFilter::{Linear, Nearest};
    let mut planner = Planner { scales, plan };
    let (magnify, minify, mipmapping) = match filter {
        Filter::Trilinear | Filter::Sharp => (Linear, Linear, Mipmapping::Linear),
        Filter::Mixed { magnify, minify, mipmapping } => (magnify, minify, mipmapping),
        _ => (Nearest, Nearest, Mipmapping::Off),
    };

    for footprints in footprints.chunks(BATCH) {
        if (magnify, minify, mipmapping) == (Linear, Linear, Mipmapping::Linear) {
            planner.trilinear::<S>(footprints, sharpening(filter));
            continue;
        }
        if filter == Filter::Anisotropic {
            planner.anisotropic::<S>(footprints);
            continue;
        }

        for footprint in footprints {
            let footprint = footprint.load::<S>();
            match filter {
                Filter::Bilinear => planner.bilinear(0, planner.fold(footprint.uv), FULL_WEIGHT.into()),
                Filter::Bicubic => planner.bicubic(footprint.uv),
                _ => planner.mixed(&footprint, magnify, minify, mipmapping),
            }
            planner.plan.end_packet();
        }
    }
}

struct Planner<'a> {
    scales: &'a Scales,
    plan: &'a mut Plan,
}

impl Planner<'_> {
    #[inline(always)]
    fn fold<R: Real>(&self, uv: Vec2<R>) -> Vec2<R> {
        Vec2::new(self.scales.wrap[0].fold(uv.x), self.scales.wrap[1].fold(uv.y))
    }

    #[inline(always)]
    fn bilinear<S: Simd>(&mut self, level: usize, folded: Vec2<Floats<S>>, weight: Ints<S>) {
        let Scale { sides: [across, down], strip_step } = &self.scales.levels[level];
        self.plan.push(
            Unweighted::ReadTheFirstTexel,
            level,
            *strip_step,
            [across.position(folded.x), down.position(folded.y)],
            weight,
        );
    }

    #[inline(always)]
    fn trilinear<S: Simd>(&mut self, footprints: &[Footprint<Packet>], sharpening: f32) {
        // All levels are chosen first, so that no tap waits for that.
        let mut details = Staged::new();
        for footprint in footprints {
            details.push(LevelOfDetail::new(
                mip_level(self.scales.size, &footprint.load::<S>()) - sharpening,
                self.scales.count,
            ));
        }
        let mut levels = Staged::new();
        for detail in &details {
            levels.push(detail.levels());
        }

        for ((footprint, detail), levels) in footprints.iter().zip(&details).zip(&levels) {
            let folded = self.fold(footprint.uv.load::<S>());
            for level in set_bits(*levels) {
                self.bilinear(level, folded, detail.weight(level));
            }
            self.plan.end_packet();
        }
    }

    /// A lane that wants the nearest texel moves to that texel's centre.
    #[inline(always)]
    fn mixed<S: Simd>(
        &mut self,
        footprint: &Footprint<Floats<S>>,
        magnify: TexelFilter,
        minify: TexelFilter,
        mipmapping: Mipmapping,
    ) {
        let wanted = mip_level(self.scales.size, footprint);
        let (chosen, nearest) = chosen_level(wanted, magnify, minify, mipmapping);
        let detail = LevelOfDetail::new(chosen, self.scales.count);
        for level in set_bits(detail.levels()) {
            let weight = detail.weight(level);
            let [width, height] = level_size(self.scales.size, level);
            let uv = footprint.uv;
            let center = Vec2::new(texel_center(uv.x, width), texel_center(uv.y, height));
            let folded = self.fold(Vec2::select(nearest, center, uv));

            let Scale { sides: [across, down], strip_step } = self.scales.levels[level];
            let x = across.position(folded.x);
            let y = down.position(folded.y);
            let position =
                [Ints::select(nearest, (x + 128) & !255, x), Ints::select(nearest, (y + 128) & !255, y)];
            self.plan.push(Unweighted::ReadTheFirstTexel, level, strip_step, position, weight);
        }
    }

    /// Nine taps do for sixteen texels, since one tap mixes the two inner ones of each direction.
    #[inline(always)]
    fn bicubic<S: Simd>(&mut self, uv: Vec2<Floats<S>>) {
        let across = catmull_rom(uv.x, self.scales.size[0]);
        let down = catmull_rom(uv.y, self.scales.size[1]);
        let mut remaining = Ints::from(FULL_WEIGHT);
        // The middle tap comes last, and takes what rounding has left of the weight.
        for tap in [0, 1, 2, 3, 5, 6, 7, 8, 4] {
            let (u, across) = across[tap % 3];
            let (v, down) = down[tap / 3];
            let weight =
                if tap == 4 { remaining } else { (across * down * FULL_WEIGHT as f32).round_to_int() };
            remaining -= weight;
            self.bilinear(0, self.fold(Vec2::new(u, v)), weight);
        }
    }

    /// A row of trilinear samples along the longer side, in the level that suits the breadth.
    #[inline(always)]
    fn anisotropic<S: Simd>(&mut self, footprints: &[Footprint<Packet>]) {
        let mut rows = Staged::new();
        for footprint in footprints {
            rows.push(Row::of(self.scales.size, &footprint.load::<S>()));
        }
        let mut details = Staged::new();
        for row in &rows {
            let detail = LevelOfDetail::new(row.level, self.scales.count);
            let most_taps = row.count.to_int().largest();
            details.push((detail, detail.levels(), most_taps));
        }

        for (&Row { start, step, count, .. }, &(detail, levels, most_taps)) in rows.iter().zip(&details) {
            for level in set_bits(levels) {
                let weight = detail.weight(level);
                // Each tap gets the step in a rounded running total, so the weights add up exactly.
                let share = weight.to_float() / count;
                let mut given = Ints::from(0);
                let mut taken = Floats::<S>::from(0.0);
                for _ in 0..most_taps {
                    let uv = start + step * taken;
                    taken += 1.0;
                    let total = Ints::select(count.at_most(taken), weight, (share * taken).to_int());
                    self.bilinear(level, self.fold(uv), total - given);
                    given = total;
                }
            }
            self.plan.end_packet();
        }
    }
}

/// The level to read for the one that is `wanted`, and the lanes that take the nearest texel there.
#[inline(always)]
pub fn chosen_level<S: Simd>(
    wanted: Floats<S>,
    magnify: TexelFilter,
    minify: TexelFilter,
    mipmapping: Mipmapping,
) -> (Floats<S>, Mask<S>) {
    let minified = wanted.greater(0.0);
    let nearest: Mask<S> =
        (minified & (minify == TexelFilter::Nearest)) | (!minified & (magnify == TexelFilter::Nearest));

    let chosen = match mipmapping {
        Mipmapping::Off => Floats::from(0.0),
        Mipmapping::Nearest => (wanted + 0.5).floor(),
        Mipmapping::Linear => wanted,
    };

    (chosen, nearest)
}

/// The trilinear samples of the anisotropic filter.
pub struct Row<R> {
    pub start: Vec2<R>,
    pub step: Vec2<R>,
    pub count: R,
    pub level: R,
}

impl<R: Real> Row<R> {
    /// For a footprint on a texture of `size`.
    #[inline(always)]
    pub fn of(size: [u32; 2], footprint: &Footprint<R>) -> Self {
        let [x, y] = footprint.sides_in_texels(size);
        let axis = Vec2::select(x.dot(x).greater(y.dot(y)), footprint.per_x, footprint.per_y);
        let length = x.dot(x).max(y.dot(y)).sqrt();
        // A parallelogram's breadth is its area over its length.
        let breadth = ((x.x * y.y - x.y * y.x).abs() / length).max(length / MAX_ANISOTROPY).max(1.0);

        let count = (length / breadth + 0.8).floor().clamp(1.0, MAX_ANISOTROPY);
        let level = level_of_squared(breadth.squared());

        // Each tap is itself as long as it is broad, so the centres span that much less.
        let span = axis * (breadth / length).complement().max(0.0);
        let start = footprint.uv - span.scaled(0.5);
        let step = span / (count - 1.0).max(1.0);
        let start = Vec2::select(count.greater(1.0), start, footprint.uv);
        Self { start, step, count, level }
    }
}

#[inline(always)]
fn texel_center<R: Real>(coordinate: R, side: u32) -> R {
    ((coordinate * side as f32).floor() + 0.5) / side as f32
}

/// The coordinates and weights of three linear taps that make a Catmull-Rom spline along one side.
///
/// The textbook weighs four texels. The two inner weights are never negative, so their part,
/// `w₂·b + w₃·c`, is `(w₂ + w₃)` times one linear tap at `w₃ / (w₂ + w₃)` of the way from `b` to `c`.
///
/// ```
/// use rastrum_texture::math::{Rgba, nalgebra::Point2};
/// use rastrum_texture::{Filter, Footprint, Sampler, Texture, Wrap};
///
/// let texels = [0.2, 0.9, 0.3, 0.6];
/// let row = Texture::from_fn(4, 1, |x, _| Rgba::splat(texels[x as usize]))?;
///
/// let [a, b, c, d] = texels;
/// let t = 0.3;
/// let textbook = b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)));
///
/// let at = Footprint::point(Point2::new((1.5 + t) / 4.0, 0.5));
/// assert!((row.sample(&Sampler::new(Filter::Bicubic, Wrap::Clamp), at).r - textbook).abs() < 0.002);
/// # Ok::<(), rastrum_texture::TextureError>(())
/// ```
#[inline(always)]
pub fn catmull_rom<R: Real>(coordinate: R, side: u32) -> [(R, R); 3] {
    let position = coordinate * side as f32 - 0.5;
    let second = position.floor() + 0.5;
    let t = (position - position.floor()).saturate();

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
