//! Colours that stand for numbers, for looking at depth, normals and IDs.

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

/// Values as opaque pixels in their colours. Zero stands for nothing drawn, and is transparent.
pub fn painted<T: Copy + Default + PartialEq>(values: &[T], color: impl Fn(T) -> [u8; 3]) -> Vec<[u8; 4]> {
    let opaque = |[r, g, b]: [u8; 3]| [r, g, b, 255];
    values.iter().map(|&value| if value == T::default() { [0; 4] } else { opaque(color(value)) }).collect()
}
