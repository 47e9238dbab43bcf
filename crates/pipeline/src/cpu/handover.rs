//! Set-up triangles that one tile leaves for the next on its right, which the same thread mostly draws.

use std::ops::Range;

use rastrum_raster::ScreenTriangles;

/// More would push each other out of the cache.
const MOST_PACKETS: usize = 256;

#[derive(Default)]
pub struct Handover {
    /// The number of the tile that they are for.
    tile: Option<usize>,
    /// Each cluster's key for sorting, and its part of `triangles`.
    clusters: Vec<(u64, Range<usize>)>,
    triangles: Vec<ScreenTriangles>,
}

impl Handover {
    /// Empties it, to be filled for a tile.
    pub fn restart(&mut self, tile: Option<usize>) {
        self.tile = tile;
        self.clusters.clear();
        self.triangles.clear();
    }

    /// Makes it ready to be read by a tile. If it was filled for another, that finds nothing.
    pub fn open(&mut self, tile: usize) {
        if self.tile != Some(tile) {
            self.restart(None);
        }
        self.clusters.sort_unstable_by_key(|&(key, _)| key);
    }

    pub fn has_room(&self) -> bool {
        self.triangles.len().max(self.clusters.len()) < MOST_PACKETS
    }

    /// Keeps what `set_up` appends.
    pub fn keep(&mut self, key: u64, set_up: impl FnOnce(&mut Vec<ScreenTriangles>)) -> &[ScreenTriangles] {
        let first = self.triangles.len();
        set_up(&mut self.triangles);
        self.clusters.push((key, first..self.triangles.len()));
        &self.triangles[first..]
    }

    pub fn find(&self, key: u64) -> Option<&[ScreenTriangles]> {
        let index = self.clusters.binary_search_by_key(&key, |&(key, _)| key).ok()?;
        Some(&self.triangles[self.clusters[index].1.clone()])
    }
}
