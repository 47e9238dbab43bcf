//! From shaded fragments back to pixels.

use rastrum_math::{Floats, Packet, Real, Rgb, Rgba, Simd, Vec4, dispatch};

use crate::packets::Piece;
use crate::{Layers, PackedFragments, Samples, Tile};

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
    pub(crate) fn unpack<S: Simd, const N: usize>(&self, packets: [&Packet; N]) -> [Floats<S>; N] {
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

    /// For each block of the row that starts at `first`, the value of the nearest fragment at each pixel's last
    /// sample, or zero. `values` are in the order of shading.
    pub fn nearest_in_row(
        &self,
        tile: &Tile,
        layers: &Layers,
        first: usize,
        shaded: &Shaded,
        values: &[Vec4<Packet>],
        row: &mut [Vec4<Packet>],
    ) {
        dispatch!(tile.simd, simd => for (block, pixels) in (first..).zip(row) {
            *pixels = self.nearest(simd, tile, layers, block, shaded, values).store();
        });
    }

    #[inline(always)]
    fn nearest<S: Simd>(
        &self,
        _: S,
        tile: &Tile,
        layers: &Layers,
        block: usize,
        shaded: &Shaded,
        values: &[Vec4<Packet>],
    ) -> Vec4<Floats<S>> {
        let samples = tile.samples.count();
        let center = samples - 1;
        let seen = layers.nearest::<S>(tile, block, center).ids.load::<S>();

        let mut nearest = Vec4::splat(Floats::from(0.0));
        for piece in self.pieces_of(block) {
            let layer = layers.block(block).get(piece.layer as usize * samples + center);
            let ids = layer.unwrap_or(&tile.block(block)[center]).ids.load::<S>();
            let is_seen = piece.covers(center) & ids.equals(seen);

            let Vec4 { x, y, z, w } = &values[shaded.places[piece.packet as usize].0 as usize];
            nearest = Vec4::select(is_seen, piece.unpack([x, y, z, w]).into(), nearest);
        }
        nearest
    }
}

/// Opaque fragments count by the share of a pixel's samples that they cover.
#[inline(always)]
pub(crate) fn average<S: Simd, const N: usize>(pieces: &[Piece], shaded: &Shaded) -> Resolved<Floats<S>> {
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
