//! From blocks back to the rows of a picture.

use rastrum_math::{Floats, Ints, LANES, Packet, Real, Rgba, Simd, SimdLevel, Vec4, dispatch};

use crate::BLOCKS_ACROSS;

/// Halves a square of four blocks, given in reading order, by averaging each 2×2 pixels.
#[inline(always)]
pub fn halve_blocks<S: Simd>(blocks: [&Rgba<Packet>; 4]) -> Rgba<Packet> {
    let lanes = Ints::<S>::lane_numbers();
    // Each lane averages 2×2 pixels of the block of its quadrant, from the lane `first` on.
    let first = ((lanes & 1) << 1) | ((lanes & 4) << 1);
    let quadrant = ((lanes >> 1) & 1) | ((lanes >> 2) & 2);

    let mut halved = [Floats::<S>::from(0.0); 4];
    for (index, Rgba { r, g, b, a }) in blocks.into_iter().enumerate() {
        for (halved, Packet(values)) in halved.iter_mut().zip([r, g, b, a]) {
            let upper = Floats::lookup(values, first) + Floats::lookup(values, first + 1);
            let lower = Floats::lookup(values, first + 4) + Floats::lookup(values, first + 5);
            *halved = Floats::select(quadrant.equals(index as i32), (upper + lower) * 0.25, *halved);
        }
    }
    Rgba::from(halved).store()
}

/// The pixel that each of a block's interleaved values belongs to.
const fn pixel_numbers<const CHANNELS: usize>() -> [Packet<i32>; CHANNELS] {
    let mut pixels = [Packet::splat(0); CHANNELS];
    let mut value = 0;
    while value < CHANNELS * LANES {
        pixels[value / LANES].0[value % LANES] = (value / CHANNELS) as i32;
        value += 1;
    }
    pixels
}

/// Turns one packet per channel into a block's pixels one after the other.
#[inline(always)]
pub fn interleave<S: Simd, const CHANNELS: usize>(channels: [Packet; CHANNELS]) -> [Packet; CHANNELS] {
    let mut packets = channels;
    for (index, packet) in packets.iter_mut().enumerate() {
        let pixel = const { pixel_numbers::<CHANNELS>() }[index].load::<S>();
        let channel = Ints::lane_numbers() + (index * LANES) as i32 - pixel * CHANNELS as i32;
        let mut mixed = Floats::lookup(&channels[0].0, pixel);
        for (other, values) in channels.iter().enumerate().skip(1) {
            mixed = Floats::select(channel.equals(other as i32), Floats::lookup(&values.0, pixel), mixed);
        }
        *packet = mixed.store();
    }
    packets
}

/// Copies a row of blocks into up to four rows of bytes, as far as those reach.
///
/// Each block is `CHANNELS` packets of [interleaved](interleave) 4-byte values.
#[inline(always)]
pub fn write_rows<const CHANNELS: usize>(rows: &mut [&mut [u8]], blocks: &[[Packet; CHANNELS]]) {
    let run = 4 * 4 * CHANNELS;
    for (y, row) in rows.iter_mut().take(4).enumerate() {
        let mut runs = row.chunks_exact_mut(run);
        let whole = runs.len();
        for (bytes, block) in runs.by_ref().zip(blocks) {
            bytes.copy_from_slice(&bytemuck::cast_slice::<Packet, u8>(block)[y * run..][..run]);
        }
        if let (rest @ [_, ..], Some(block)) = (runs.into_remainder(), blocks.get(whole)) {
            rest.copy_from_slice(&bytemuck::cast_slice::<Packet, u8>(block)[y * run..][..rest.len()]);
        }
    }
}

/// Writes a row of blocks into up to four rows whose pixels have `channels` floats. The blocks hold up to four
/// of those, from the channel `first` on.
pub fn write_values(
    simd: SimdLevel,
    rows: &mut [&mut [u8]],
    blocks: &[Vec4<Packet>; BLOCKS_ACROSS],
    first: usize,
    channels: usize,
) {
    match channels {
        2 => dispatch!(simd, simd => write_rows(rows, &interleave_row::<_, 2>(simd, blocks))),
        3 => dispatch!(simd, simd => write_rows(rows, &interleave_row::<_, 3>(simd, blocks))),
        _ => {
            dispatch!(simd, simd => write_some_channels(rows, &interleave_row(simd, blocks), first, channels))
        }
    }
}

/// [`interleave`]s the first channels of each block.
#[inline(always)]
fn interleave_row<S: Simd, const CHANNELS: usize>(
    _: S,
    blocks: &[Vec4<Packet>; BLOCKS_ACROSS],
) -> [[Packet; CHANNELS]; BLOCKS_ACROSS] {
    let mut row = [[Packet::default(); CHANNELS]; BLOCKS_ACROSS];
    for (pixels, block) in row.iter_mut().zip(blocks) {
        *pixels = interleave::<S, CHANNELS>(*block.to_array().first_chunk().expect("there are at most four"));
    }
    row
}

#[inline(always)]
fn write_some_channels(rows: &mut [&mut [u8]], blocks: &[[Packet; 4]], first: usize, channels: usize) {
    let bytes = 4 * first..4 * channels.min(first + 4);
    for (y, row) in rows.iter_mut().take(4).enumerate() {
        for (run, block) in row.chunks_mut(4 * 4 * channels).zip(blocks) {
            // Each packet is one row of its block.
            let values = bytemuck::bytes_of(&block[y]).as_chunks::<16>().0;
            for (pixel, values) in run.chunks_exact_mut(4 * channels).zip(values) {
                // Copies of a known length need no call.
                match &mut pixel[bytes.clone()] {
                    all if all.len() == 16 => all.copy_from_slice(values),
                    some => some
                        .as_chunks_mut::<4>()
                        .0
                        .iter_mut()
                        .zip(values.as_chunks().0)
                        .for_each(|(to, from)| *to = *from),
                }
            }
        }
    }
}
