//! Finding which samples a shader keeps.
//!
//! The shader runs at the centres of the pixels, and that settles most of them. Those at the edge of
//! a cut-out are then moved to each sample in turn. They keep their footprints, so every sample
//! reads the same mip level as the centre, and far foliage is no thinner or thicker than without MSAA.

use rastrum_math::trace::{self, Traced};
use rastrum_math::{BATCH, Barycentrics, Floats, Mask, Real, Simd, Staged, Vec2, dispatch};

use super::{FragmentBatch, ShaderScratch};

/// A sample lies 3/8 and 1/8 of a pixel from the centre, so a value that changes by 1 a pixel differs
/// there by up to ½. This is just less, so that alphas of 0 and 1 are settled for a cutoff of ½.
pub const NEAR_EDGE: f32 = 0.49;

const CENTER: [i32; 2] = [128, 128];

/// Some fragments of each packet, a bit for each.
pub type Lanes = [u16; BATCH];

/// Runs a shader, and returns what it discards.
type Run<'a> = &'a dyn Fn(FragmentBatch, &mut ShaderScratch) -> Lanes;

/// Leaves in each fragment's alpha a bit for each sample that is kept.
pub fn test_samples(run: Run, mut batch: FragmentBatch, scratch: &mut ShaderScratch) {
    scratch.near_edge = [0; BATCH];
    let at_center = run(batch.reborrow(), scratch);
    let near_edge = scratch.near_edge;
    if trace::ENABLED && scratch.simd == Traced::LEVEL {
        // A GPU moves its fragments to the samples by itself. It needs both verdicts for that.
        let [discarded, doubtful] =
            [at_center, near_edge].map(|lanes| Floats::<Traced>::from_mask(Mask::from_stored(lanes[0])));
        batch.colors[0].r = discarded.store();
        batch.colors[0].g = doubtful.store();
        return;
    }

    let mut discarded = Staged::new();
    for &sample in batch.screen.tile.map_or(&[CENTER][..], |tile| tile.samples) {
        let mut at_sample = at_center;
        if sample != CENTER && near_edge != [0; BATCH] {
            test_again(run, batch.reborrow(), scratch, sample, &near_edge, &mut at_sample);
        }
        discarded.push(at_sample);
    }

    dispatch!(scratch.simd, simd => write_kept(simd, &discarded, &mut batch));
}

/// Replaces the verdicts on the `doubtful` fragments by those at one sample.
#[inline(never)]
fn test_again(
    run: Run,
    batch: FragmentBatch,
    scratch: &mut ShaderScratch,
    sample: [i32; 2],
    doubtful: &Lanes,
    discarded: &mut Lanes,
) {
    let chosen: Staged<usize> = (0..batch.packets.len()).filter(|&packet| doubtful[packet] != 0).collect();
    let offset = Vec2::from([0, 1].map(|axis| (sample[axis] - CENTER[axis]) as f32 / 256.0));
    let mut packets = Staged::new();
    dispatch!(scratch.simd, simd => move_packets(simd, batch.packets, &chosen, offset, &mut packets));

    let colors = &mut batch.colors[..chosen.len()];
    let there = run(FragmentBatch { packets: &packets, colors, filters: &mut [], ..batch }, scratch);
    for (&packet, there) in chosen.iter().zip(there) {
        discarded[packet] = (discarded[packet] & !doubtful[packet]) | (there & doubtful[packet]);
    }
}

#[inline(always)]
fn move_packets<S: Simd>(
    _: S,
    packets: &[Barycentrics],
    chosen: &[usize],
    offset: Vec2,
    moved: &mut Staged<Barycentrics>,
) {
    let offset = offset.broadcast::<Floats<S>>();
    for &packet in chosen {
        let at = &packets[packet];
        let pixels = (at.pixels.load() + offset).store();
        moved.push(Barycentrics { weights: at.weights_at(offset).store(), pixels, ..*at });
    }
}

#[inline(always)]
fn write_kept<S: Simd>(_: S, discarded: &[Lanes], batch: &mut FragmentBatch) {
    for (packet, color) in batch.colors.iter_mut().enumerate() {
        let mut kept = Floats::<S>::from(0.0);
        for (sample, discarded) in discarded.iter().enumerate() {
            kept += Floats::from((1 << sample) as f32).masked(Mask::from_bits(!discarded[packet]));
        }
        color.a = kept.store();
    }
}
