//! Fragments that a shader may discard wait here for its verdict.

use std::ops::Range;

use rastrum_math::{Ints, Mask, Real, Simd, dispatch};

use crate::grid::with_sample_count;
use crate::{BLOCKS, Layers, NOTHING, PackedFragments, Shaded, Tile};

/// Layers whose fragments are not yet known to exist.
#[derive(Clone, Debug, Default)]
pub struct Cutouts {
    /// Draw the triangles into these.
    pub layers: Layers,
}

impl Cutouts {
    /// Removes the samples of some blocks that their shader dropped. Each fragment's alpha is a whole
    /// number, with a bit for each sample that stays.
    pub fn discard(
        &mut self,
        tile: &Tile,
        fragments: &PackedFragments,
        blocks: Range<usize>,
        shaded: &Shaded,
    ) {
        dispatch!(tile.simd, simd => self.discard_with(simd, tile.samples.count(), fragments, blocks, shaded));
    }

    #[inline(always)]
    fn discard_with<S: Simd>(
        &mut self,
        _: S,
        samples: usize,
        fragments: &PackedFragments,
        blocks: Range<usize>,
        shaded: &Shaded,
    ) {
        for block in blocks {
            for piece in fragments.pieces_of(block) {
                let [alpha] = piece.unpack::<S, 1>(|place| [&shaded.colors[place].a]);
                let kept = alpha.to_int();

                let planes = self.layers.layer_mut(block, piece.layer as usize, samples);
                for (sample, plane) in planes.iter_mut().enumerate() {
                    let discarded = (kept & (1 << sample)).equals(0) & piece.covers(sample);
                    plane.ids = Ints::select(discarded, NOTHING.into(), plane.ids.load()).store();
                }
            }
        }
    }

    /// Moves what is left into the Z-buffer, or into `translucent` if that is given.
    pub fn commit(&mut self, tile: &mut Tile, mut translucent: Option<&mut Layers>) {
        tile.is_used |= translucent.is_none();
        with_sample_count!(tile.samples, N => dispatch!(tile.simd, simd => {
            self.commit_with::<_, N>(simd, tile, &mut translucent)
        }));
        self.layers.clear();
    }

    #[inline(always)]
    fn commit_with<S: Simd, const N: usize>(
        &self,
        _: S,
        tile: &mut Tile,
        translucent: &mut Option<&mut Layers>,
    ) {
        for (block, opaque) in tile.planes.as_chunks_mut::<N>().0[..BLOCKS].iter_mut().enumerate() {
            for layer in self.layers.block(block).as_chunks::<N>().0 {
                let Some(translucent) = translucent else {
                    tile.used_blocks[block] = true;
                    for (opaque, plane) in opaque.iter_mut().zip(layer) {
                        opaque.merge::<S>(plane);
                    }
                    continue;
                };

                let mut covered = [Mask::<S>::from(false); N];
                let mut depth = [0.0.into(); N];
                let mut ids = [0.into(); N];
                for (sample, plane) in layer.iter().enumerate() {
                    depth[sample] = plane.depth.load();
                    ids[sample] = plane.ids.load();
                    covered[sample] = ids[sample].less(NOTHING);
                }
                translucent.add(block, covered, depth, ids, None);
            }
        }
    }
}
