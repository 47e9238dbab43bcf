//! Blender's roughness maps, as the exponents that it writes for constants.

use image::{DynamicImage, ImageBuffer, Rgba};

/// Blender writes `Ns` = 1000 (1 − roughness)².
pub(super) const SMOOTHEST_EXPONENT: f32 = 1000.0;

/// From roughness in red to an image whose alpha is the exponent's share of [`SMOOTHEST_EXPONENT`].
///
/// Its colour multiplies ks. That fades out below an exponent of 1, as `Ns 0` means no highlight.
pub(super) fn exponents(roughness: DynamicImage) -> DynamicImage {
    let table: [[u16; 4]; 256] = std::array::from_fn(|code| {
        let smoothness = 1.0 - code as f32 / 255.0;
        let share = smoothness * smoothness;
        let highlight = (SMOOTHEST_EXPONENT * share).min(1.0);
        [highlight, highlight, highlight, share].map(|value| (value * 65535.0 + 0.5) as u16)
    });
    let roughness = roughness.into_rgb8();
    let texel = |x, y| Rgba(table[usize::from(roughness[(x, y)][0])]);
    ImageBuffer::from_fn(roughness.width(), roughness.height(), texel).into()
}
