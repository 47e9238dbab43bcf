//! Blending a block's layers in the order of their depths, without putting them into that order.
//!
//! The textbook goes from far to near: `behind ← α·color + (1 − α)·behind`. Multiplied out, each
//! colour is weighed by its α and by the `1 − α` of all that are nearer, and a product needs no order.
//! So each pair of layers is compared once, and the nearer dims the other. That takes no branch, however
//! surfaces cross, and for a few dozen layers it is quicker than sorting them.

use rastrum_math::{Floats, Packet, Real, Rgb, Simd};

use crate::packets::Piece;
use crate::resolve::average;
use crate::{Blending, Layers, Plane, Resolved, Samples, ShadedBlock, shares};

/// The most layers that are blended pair by pair. [`Layers::sort`] orders a deeper stack. Sorting
/// gains more from a pixel's samples being alike.
#[inline(always)]
pub const fn deepest_unsorted(samples: usize) -> usize {
    if samples == 1 { 40 } else { 16 }
}

/// Turns shaded fragments into pixels. Keep one and reuse it: it holds only scratch memory.
#[derive(Clone, Debug, Default)]
pub struct Blender {
    /// For each sample and layer, the share of each channel that the layer lets pass.
    passing: Vec<Packet>,
    /// For each sample and layer, the share of each channel that the nearer layers let pass.
    visible: Vec<Packet>,
}

/// What is known of one block.
#[derive(Clone, Copy)]
struct Block<'a> {
    shaded: ShadedBlock<'a>,
    planes: &'a [Plane],
    /// Of `planes`, for each layer.
    samples: usize,
}

impl Blender {
    /// Blends a block's fragments at each sample, and averages the samples.
    ///
    /// [`Layers::sort`] must have run before the fragments were gathered.
    #[inline(always)]
    pub fn resolve<S: Simd>(
        &mut self,
        shaded: ShadedBlock,
        layers: &Layers,
        samples: Samples,
    ) -> Resolved<Floats<S>> {
        let block = Block { shaded, planes: layers.block(shaded.number), samples: samples.count() };
        match (samples, block.planes.is_empty() && !shaded.has_filters, shaded.has_filters) {
            (Samples::One, true, _) => average::<S, 1>(shaded),
            (Samples::One, false, false) => self.blend::<S, 1, 1>(Block { samples: 1, ..block }),
            (Samples::One, false, true) => self.blend::<S, 1, 3>(Block { samples: 1, ..block }),
            (_, true, _) => average::<S, 4>(shaded),
            (_, false, false) => self.blend::<S, 4, 1>(block),
            (_, false, true) => self.blend::<S, 4, 3>(block),
        }
    }

    /// For `N` samples. Without filters, one of the `CHANNELS` stands for all three.
    #[inline(always)]
    fn blend<S: Simd, const N: usize, const CHANNELS: usize>(&mut self, block: Block) -> Resolved<Floats<S>> {
        // The Z-buffer's fragments are one more layer, behind all others.
        let layers = block.planes.len() / block.samples + 1;
        let len = layers * N * CHANNELS;
        if self.passing.len() < len {
            self.passing.resize(len, Packet::default());
            self.visible.resize(len, Packet::default());
        }
        let passing = self.passing[..len].as_chunks_mut::<CHANNELS>().0.as_chunks_mut::<N>().0;
        let visible = self.visible[..len].as_chunks_mut::<CHANNELS>().0.as_chunks_mut::<N>().0;

        find_passing::<S, N, CHANNELS>(block.shaded, passing);
        let mut through = [Floats::<S>::from(0.0); CHANNELS];
        for sample in 0..N {
            let behind = find_visible_shares::<S, N, CHANNELS>(block, sample, passing, visible);
            for (sum, behind) in through.iter_mut().zip(behind) {
                *sum = shares::add_sample::<_, N>(*sum, behind);
            }
        }
        Resolved { light: add_light(block.shaded, visible), through: spread(through) }
    }
}

/// For each layer and each of `N` samples, a share of light.
type Shares<const N: usize, const CHANNELS: usize> = [[[Packet; CHANNELS]; N]];

#[inline(always)]
fn spread<R: Real, const CHANNELS: usize>(channels: [R; CHANNELS]) -> Rgb<R> {
    Rgb::new(channels[0], channels[1 % CHANNELS], channels[2 % CHANNELS])
}

#[inline(always)]
fn alpha<S: Simd>(piece: &Piece, shaded: ShadedBlock) -> Floats<S> {
    match shaded.blendings[piece.place as usize] {
        Blending::Opaque => 1.0.into(),
        _ => piece.unpack(|place| [&shaded.colors[place].a])[0],
    }
}

/// Fills in what [passes](shares::passing) each fragment. A gap lets all pass.
#[inline(always)]
fn find_passing<S: Simd, const N: usize, const CHANNELS: usize>(
    shaded: ShadedBlock,
    passing: &mut Shares<N, CHANNELS>,
) {
    passing.fill([[Floats::<S>::from(1.0).store(); CHANNELS]; N]);
    for piece in shaded.pieces {
        let alpha = alpha::<S>(piece, shaded);
        let mut channels = [alpha.complement(); CHANNELS];
        if CHANNELS > 1 && shaded.blendings[piece.place as usize] == Blending::Filter {
            let filters = piece.unpack(|place| {
                let Rgb { r, g, b } = &shaded.filters[place];
                [r, g, b]
            });
            for (share, filter) in channels.iter_mut().zip(filters) {
                *share = shares::passing(alpha, filter);
            }
        }

        for (sample, passing) in passing[piece.layer as usize].iter_mut().enumerate() {
            for (passing, share) in passing.iter_mut().zip(channels) {
                *passing = Floats::select(piece.covers(sample), share, passing.load()).store();
            }
        }
    }
}

/// Fills in what shows of each layer at one sample. Returns what shows of the background.
#[inline(always)]
fn find_visible_shares<S: Simd, const N: usize, const CHANNELS: usize>(
    block: Block,
    sample: usize,
    passing: &Shares<N, CHANNELS>,
    visible: &mut Shares<N, CHANNELS>,
) -> [Floats<S>; CHANNELS] {
    let translucent = passing.len() - 1;
    // A sorted stack, and the Z-buffer's layer, show by the running product of the layers before.
    let unsorted = if translucent <= deepest_unsorted(block.samples) { translucent } else { 0 };
    let planes = block.planes.chunks_exact(block.samples);

    let mut behind_all = [Floats::<S>::from(1.0); CHANNELS];
    for layer in 0..passing.len() {
        let mut own = [Floats::<S>::from(0.0); CHANNELS];
        for (share, stored) in own.iter_mut().zip(&passing[layer][sample]) {
            *share = stored.load();
        }
        let mut shown = behind_all;
        if layer < unsorted {
            shown = [1.0.into(); CHANNELS];
            let plane = &block.planes[layer * block.samples + sample];
            let depth = plane.depth.load::<S>();
            let ids = plane.ids.load::<S>();

            for ((other, their_passing), their_visible) in
                planes.clone().zip(passing).zip(&mut visible[..layer])
            {
                let is_nearer = other[sample].is_hidden_by(depth, ids);
                for channel in 0..CHANNELS {
                    let theirs = &mut their_visible[sample][channel];
                    let both_shown = [shown[channel], theirs.load()];
                    let both_passing = [own[channel], their_passing[sample][channel].load()];
                    let dimmed = shares::dim_farther(is_nearer, both_shown, both_passing);
                    shown[channel] = dimmed[0];
                    *theirs = dimmed[1].store();
                }
            }
        }

        for channel in 0..CHANNELS {
            visible[layer][sample][channel] = shown[channel].store();
            behind_all[channel] = shares::dimmed(behind_all[channel], own[channel]);
        }
    }
    behind_all
}

/// The sum of `α · color` over the fragments, each as far as it shows at the samples that it covers.
#[inline(always)]
fn add_light<S: Simd, const N: usize, const CHANNELS: usize>(
    shaded: ShadedBlock,
    visible: &Shares<N, CHANNELS>,
) -> Rgb<Floats<S>> {
    let mut light = Rgb::BLACK.broadcast::<Floats<S>>();
    for piece in shaded.pieces {
        let visible = &visible[piece.layer as usize];
        let alpha = alpha::<S>(piece, shaded);
        let mut weights = [alpha; CHANNELS];
        for (channel, weight) in weights.iter_mut().enumerate() {
            let mut shown = [alpha; N];
            let mut covers = [piece.covers::<S>(0); N];
            for sample in 0..N {
                shown[sample] = visible[sample][channel].load();
                covers[sample] = piece.covers(sample);
            }
            *weight = shares::weight(alpha, shown, covers);
        }

        light += shaded.color_of::<S>(piece) * spread(weights);
    }
    light
}
