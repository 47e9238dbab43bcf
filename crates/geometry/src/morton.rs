//! Ordering primitives along a space-filling curve.

use rastrum_math::Aabb;
use rayon::prelude::*;

use crate::Mesh;

/// Moves each of ten bits to three times its position.
fn spread(bits: u32) -> u32 {
    let bits = (bits | bits << 16) & 0x0300_00ff;
    let bits = (bits | bits << 8) & 0x0300_f00f;
    let bits = (bits | bits << 4) & 0x030c_30c3;
    (bits | bits << 2) & 0x0924_9249
}

/// The primitives in Morton order of their centres, each number in the low half of its key.
pub fn sort(mesh: &Mesh, bounds: &Aabb) -> Vec<u64> {
    let corners = mesh.topology().indices_per_primitive();
    let (origin, scale) = (bounds.min.cast::<f32>(), (1023.9 / bounds.size().max() / corners as f64) as f32);
    let positions = mesh.positions();
    let key = |(number, vertices): (usize, &[u32])| {
        let offsets = vertices.iter().map(|&vertex| positions[vertex as usize] - origin);
        let cell = offsets.reduce(|sum, offset| sum + offset).unwrap_or_default() * scale;
        let [x, y, z] = [cell.x, cell.y, cell.z].map(|value| spread((value as u32).min(1023)));
        u64::from(x | y << 1 | z << 2) << 32 | number as u64
    };
    let mut keys: Vec<u64> =
        mesh.indices().par_chunks(corners).with_min_len(8192).enumerate().map(key).collect();
    sort_in_halves(&mut keys);
    keys
}

/// The standard library sorts several times faster than rayon, so rayon only shares out its halves.
fn sort_in_halves(keys: &mut [u64]) {
    if keys.len() < 1 << 15 {
        return keys.sort_unstable();
    }
    let (lower, _, upper) = keys.select_nth_unstable(keys.len() / 2);
    rayon::join(|| sort_in_halves(lower), || sort_in_halves(upper));
}
