//! From texture coordinates to places in each mip level.

use rastrum_math::{Floats, Ints, Real, Simd};

use crate::Wrap;
use crate::limits::MAX_LEVELS;
use crate::mipmap::{level_count, level_size};
use crate::strips::strip_step;

/// One side of one level, in 1/256 texel.
#[derive(Clone, Copy, Default)]
pub struct Side {
    length: f32,
    first: f32,
    last: f32,
}

impl Side {
    /// Only repeating may reach into the border.
    fn new(texels: u32, wrap: Wrap) -> Self {
        let length = texels as f32 * 256.0;
        let margin = if wrap == Wrap::Repeat { 128.0 } else { 0.0 };
        Self { length, first: 256.0 - margin, last: length + margin }
    }

    /// A tap's position, from its [folded](Wrap::fold) coordinate.
    ///
    /// The textbook's `u · side − ½` counts texels from the first one's centre. The border adds 1,
    /// which makes 128 in 1/256 texel, and the last ½ rounds.
    #[inline(always)]
    pub fn position<S: Simd>(&self, folded: Floats<S>) -> Ints<S> {
        (folded * self.length + 128.5).clamp(self.first, self.last).to_int()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Scale {
    pub sides: [Side; 2],
    pub strip_step: i32,
}

/// Those of every level, for one size of texture and one pair of wrap modes.
#[derive(Default)]
pub struct Scales {
    pub size: [u32; 2],
    pub wrap: [Wrap; 2],
    pub count: usize,
    pub levels: [Scale; MAX_LEVELS],
}

impl Scales {
    /// Costs nothing if they are the last texture's, as they mostly are.
    pub fn set(&mut self, size: [u32; 2], wrap: [Wrap; 2]) {
        if self.count > 0 && self.size == size && self.wrap == wrap {
            return;
        }
        self.size = size;
        self.wrap = wrap;
        self.count = level_count(size).min(MAX_LEVELS);
        for (level, scale) in self.levels[..self.count].iter_mut().enumerate() {
            let [width, height] = level_size(size, level);
            let sides = [Side::new(width, wrap[0]), Side::new(height, wrap[1])];
            *scale = Scale { sides, strip_step: strip_step(height as usize) };
        }
    }
}
