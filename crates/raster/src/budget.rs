//! The limits on a pass's memory and work. Whether one is passed does not depend on the threads.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::{BLOCKS, Plane, Rasterizer, TILE};

/// A limit that was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    /// Of so many bytes.
    Memory(u64),
    /// Of so many surfaces over one another.
    Overdraw(usize),
    /// Of so many that are not opaque.
    Layers(usize),
}

/// The bytes that a picture may always take, whatever its limit.
pub const LEAST_MEMORY: u64 = 16 << 20;

/// How many times triangles of more than 8×8 pixels may cover a tile.
const OVERDRAW: usize = 32768;
/// How many times those of them may cover it that are not opaque, and are not hidden.
const LAYERS: usize = 1024;
/// With more than a few lights, how large the product of lights and translucent layers may be.
const LIT_LAYERS: usize = 8192;
const FEW_LIGHTS: usize = 16;

/// Those limits are for a picture of this many tiles, or more. A smaller one may go deeper.
const TILES: usize = 256;
const DEEPEST: usize = 16;

/// What a pass may use, for all of its threads.
pub struct Budget {
    memory: u64,
    tiles: usize,
    samples: usize,
    /// How many times its limits a small picture may use.
    depth: usize,
    binned: AtomicU64,
    covered_pixels: AtomicU64,
    /// Held by the one thread whose layers may outgrow its share.
    large_tile: Mutex<()>,
}

impl Budget {
    /// For a pass of a frame of `frame_size` pixels, which may take so many bytes.
    pub fn new(rasterizer: &Rasterizer, frame_size: [u32; 2], memory: u64) -> Self {
        let tile_count =
            |size: [u32; 2]| size.iter().map(|&side| (side as usize).div_ceil(TILE)).product::<usize>();
        let tiles = tile_count(rasterizer.size());
        Self {
            memory: memory.max(LEAST_MEMORY),
            tiles,
            samples: rasterizer.samples.count(),
            depth: (TILES / tiles.max(tile_count(frame_size))).clamp(1, DEEPEST),
            binned: 0.into(),
            covered_pixels: 0.into(),
            large_tile: Mutex::new(()),
        }
    }

    /// Too much overdraw for the whole picture is refused here, before the lists fill the memory.
    pub fn charge_bins(&self, bytes: usize, pixels: u64) -> Result<(), Excess> {
        let covered = self.covered_pixels.fetch_add(pixels, Ordering::Relaxed) + pixels;
        if covered / (self.tiles * TILE * TILE) as u64 > (OVERDRAW * self.depth) as u64 {
            return Err(Excess::Overdraw(OVERDRAW * self.depth));
        }
        let total = self.binned.fetch_add(bytes as u64, Ordering::Relaxed) + bytes as u64;
        if total > self.memory { Err(Excess::Memory(self.memory)) } else { Ok(()) }
    }

    /// Half of what the bins left is for one large tile, and half for all others together.
    pub fn for_tiles(&self, lights: usize, threads: usize) -> TileLimits<'_> {
        // A layer's planes, as much again for sorting and growing, and its shaded colours.
        let bytes_per_layer = 2 * self.samples * size_of::<Plane>() + 256;
        let left = self.memory.saturating_sub(self.binned.load(Ordering::Relaxed));
        let large_stacks = usize::try_from(left / 2).unwrap_or(usize::MAX) / bytes_per_layer;

        let depth = self.depth;
        TileLimits {
            budget: self,
            overdraw: OVERDRAW * depth,
            layers: LAYERS * depth,
            lit_layers: (lights > FEW_LIGHTS).then(|| LIT_LAYERS * depth / lights),
            small_stacks: large_stacks / threads,
            large_stacks,
        }
    }
}

/// What each tile may use.
pub struct TileLimits<'a> {
    budget: &'a Budget,
    overdraw: usize,
    layers: usize,
    lit_layers: Option<usize>,
    /// The layers of all blocks together.
    small_stacks: usize,
    large_stacks: usize,
}

/// What one tile has used. Work is counted in blocks.
pub struct Meter<'a> {
    limits: &'a TileLimits<'a>,
    covered: usize,
    layered: usize,
    large_tile: Option<MutexGuard<'a, ()>>,
}

impl<'a> Meter<'a> {
    /// Nothing yet.
    pub fn new(limits: &'a TileLimits) -> Self {
        Self { limits, covered: 0, layered: 0, large_tile: None }
    }

    /// Counts the blocks that large triangles covered.
    pub fn cover(&mut self, blocks: usize) -> Result<(), Excess> {
        self.covered += blocks;
        let limit = self.limits.overdraw;
        if self.covered > limit * BLOCKS { Err(Excess::Overdraw(limit)) } else { Ok(()) }
    }

    /// The same for triangles that `added` layers. A block in which they are hidden gains none, and is free.
    pub fn layer(&mut self, blocks: usize, added: usize) -> Result<(), Excess> {
        self.layered += blocks.min(added);
        let limit = self.limits.layers;
        if self.layered > limit * BLOCKS { Err(Excess::Layers(limit)) } else { self.cover(blocks) }
    }

    /// Checks the translucent layers that all blocks hold. It waits while another tile has as many.
    pub fn hold(&mut self, layers: usize) -> Result<(), Excess> {
        let TileLimits { budget, lit_layers, small_stacks, large_stacks, .. } = *self.limits;
        if let Some(limit) = lit_layers.filter(|limit| layers > limit * BLOCKS) {
            return Err(Excess::Layers(limit));
        }
        if layers > large_stacks {
            return Err(Excess::Memory(budget.memory));
        }
        if layers > small_stacks && self.large_tile.is_none() {
            self.large_tile = Some(budget.large_tile.lock().unwrap_or_else(PoisonError::into_inner));
        }
        Ok(())
    }

    /// Counts bytes that outlast the tile.
    pub fn keep(&self, bytes: usize) -> Result<(), Excess> {
        self.limits.budget.charge_bins(bytes, 0)
    }

    /// Whether the tile took more than a thread's share of the memory, which it has to give back.
    pub fn is_large(&self) -> bool {
        self.large_tile.is_some()
    }
}
