//! How much room for fragments a picture gets at first.

use std::collections::VecDeque;

/// More pictures than the passes of a frame, and few enough that an odd one is soon forgotten.
const REMEMBERED: usize = 16;

/// The fragments to a pixel that the latest pictures were given room for, each with its raster's size.
#[derive(Default)]
pub struct Densities(VecDeque<([u32; 2], f64)>);

impl Densities {
    /// The most among those of this size.
    pub fn expected(&self, size: [u32; 2]) -> f64 {
        let alike = self.0.iter().filter(|(other, _)| *other == size);
        alike.map(|&(_, density)| density).fold(1.0, f64::max)
    }

    /// Notes a picture that was `given` some room, of which its fullest band `needed` some.
    pub fn remember(&mut self, size: [u32; 2], given: f64, needed: f64) {
        if self.0.len() == REMEMBERED {
            self.0.pop_front();
        }
        // Another density means bands of another height, and so new textures. A small gain is not worth that.
        self.0.push_back((size, if needed > given / 2.0 { given } else { needed }));
    }
}
