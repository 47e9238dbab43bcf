//! The settings of the stage.

use rastrum_math::{SimdLevel, Vec2};

use crate::{PixelRect, Samples};

/// The longest side of a picture, in pixels. It keeps a tile's edge functions within 32 bits.
pub const MAX_SIDE: u32 = 32768;

/// Why there can be no rasteriser.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rasteriser takes sides of 1 to {MAX_SIDE} pixels, not {0}x{1}")]
pub struct RasterError(pub u32, pub u32);

/// Which way round the corners of a front face run in the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Winding {
    #[default]
    CounterClockwise,
    /// As after a mirroring transform.
    Clockwise,
}

/// Which faces are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Cull {
    #[default]
    None,
    Back,
    Front,
}

/// How it is decided which triangle is seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Visibility {
    /// At each sample, the nearest one.
    #[default]
    ZBuffer,
    /// The one that is painted last in [`painter_order`](crate::painter_order). Each triangle lies
    /// flat at its centroid's depth, which gives that picture without the sorting.
    Painter,
}

/// The fixed settings of the stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rasterizer {
    pub(crate) size: [u32; 2],
    /// Where pixels are sampled.
    pub samples: Samples,
    /// Which faces are front faces.
    pub front: Winding,
    /// Which faces are dropped.
    pub cull: Cull,
    /// Which triangle is seen.
    pub visibility: Visibility,
    /// Whether set-up leaves each triangle in its lane. Merging sparse packets is quicker, but changes the
    /// order of drawing, and with it the rounding where layers are blended.
    pub keeps_lanes: bool,
    /// The instruction set, which changes no result.
    pub simd: SimdLevel,
}

impl Rasterizer {
    /// A Z-buffer with one sample a pixel and no culling.
    pub fn new(width: u32, height: u32) -> Result<Self, RasterError> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(RasterError(width, height));
        }

        Ok(Self {
            size: [width, height],
            samples: Samples::default(),
            front: Winding::default(),
            cull: Cull::default(),
            visibility: Visibility::default(),
            keeps_lanes: false,
            simd: SimdLevel::default(),
        })
    }

    /// The width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The largest `|x/w|` and `|y/w|` that a corner may have. Clip what reaches further.
    pub fn guard_band(&self) -> [f32; 2] {
        self.size.map(|side| MAX_SIDE as f32 / side as f32)
    }

    /// The pixels under a rectangle that is given in `x/w` and `y/w`.
    #[inline]
    pub fn pixel_rect(&self, min: Vec2, max: Vec2) -> PixelRect {
        let pixel = |axis: usize, at: f32| {
            (((at + 1.0) * 0.5 * self.size[axis] as f32) as u32).min(self.size[axis] - 1) as u16
        };
        PixelRect { min: [pixel(0, min.x), pixel(1, -max.y)], max: [pixel(0, max.x), pixel(1, -min.y)] }
    }
}
