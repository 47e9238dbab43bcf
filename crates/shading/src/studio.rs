//! The built-in environment.

use rastrum_math::{Packet, Real, Rgb, Rgba, Simd, SimdLevel, Vec3, dispatch};
use rastrum_texture::{CubeMap, TextureError};

/// A round lamp: its direction, the cosines at which it starts to fade and is gone, and its radiance.
struct SoftBox([f32; 3], [f32; 2], [f32; 3]);

/// The default camera stands between +Z and +X. The key is above its left shoulder, so the three
/// sides of a box that it sees all differ. The others keep every side readable on a turntable.
const SOFT_BOXES: [SoftBox; 5] = [
    SoftBox([-0.38, 0.62, 0.68], [0.965, 0.93], [6.9, 6.75, 6.5]),
    SoftBox([0.95, 0.25, 0.12], [0.975, 0.94], [1.9, 2.0, 2.2]),
    SoftBox([0.15, 0.55, -0.82], [0.98, 0.955], [4.2, 4.2, 4.4]),
    SoftBox([-0.92, 0.2, -0.33], [0.975, 0.94], [2.6, 2.6, 2.6]),
    SoftBox([0.2, 0.98, 0.0], [0.97, 0.92], [0.6, 0.6, 0.6]),
];

#[inline(always)]
fn radiance<R: Real>(direction: Vec3<R>) -> Rgb<R> {
    // A horizon gives polished metal something to show.
    let room = direction.y.smoothstep(-0.12, 0.04) * 0.15 + direction.y * 0.04 + 0.22;
    let mut sum = Rgb::splat(room);
    for SoftBox(toward, [full, gone], color) in SOFT_BOXES {
        let cosine = direction.dot(Vec3::from(toward).normalize().broadcast());
        sum += Rgb::from(color).broadcast() * cosine.smoothstep(gone, full);
    }
    sum
}

#[inline(always)]
fn fill<S: Simd>(_: S, directions: &[Vec3<Packet>], colors: &mut [Rgba<Packet>]) {
    for (direction, color) in directions.iter().zip(colors) {
        *color = radiance(direction.load::<S>()).with_alpha(1.0.into()).store();
    }
}

pub fn cube() -> Result<CubeMap, TextureError> {
    let radiance = |directions: &[_], colors: &mut [_]| dispatch!(SimdLevel::best(), simd => fill(simd, directions, colors));
    Ok(CubeMap::from_directions(64, radiance)?.with_mipmaps())
}
