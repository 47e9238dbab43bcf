//! The filters as a GPU runs them. Its samplers take the place of the plan and the fetch.

use rastrum_math::trace::{self, Traced};
use rastrum_math::{Floats, Real, Rgba, Vec2};

use crate::filter::{MAX_ANISOTROPY, Row, catmull_rom, chosen_level, sharpening};
use crate::texture::Texels;
use crate::{Filter, Footprint, Mipmapping, Sampler, TexelFilter, Texture, Wrap, mip_level};

type Lane = Floats<Traced>;

/// After those for the pairs of wrap modes comes one that reads the nearest texel, and clamps.
const NEAREST_SAMPLER: u8 = 9;

impl Wrap {
    /// In the order of a GPU's linear samplers, of which number `3 · across + down` has a pair of these.
    pub const ALL: [Self; 3] = [Self::Repeat, Self::Mirror, Self::Clamp];
}

/// A texture with its wrap modes.
pub struct Bound<'a> {
    pub texture: &'a Texture,
    pub wrap: [Wrap; 2],
}

pub fn filter(texture: &Texture, sampler: &Sampler, footprint: Footprint<Lane>) -> Rgba<Lane> {
    use TexelFilter::{Linear, Nearest};

    if trace::is_rehearsal() {
        let [uv, per_x, per_y] = [footprint.uv, footprint.per_x, footprint.per_y].map(trace::value);
        return texture.sample::<f32>(sampler, Footprint { uv, per_x, per_y }).broadcast();
    }

    let bound = Bound { texture, wrap: sampler.wrap };
    match sampler.filter {
        Filter::Nearest => bound.mixed(&footprint, Nearest, Nearest, Mipmapping::Off),
        Filter::Bilinear => bound.tap(footprint.uv, Lane::literal(0.0)),
        Filter::Bicubic => bound.bicubic(footprint.uv),
        Filter::Trilinear => bound.mixed(&footprint, Linear, Linear, Mipmapping::Linear),
        Filter::Sharp => {
            let level = mip_level(texture.size(), &footprint) - sharpening(Filter::Sharp);
            bound.tap(footprint.uv, level.max(0.0))
        }
        Filter::Anisotropic => bound.anisotropic(&footprint),
        Filter::Mixed { magnify, minify, mipmapping } => bound.mixed(&footprint, magnify, minify, mipmapping),
    }
}

impl Bound<'_> {
    pub fn tap(&self, uv: Vec2<Lane>, level: Lane) -> Rgba<Lane> {
        let [across, down] = self.wrap.map(|wrap| wrap as u8);
        trace::sample(self.texture, 3 * across + down, uv, level)
    }

    /// A linear tap at the texel's centre would not do: rounding lets a trace of its neighbours in.
    fn nearest(&self, uv: Vec2<Lane>, level: Lane) -> Rgba<Lane> {
        let level = level.min((self.texture.level_count() - 1) as f32);
        let full = Vec2::from(self.texture.size().map(|side| side as f32)).broadcast::<Lane>();
        let size = (full * (-level).exp2()).floor().clamp(1.0, f32::MAX);
        let center = ((uv * size).floor() + 0.5) / size;
        let folded = Vec2::new(self.wrap[0].fold(center.x), self.wrap[1].fold(center.y));
        trace::sample(self.texture, NEAREST_SAMPLER, folded, level)
    }

    fn mixed(
        &self,
        footprint: &Footprint<Lane>,
        magnify: TexelFilter,
        minify: TexelFilter,
        mipmapping: Mipmapping,
    ) -> Rgba<Lane> {
        let wanted = mip_level(self.texture.size(), footprint);
        let (level, nearest) = chosen_level(wanted, magnify, minify, mipmapping);
        if (magnify, minify) == (TexelFilter::Linear, TexelFilter::Linear) {
            return self.tap(footprint.uv, level);
        }

        let within = |level: Lane| match (magnify, minify) {
            (TexelFilter::Nearest, TexelFilter::Nearest) => self.nearest(footprint.uv, level),
            _ => Rgba::select(nearest, self.nearest(footprint.uv, level), self.tap(footprint.uv, level)),
        };
        match mipmapping {
            Mipmapping::Linear => within(level.floor()).lerp(within(level.floor() + 1.0), Real::fract(level)),
            _ => within(level),
        }
    }

    fn bicubic(&self, uv: Vec2<Lane>) -> Rgba<Lane> {
        let [width, height] = self.texture.size();
        let columns = catmull_rom(uv.x, width);
        let mut sum = Rgba::splat(Lane::literal(0.0));
        for (v, down) in catmull_rom(uv.y, height) {
            for (u, across) in columns {
                sum += self.tap(Vec2::new(u, v), Lane::literal(0.0)) * (across * down);
            }
        }
        if matches!(*self.texture.texels, Texels::Float(_)) { sum } else { sum.saturate() }
    }

    /// The hardware has such a filter too, but each make has another.
    fn anisotropic(&self, footprint: &Footprint<Lane>) -> Rgba<Lane> {
        let Row { start, step, count, level } = Row::of(self.texture.size(), footprint);
        let mut sum = Rgba::splat(Lane::literal(0.0));
        for tap in 0..MAX_ANISOTROPY as usize {
            trace::turn::<Traced>();
            let number = Lane::from(tap as f32);
            sum += self.tap(start + step * number.min(count), level) * Lane::from_mask(number.less(count));
        }
        trace::turn::<Traced>();
        sum / count
    }
}
