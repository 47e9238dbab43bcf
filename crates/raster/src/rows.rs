//! From blocks back to the rows of a picture.

use rastrum_math::{Floats, Ints, LANES, Packet, Real, Rgba, Simd};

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
