//! From shaded fragments back to pixels: blending layers, and averaging samples.

use rastrum_math::{Floats, Packet, Real, Rgb, Rgba, Simd, Vec4};

use crate::fragments::Piece;
use crate::{Fragments, Samples};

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
    /// For each packet of [`Fragments`]: its place in those lists, and how it blends.
    pub places: Vec<(u32, Blending)>,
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
        if self.pixels == u16::MAX {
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

impl Fragments {
    /// Whether a block has no fragments.
    #[inline(always)]
    pub fn is_blank(&self, block: usize) -> bool {
        self.pieces_of(block).is_empty()
    }

    /// Blends a block's fragments from near to far at each sample, and averages the samples.
    #[inline(always)]
    pub fn resolve<S: Simd>(&self, block: usize, samples: Samples, shaded: &Shaded) -> Resolved<Floats<S>> {
        let pieces = self.pieces_of(block);
        let blends =
            pieces.first().is_some_and(|first| shaded.places[first.packet as usize].1 != Blending::Opaque);
        match (samples, blends) {
            (Samples::One, false) => average::<S, 1>(pieces, shaded),
            (Samples::One, true) => blend::<S, 1>(pieces, shaded),
            (_, false) => average::<S, 4>(pieces, shaded),
            (_, true) => blend::<S, 4>(pieces, shaded),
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

#[inline(always)]
fn average<S: Simd, const N: usize>(pieces: &[Piece], shaded: &Shaded) -> Resolved<Floats<S>> {
    let (mut light, mut through) = (Rgb::BLACK.broadcast(), Floats::<S>::from(1.0));
    for piece in pieces {
        let Rgba { r, g, b, .. } = &shaded.colors[shaded.places[piece.packet as usize].0 as usize];
        let mut share = Floats::from(1.0 / N as f32).masked(piece.covers(0));
        for sample in 1..N {
            share = share + Floats::from(1.0 / N as f32).masked(piece.covers(sample));
        }
        light = light + Rgb::from(piece.unpack([r, g, b])) * share;
        through = through - share;
    }
    Resolved { light, through: Rgb::splat(through) }
}

#[inline(always)]
fn blend<S: Simd, const N: usize>(pieces: &[Piece], shaded: &Shaded) -> Resolved<Floats<S>> {
    let none = Rgb::BLACK.broadcast::<Floats<S>>();
    let (mut light, mut through) = (none, [Rgb::splat(1.0 / N as f32).broadcast(); N]);
    for piece in pieces {
        let (place, blending) = shaded.places[piece.packet as usize];
        let Rgba { r, g, b, a } = &shaded.colors[place as usize];
        let color = Rgba::from(piece.unpack([r, g, b, a]));
        let (added, passed) = match blending {
            Blending::Opaque => (color.rgb(), none),
            Blending::Alpha => (color.rgb() * color.a, Rgb::splat(color.a.complement())),
            Blending::Filter => {
                let Rgb { r, g, b } = &shaded.filters[place as usize];
                (
                    color.rgb() * color.a,
                    Rgb::splat(color.a.complement()) + Rgb::from(piece.unpack([r, g, b])) * color.a,
                )
            }
        };
        let mut share = none;
        for (sample, through) in through.iter_mut().enumerate() {
            share = Rgb::select(
                piece.covers(sample),
                if sample == 0 { *through } else { share + *through },
                share,
            );
            *through = Rgb::select(piece.covers(sample), *through * passed, *through);
        }
        light = light + added * share;
    }
    let mut sum = through[0];
    for through in &through[1..] {
        sum = sum + *through;
    }
    Resolved { light, through: sum }
}
