//! Ordering primitives so that every run of them is compact.

use rastrum_math::Aabb;
use rayon::prelude::*;

use crate::Mesh;

/// A primitive's centre on a grid over the mesh, and its number.
#[derive(Clone, Copy)]
pub struct Item {
    center: [u16; 3],
    pub number: u32,
}

/// Orders the primitives by halving them along their longest side, down to runs of `run`.
pub fn partition(mesh: &Mesh, bounds: &Aabb, run: usize) -> Vec<Item> {
    let corners = mesh.topology().indices_per_primitive();
    let origin = bounds.min.cast::<f32>();
    let scale = (65535.0 / bounds.size().max() / corners as f64) as f32;
    let positions = mesh.positions();
    let item = |(number, vertices): (usize, &[u32])| {
        let offsets = vertices.iter().map(|&vertex| positions[vertex as usize] - origin);
        let cell = offsets.reduce(|sum, offset| sum + offset).unwrap_or_default() * scale;
        Item { center: [cell.x as u16, cell.y as u16, cell.z as u16], number: number as u32 }
    };
    let mut items: Vec<Item> =
        mesh.indices().par_chunks(corners).with_min_len(8192).enumerate().map(item).collect();
    halve(&mut items, run);
    items
}

fn halve(items: &mut [Item], run: usize) {
    if items.len() <= run {
        return;
    }
    // A few dozen items tell the shape well enough.
    let (mut low, mut high) = ([u16::MAX; 3], [0; 3]);
    for item in items.iter().step_by((items.len() / 48) | 1) {
        for axis in 0..3 {
            low[axis] = low[axis].min(item.center[axis]);
            high[axis] = high[axis].max(item.center[axis]);
        }
    }
    let axis = (0..3).max_by_key(|&axis| high[axis] - low[axis]).unwrap_or_default();
    let middle = items.len().div_ceil(2 * run) * run;
    items.select_nth_unstable_by_key(middle, |item| item.center[axis]);
    let (lower, upper) = items.split_at_mut(middle);
    if middle < 4096 {
        halve(lower, run);
        halve(upper, run);
    } else {
        rayon::join(|| halve(lower, run), || halve(upper, run));
    }
}
