//! Reading a few texels of a mip level that is not laid out.

use rastrum_math::{LANES, Packet};

use crate::strips::{STRIDE, STRIP};
use crate::texel::Texel;

/// The squares of one tap, copied from an image in reading order and laid out like a [`Level`](crate::level::Level).
pub struct Patch<T>(pub [T; 8 * STRIDE]);

impl<T: Texel> Patch<T> {
    /// Where each lane's square starts: four squares to a pair of rows.
    pub const INDEX: Packet<i32> = {
        let mut index = Packet::splat(0);
        let mut lane = 0;
        while lane < LANES {
            index.0[lane] = (lane / 4 * 2 * STRIDE + lane % 4 * 2) as i32;
            lane += 1;
        }
        index
    };

    /// Copies the squares that `indices` would find in a level of this size.
    pub fn fill(
        &mut self,
        [width, height]: [usize; 2],
        indices: &Packet<i32>,
        read: impl Fn(usize, &mut [T]),
    ) {
        // Both count the border, which stands for the opposite edge.
        let inside = |at: usize, side: usize| {
            if at == 0 {
                side - 1
            } else if at > side {
                0
            } else {
                at - 1
            }
        };

        for (&index, start) in indices.iter().zip(Self::INDEX.0) {
            // The inverse of `texel_index`.
            let row = index as u32 / STRIDE as u32;
            let rows = height as u32 + 2;
            let x = (row / rows) as usize * STRIP + index as usize % STRIDE;
            let y = (row % rows) as usize;

            let left = inside(x, width);
            let right = inside(x + 1, width);
            for (y, start) in [(y, start as usize), (y + 1, start as usize + STRIDE)] {
                let first = inside(y, height) * width;
                let pair = &mut self.0[start..start + 2];
                if right == left + 1 {
                    read(first + left, pair);
                } else {
                    read(first + left, &mut pair[..1]);
                    read(first + right, &mut pair[1..]);
                }
            }
        }
    }
}
