//! How a picture is divided: into tiles, tiles into blocks of 4×4 pixels, and pixels into samples.
//!
//! A block is one packet. Its lanes run left to right, then down, and so do a tile's blocks.

use rastrum_math::{Ints, LANES, Packet, Simd};

/// The side of a tile, in pixels.
pub const TILE: usize = 64;

/// The number of blocks in a tile.
pub const BLOCKS: usize = BLOCKS_ACROSS * BLOCKS_ACROSS;

/// The number of blocks in a row of a tile.
pub const BLOCKS_ACROSS: usize = TILE / 4;

/// The ID where no triangle is.
pub const NOTHING: i32 = i32::MAX;

/// Positions are in 1/256 pixel.
pub(crate) const SUBPIXEL_BITS: usize = 8;

pub(crate) const MAX_SAMPLES: usize = 5;

/// For each column of blocks, the columns of its pixels, as integers and as floats; then the same for rows.
pub(crate) static PIXELS: [[(Packet<i32>, Packet); BLOCKS_ACROSS]; 2] = {
    let mut table = [[(Packet::splat(0), Packet::splat(0.0)); BLOCKS_ACROSS]; 2];
    let mut index = 0;
    while index < 2 * BLOCKS_ACROSS * LANES {
        let axis = index / (BLOCKS_ACROSS * LANES);
        let block = index / LANES % BLOCKS_ACROSS;
        let lane = index % LANES;
        let pixel = 4 * block + (lane >> (2 * axis)) % 4;
        table[axis][block].0.0[lane] = pixel as i32;
        table[axis][block].1.0[lane] = pixel as f32;
        index += 1;
    }
    table
};

/// The column and row, within its tile, of a block's first pixel.
#[inline(always)]
pub fn block_origin(block: usize) -> [usize; 2] {
    [block % BLOCKS_ACROSS * 4, block / BLOCKS_ACROSS * 4]
}

/// The column and row, within its tile, of each pixel of a block.
#[inline(always)]
pub fn block_pixels<S: Simd>(block: usize) -> [Ints<S>; 2] {
    [PIXELS[0][block % BLOCKS_ACROSS].0.load(), PIXELS[1][block / BLOCKS_ACROSS].0.load()]
}

/// Where each pixel is tested for coverage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Samples {
    /// At its centre.
    #[default]
    One,
    /// At the four standard positions of Direct3D and Vulkan.
    Four,
    /// At those four, and at the centre too, which adds nothing to the colour.
    FourAndCenter,
}

impl Samples {
    /// The positions in 1/256 pixel, right and down from the pixel's top left corner.
    #[inline(always)]
    pub const fn positions(self) -> &'static [[i32; 2]] {
        match self {
            Self::One => &[[128, 128]],
            Self::Four => &[[96, 32], [224, 96], [32, 160], [160, 224]],
            Self::FourAndCenter => &[[96, 32], [224, 96], [32, 160], [160, 224], [128, 128]],
        }
    }

    /// The number of samples.
    #[inline(always)]
    pub const fn count(self) -> usize {
        self.positions().len()
    }

    #[inline(always)]
    pub(crate) const fn of_count(count: usize) -> Self {
        match count {
            1 => Self::One,
            4 => Self::Four,
            _ => Self::FourAndCenter,
        }
    }
}

/// Binds a constant to the number of samples, so that loops over them unroll.
macro_rules! with_sample_count {
    ($samples:expr, $count:ident => $body:expr) => {
        match $samples {
            $crate::Samples::One => {
                const $count: usize = 1;
                $body
            }
            $crate::Samples::Four => {
                const $count: usize = 4;
                $body
            }
            $crate::Samples::FourAndCenter => {
                const $count: usize = 5;
                $body
            }
        }
    };
}

pub(crate) use with_sample_count;

/// The pixels from `min` to `max`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PixelRect {
    /// The first column and row.
    pub min: [u16; 2],
    /// The last column and row.
    pub max: [u16; 2],
}

impl PixelRect {
    /// Every pixel of any picture.
    pub const ALL: Self = Self { min: [0; 2], max: [u16::MAX; 2] };

    /// The columns and the rows of the tiles that it touches.
    #[inline]
    pub fn tiles(&self) -> [std::ops::Range<usize>; 2] {
        [0, 1].map(|axis| usize::from(self.min[axis]) / TILE..usize::from(self.max[axis]) / TILE + 1)
    }

    /// The rectangle between the same two corners, with `min` at its top left.
    #[inline(always)]
    pub(crate) fn ordered(self) -> Self {
        let Self { min: [x0, y0], max: [x1, y1] } = self;
        Self { min: [x0.min(x1), y0.min(y1)], max: [x0.max(x1), y0.max(y1)] }
    }

    /// The smallest rectangle that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }
}
