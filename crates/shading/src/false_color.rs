//! Colours that stand for numbers, for looking at depth, normals and IDs.

use rastrum_math::Vec2;

/// Weights from 0 to 1 as red, green and blue.
pub fn of_weights(weights: [f32; 3]) -> [u8; 3] {
    weights.map(|share| (share * 255.0 + 0.5) as u8)
}

/// −1 to 1 along x, y and z as red, green and blue.
pub fn of_normal(normal: [f32; 3]) -> [u8; 3] {
    of_weights(normal.map(|value| value * 0.5 + 0.5))
}

/// Each channel steps by its own irrational share, so that neighbouring numbers look far apart.
pub fn of_number(number: u32) -> [u8; 3] {
    [0xd1b5_4a33_u32, 0xabc9_8389, 0x6a09_e667]
        .map(|step| 48 + ((number.wrapping_mul(step) >> 24) * 208 / 256) as u8)
}

/// A scale from white for the nearest of some depths to dark grey for the farthest. 0 is no depth.
pub fn of_depths(depths: &[f32]) -> impl Fn(f32) -> [u8; 3] {
    let drawn = depths.iter().filter(|&&depth| depth != 0.0);
    let (near, far) =
        drawn.fold((f32::MAX, f32::MIN), |(near, far), &depth| (near.min(depth), far.max(depth)));
    // A flat surface that faces the eye stays flat: rounding errors are not stretched into a pattern.
    let span = (far - near).max(far.abs() * 1e-3);
    move |depth| of_weights([1.0 - 0.85 * (depth - near) / span; 3])
}

/// Points as [`painted`] pixels, with the box round them all as red, green and blue.
pub fn painted_points(points: &[[f32; 3]]) -> Vec<[u8; 4]> {
    let drawn = || points.iter().filter(|&&point| point != [0.0; 3]);
    let low = [0, 1, 2].map(|axis| drawn().map(|point| point[axis]).fold(f32::MAX, f32::min));
    let high = [0, 1, 2].map(|axis| drawn().map(|point| point[axis]).fold(f32::MIN, f32::max));
    let sides = [0, 1, 2].map(|axis| high[axis] - low[axis]);
    // As with depths, the rounding errors across a flat surface are not stretched.
    let least = sides.into_iter().fold(f32::MIN_POSITIVE, f32::max) * 1e-3;
    painted(points, |point| {
        of_weights([0, 1, 2].map(|axis| (point[axis] - low[axis]) / sides[axis].max(least)))
    })
}

/// Texture coordinates as red and green, which repeat as a texture does.
pub fn of_uv([u, v]: [f32; 2]) -> [u8; 3] {
    of_weights([u - u.floor(), v - v.floor(), 0.0])
}

/// A hue for the direction of a motion, from white for none to full for the largest of some.
pub fn of_motions(motions: &[[f32; 2]]) -> impl Fn([f32; 2]) -> [u8; 3] + use<> {
    let largest = motions.iter().map(|&motion| Vec2::from(motion).length()).fold(f32::MIN_POSITIVE, f32::max);
    move |motion| {
        let motion = Vec2::from(motion) / largest;
        // Red is to the right, and green and blue are a third of a turn from it.
        let hues = [Vec2::new(1.0, 0.0), Vec2::new(-0.5, 0.866), Vec2::new(-0.5, -0.866)];
        of_weights(hues.map(|hue| 1.0 - (motion.length() - motion.dot(hue)) / 1.5))
    }
}

/// The first three of each pixel's `channels` numbers as a point.
pub fn leading_channels(values: &[f32], channels: usize) -> Vec<[f32; 3]> {
    values.chunks_exact(channels).map(|pixel| [0, 1, 2].map(|channel| pixel[channel % channels])).collect()
}

/// Values as opaque pixels in their colours. Zero stands for nothing drawn, and is transparent.
pub fn painted<T: Copy + Default + PartialEq>(values: &[T], color: impl Fn(T) -> [u8; 3]) -> Vec<[u8; 4]> {
    let opaque = |[r, g, b]: [u8; 3]| [r, g, b, 255];
    values.iter().map(|&value| if value == T::default() { [0; 4] } else { opaque(color(value)) }).collect()
}
