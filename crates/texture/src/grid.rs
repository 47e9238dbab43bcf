//! A mip level in reading order, in whatever form its pixels came.

use rastrum_math::{Packet, SimdLevel, dispatch};

use crate::patch::Patch;
use crate::texel::Texel;

/// Hides the form of the pixels. Each call does enough work to outweigh being dynamic.
pub trait Grid<T>: Send + Sync {
    /// Writes the texels from an index on.
    fn read(&self, first: usize, texels: &mut [T]);

    /// Copies the squares of a tap.
    fn copy(&self, size: [usize; 2], indices: &Packet<i32>, patch: &mut Patch<T>);

    /// The pixels as they are held.
    fn bytes(&self) -> &[u8];

    /// The same if they are held as texels, and else none.
    fn texels(&self) -> &[T] {
        &[]
    }
}

/// Pixels of `N` channels, which become texels as they are read.
pub struct Pixels<Channel, Decode, const N: usize> {
    pub channels: Vec<Channel>,
    pub decode: Decode,
}

impl<T, Channel, Decode, const N: usize> Grid<T> for Pixels<Channel, Decode, N>
where
    T: Texel,
    Channel: bytemuck::Pod + Send + Sync,
    Decode: Fn([Channel; N]) -> T + Send + Sync,
{
    fn read(&self, first: usize, texels: &mut [T]) {
        let pixels = &self.channels.as_chunks().0[first..];
        // The compiler vectorises this by itself, given the instructions.
        dispatch!(SimdLevel::best(), _simd => {
            for (texel, &pixel) in texels.iter_mut().zip(pixels) {
                *texel = (self.decode)(pixel);
            }
        });
    }

    fn copy(&self, size: [usize; 2], indices: &Packet<i32>, patch: &mut Patch<T>) {
        let pixels = self.channels.as_chunks().0;
        patch.fill(size, indices, |index| (self.decode)(pixels[index]));
    }

    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.channels)
    }
}

impl<T: Texel> Grid<T> for Vec<T> {
    fn read(&self, first: usize, texels: &mut [T]) {
        texels.copy_from_slice(&self[first..][..texels.len()]);
    }

    fn copy(&self, size: [usize; 2], indices: &Packet<i32>, patch: &mut Patch<T>) {
        patch.fill(size, indices, |index| self[index]);
    }

    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }

    fn texels(&self) -> &[T] {
        self
    }
}
