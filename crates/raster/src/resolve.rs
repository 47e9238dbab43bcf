//! From shaded fragments back to pixels.

use rastrum_math::{Floats, Packet, Real, Rgb, Rgba, Simd, Vec4, dispatch};

use crate::packets::Piece;
use crate::{BLOCKS_ACROSS, Layers, PackedFragments, Tile};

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

/// The results of shading, for each packet of [`PackedFragments::groups`] in turn.
#[derive(Clone, Debug, Default)]
pub struct Shaded {
    /// Linear colours with straight alpha.
    pub colors: Vec<Rgba<Packet>>,
    /// The light that passes, where blending is [`Blending::Filter`].
    pub filters: Vec<Rgb<Packet>>,
    /// How each blends.
    pub blendings: Vec<Blending>,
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

/// One block's fragments, with what shading made of them.
#[derive(Clone, Copy, Debug)]
pub struct ShadedBlock<'a> {
    pub(crate) number: usize,
    pub(crate) pieces: &'a [Piece],
    // These are those of `Shaded`. As slices, loops keep them in registers.
    pub(crate) colors: &'a [Rgba<Packet>],
    pub(crate) filters: &'a [Rgb<Packet>],
    pub(crate) blendings: &'a [Blending],
    pub(crate) has_filters: bool,
}

impl<'a> ShadedBlock<'a> {
    /// Whether it has no fragments.
    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        self.pieces.is_empty()
    }

    /// The colours of a piece's fragments, at its pixels.
    #[inline(always)]
    pub(crate) fn color_of<S: Simd>(&self, piece: &Piece) -> Rgb<Floats<S>> {
        let channels = piece.unpack(|place| {
            let Rgba { r, g, b, .. } = &self.colors[place];
            [r, g, b]
        });
        channels.into()
    }

    /// Its colours if one opaque packet fills it. They need no resolving.
    #[inline(always)]
    pub fn sole_colors(&self) -> Option<&'a Rgba<Packet>> {
        let [Piece { place, is_whole: true, .. }] = *self.pieces else { return None };
        (self.blendings[place as usize] == Blending::Opaque).then(|| &self.colors[place as usize])
    }
}

impl PackedFragments {
    /// The row of blocks that starts at `first`.
    #[inline(always)]
    pub fn row<'a>(&'a self, first: usize, shaded: &'a Shaded) -> impl Iterator<Item = ShadedBlock<'a>> {
        let pieces = &self.pieces[..];
        let colors = &shaded.colors[..];
        let blendings = &shaded.blendings[..colors.len()];
        let (filters, has_filters) = (&shaded.filters[..], shaded.has_filters);
        let starts = &self.starts[first..][..BLOCKS_ACROSS + 1];
        (0..BLOCKS_ACROSS).map(move |column| ShadedBlock {
            number: first + column,
            pieces: &pieces[starts[column] as usize..starts[column + 1] as usize],
            colors,
            filters,
            blendings,
            has_filters,
        })
    }

    /// For each block of the row that starts at `first`, the value of the nearest fragment at each pixel's last
    /// sample, or zero. `values` are in the order of shading.
    pub fn nearest_in_row(
        &self,
        tile: &Tile,
        layers: &Layers,
        first: usize,
        values: &[Vec4<Packet>],
        row: &mut [Vec4<Packet>],
    ) {
        dispatch!(tile.simd, simd => for (block, pixels) in (first..).zip(row) {
            *pixels = self.nearest(simd, tile, layers, block, values).store();
        });
    }

    #[inline(always)]
    fn nearest<S: Simd>(
        &self,
        _: S,
        tile: &Tile,
        layers: &Layers,
        block: usize,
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

            let own = piece.unpack(|place| {
                let Vec4 { x, y, z, w } = &values[place];
                [x, y, z, w]
            });
            nearest = Vec4::select(is_seen, own.into(), nearest);
        }
        nearest
    }
}

/// Opaque fragments count by the share of a pixel's samples that they cover.
#[inline(always)]
pub(crate) fn average<S: Simd, const N: usize>(block: ShadedBlock) -> Resolved<Floats<S>> {
    let mut light = Rgb::BLACK.broadcast();
    let mut through = Floats::<S>::from(1.0);
    for piece in block.pieces {
        let mut share = Floats::from(1.0 / N as f32).masked(piece.covers(0));
        for sample in 1..N {
            share += Floats::from(1.0 / N as f32).masked(piece.covers(sample));
        }

        light += block.color_of::<S>(piece) * share;
        through -= share;
    }
    Resolved { light, through: Rgb::splat(through) }
}
