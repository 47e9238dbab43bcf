//! What binning hands on to the tiles.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Blanks;
use super::bin::{Bins, Entry};
use super::list::DrawList;
use super::tile::Found;
use crate::plan::Draw;

/// The thread that binned something, and its place in that thread's list.
pub type Place = (u32, u32);

#[derive(Clone, Copy)]
pub struct Binned<'a> {
    pub list: &'a DrawList,
    /// One for each thread.
    pub bins: &'a [Bins],
    pub blanks: Option<&'a Blanks>,
    /// For each tile, if what shows in it is found before any is painted. Otherwise there are none.
    pub found_ahead: &'a [Mutex<Found>],
    /// The threads that have come to draw tiles. Those that are busy with other frames do not.
    pub threads: &'a AtomicUsize,
}

impl<'a> Binned<'a> {
    /// Whether nothing may show in a tile.
    pub fn is_blank(&self, tile: usize) -> bool {
        self.bins.iter().all(|bins| bins.tiles[tile].is_empty())
    }

    /// Whether a tile has more than a thread's share of all entries.
    pub fn is_over_a_threads_share(&self, entries: usize) -> bool {
        entries * self.threads.load(Ordering::Relaxed) > self.bins.iter().map(|bins| bins.entry_count).sum()
    }

    /// One of a tile's entries, with the bins that it is in.
    pub fn entry(&self, tile: usize, (thread, place): Place) -> (&'a Bins, &'a Entry) {
        let bins = &self.bins[thread as usize];
        (bins, &bins.tiles[tile][place as usize])
    }

    pub fn draw(&self, (thread, place): Place) -> &'a Draw {
        &self.bins[thread as usize].draws[place as usize]
    }
}
