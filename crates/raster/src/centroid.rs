//! Centroid sampling: shading a fragment amid the samples that it covers.
//!
//! At the edge of a cut-out, the pixel's centre may lie in the hole. The texture's colour there was
//! never meant to show, and would leave a halo.

use rastrum_math::{Floats, Ints, LANES, Packet, Real, Simd, Vec2};

use crate::packets::{Content, FragmentPacket};
use crate::{PackedFragments, Samples, Tile};

/// How many pixels right of and below its pixel's centre the centroid of each of a packet's opaque
/// fragments lies. The tile must be multisampled.
#[inline(always)]
pub fn centroid_offsets<S: Simd>(
    tile: &Tile,
    fragments: &PackedFragments,
    packet: FragmentPacket,
) -> Vec2<Floats<S>> {
    let own = fragments.ids(packet).load::<S>();

    let mut sum = Vec2::splat(Floats::from(0.0));
    let mut count = Floats::from(0.0);
    for (sample, position) in Samples::Four.positions().iter().enumerate() {
        let covers = Floats::from_mask(seen::<S>(tile, fragments, packet, sample).equals(own));
        let offset = Vec2::from(position.map(|at| at as f32 / 256.0 - 0.5));
        sum += offset.broadcast() * covers;
        count += covers;
    }
    sum / count.max(1.0)
}

/// The triangle that the Z-buffer holds at one sample of each fragment's pixel.
#[inline(always)]
fn seen<S: Simd>(tile: &Tile, fragments: &PackedFragments, packet: FragmentPacket, sample: usize) -> Ints<S> {
    match packet.0 {
        Content::Block { block, .. } => tile.block(block.into())[sample].ids.load(),
        Content::Mixed(place) => {
            let pixels = &fragments.mixed[place as usize].pixels;
            let at_pixel = |pixel: usize| tile.block(pixel / LANES)[sample].ids[pixel % LANES];
            Packet::from_fn(|lane| at_pixel(pixels[lane] as usize)).load()
        }
    }
}
