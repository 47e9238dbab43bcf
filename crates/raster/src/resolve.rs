//! From shaded fragments back to pixels: blending layers, and averaging samples.

use rastrum_math::{Floats, Packet, Real, Rgb, Rgba, Simd, Vec4};

use crate::packets::Piece;
use crate::{PackedFragments, Samples};

/// What a packet's alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blending {
    /// Nothing.
    #[default]
    Opaque,
    /// The share `1 − alpha` of what lies behind shows.
    Alpha,
    /// That, and of the rest as much as the fragment's filter passes.
    Filter,
}

/// The results of shading, in the order in which packets were shaded.
#[derive(Clone, Debug, Default)]
pub struct Shaded {
    /// Linear colours with straight alpha.
    pub colors: Vec<Rgba<Packet>>,
    /// The light that passes, where blending is [`Blending::Filter`].
    pub filters: Vec<Rgb<Packet>>,
    /// For each packet of [`PackedFragments`]: its place in those lists, and how it blends.
    pub places: Vec<(u32, Blending)>,
    /// Whether any packet has a filter. If none has, one number says how much light gets through.
    pub has_filters: bool,
}

/// A block's pixels, before there is a background.
#[derive(Clone, Copy, Debug)]
pub struct Resolved<R> {
    /// The light from the surfaces.
    pub light: Rgb<R>,
    /// The share of the background that shows.
    pub through: Rgb<R>,
}

impl<R: Real> Resolved<R> {
    /// Puts the surfaces over a background. Both it and the result have premultiplied alpha.
    #[inline(always)]
    pub fn over(self, background: Rgba<R>) -> Rgba<R> {
        let alpha = (self.through.mean() * background.a.complement()).complement();
        (self.light + self.through * background.rgb()).with_alpha(alpha)
    }
}

impl Piece {
    /// Moves its fragments' values from their packet to its pixels.
    #[inline(always)]
    fn unpack<S: Simd, const N: usize>(&self, packets: [&Packet; N]) -> [Floats<S>; N] {
        let mut values = [Floats::from(0.0); N];
        if self.start.is_none() {
            for (value, packet) in values.iter_mut().zip(packets) {
                *value = packet.load();
            }
        } else {
            let lanes = self.lanes();
            for (value, packet) in values.iter_mut().zip(packets) {
                *value = Floats::lookup(&packet.0, lanes);
            }
        }
        values
    }
}

impl PackedFragments {
    /// Whether a block has no fragments.
    #[inline(always)]
    pub fn is_blank(&self, block: usize) -> bool {
        self.pieces_of(block).is_empty()
    }

    /// The colours of a block that one opaque packet fills, which need no resolving.
    #[inline(always)]
    pub fn sole_colors<'a>(
        &self,
        block: usize,
        samples: Samples,
        shaded: &'a Shaded,
    ) -> Option<&'a Rgba<Packet>> {
        let [piece] = self.pieces_of(block) else { return None };
        let (place, blending) = shaded.places[piece.packet as usize];
        let is_whole =
            piece.covered[..samples.count()].iter().fold(piece.pixels, |all, covered| all & covered)
                == u16::MAX;
        (is_whole && blending == Blending::Opaque).then(|| &shaded.colors[place as usize])
    }

    /// Blends a block's fragments from near to far at each sample, and averages the samples.
    #[inline(always)]
    pub fn resolve<S: Simd>(&self, block: usize, samples: Samples, shaded: &Shaded) -> Resolved<Floats<S>> {
        let pieces = self.pieces_of(block);
        let blends =
            pieces.first().is_some_and(|first| shaded.places[first.packet as usize].1 != Blending::Opaque);
        match (samples, blends, shaded.has_filters) {
            (Samples::One, false, _) => average::<S, 1>(pieces, shaded),
            (Samples::One, true, false) => blend::<S, 1, 1>(pieces, shaded),
            (Samples::One, true, true) => blend::<S, 1, 3>(pieces, shaded),
            (_, false, _) => average::<S, 4>(pieces, shaded),
            (_, true, false) => blend::<S, 4, 1>(pieces, shaded),
            (_, true, true) => blend::<S, 4, 3>(pieces, shaded),
        }
    }

    /// The value of the nearest fragment at one sample of each of a block's pixels, or zero.
    /// `values` are in the order of shading.
    #[inline(always)]
    pub fn nearest<S: Simd>(
        &self,
        block: usize,
        sample: usize,
        shaded: &Shaded,
        values: &[Vec4<Packet>],
    ) -> Vec4<Floats<S>> {
        let mut nearest = Vec4::splat(Floats::from(0.0));
        for piece in self.pieces_of(block).iter().rev() {
            let Vec4 { x, y, z, w } = &values[shaded.places[piece.packet as usize].0 as usize];
            nearest = Vec4::select(piece.covers(sample), piece.unpack([x, y, z, w]).into(), nearest);
        }
        nearest
    }
}

/// Opaque fragments count by the share of a pixel's samples that they cover.
#[inline(always)]
fn average<S: Simd, const N: usize>(pieces: &[Piece], shaded: &Shaded) -> Resolved<Floats<S>> {
    let mut light = Rgb::BLACK.broadcast();
    let mut through = Floats::<S>::from(1.0);
    for piece in pieces {
        let Rgba { r, g, b, .. } = &shaded.colors[shaded.places[piece.packet as usize].0 as usize];
        let mut share = Floats::from(1.0 / N as f32).masked(piece.covers(0));
        for sample in 1..N {
            share += Floats::from(1.0 / N as f32).masked(piece.covers(sample));
        }

        light += Rgb::from(piece.unpack([r, g, b])) * share;
        through -= share;
    }
    Resolved { light, through: Rgb::splat(through) }
}

/// Follows the share of light that still gets through to each sample, in `CHANNELS` channels.
///
/// The textbook goes from far to near: `behind ← α·color + (1 − α)·behind`. Multiplied out, each
/// colour is weighed by its α and by the `1 − α` of all that are nearer. That product is `through`.
#[inline(always)]
fn blend<S: Simd, const N: usize, const CHANNELS: usize>(
    pieces: &[Piece],
    shaded: &Shaded,
) -> Resolved<Floats<S>> {
    let mut light = Rgb::BLACK.broadcast::<Floats<S>>();
    let mut through = [[Floats::<S>::from(1.0 / N as f32); N]; CHANNELS];
    for piece in pieces {
        let (place, blending) = shaded.places[piece.packet as usize];
        let Rgba { r, g, b, a } = &shaded.colors[place as usize];
        let color = Rgba::from(piece.unpack([r, g, b, a]));
        let alpha = if blending == Blending::Opaque { 1.0.into() } else { color.a };

        let mut filter = [Floats::from(0.0); 3];
        if CHANNELS > 1 && blending == Blending::Filter {
            let Rgb { r, g, b } = &shaded.filters[place as usize];
            filter = piece.unpack([r, g, b]);
        }

        let mut shares = [Floats::from(0.0); CHANNELS];
        for channel in 0..CHANNELS {
            for (sample, through) in through[channel].iter_mut().enumerate() {
                let stopped = (*through * alpha).masked(piece.covers(sample));
                shares[channel] = if sample == 0 { stopped } else { shares[channel] + stopped };
                *through = if CHANNELS > 1 {
                    *through - stopped + stopped * filter[channel]
                } else {
                    *through - stopped
                };
            }
        }
        light += color.rgb() * Rgb::new(shares[0], shares[1 % CHANNELS], shares[2 % CHANNELS]);
    }

    for channel in &mut through {
        for sample in 1..N {
            channel[0] += channel[sample];
        }
    }
    Resolved { light, through: Rgb::new(through[0][0], through[1 % CHANNELS][0], through[2 % CHANNELS][0]) }
}
