//! Remembering which tiles of a picture hold nothing, so that they are not cleared again.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Drawing;

/// For a picture of depths alone, that nothing but passes writes to.
#[derive(Default)]
pub struct Blanks {
    size: [u32; 2],
    tiles: Vec<AtomicBool>,
}

impl Blanks {
    /// Forgets all, unless the picture has the size that it had.
    pub fn fit(&mut self, drawing: &Drawing) {
        if self.size != drawing.rasterizer.size() {
            self.size = drawing.rasterizer.size();
            self.tiles.clear();
        }
        self.tiles.resize_with(drawing.tile_count(), AtomicBool::default);
    }

    /// Notes whether some tiles are about to be blank. Returns whether they all were before.
    pub fn replace(&self, tiles: std::ops::Range<usize>, are_blank: bool) -> bool {
        let before = self.tiles[tiles].iter().map(|tile| tile.swap(are_blank, Ordering::Relaxed));
        // `all` would stop early, and leave the rest as they were.
        before.fold(true, |all, was_blank| all & was_blank)
    }
}
