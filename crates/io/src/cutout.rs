//! What the alpha of a colour texture means in the formats that do not say.

use image::{DynamicImage, GenericImageView};
use rastrum_shading::AlphaMode;
use rastrum_texture::Texture;

const CUTOFF: f32 = 0.5;
/// Alpha is judged in the mip level that is this far from the last, and so under 128 texels across.
const JUDGED_LEVEL: usize = 6;

/// Clear parts are holes. An image without any solid part is tinted glass or a fine net, and blends.
pub fn cut_out_mode(texture: &Texture) -> AlphaMode {
    if !texture.has_alpha() {
        return AlphaMode::Opaque;
    }
    let small = texture.level(texture.level_count().saturating_sub(JUDGED_LEVEL + 1));
    let alphas = || small.pixels().map(|texel| texel[3]);
    if alphas().all(|alpha| alpha >= 1.0) {
        AlphaMode::Opaque
    } else if alphas().any(|alpha| alpha >= CUTOFF) {
        AlphaMode::Mask(CUTOFF)
    } else {
        AlphaMode::Blend
    }
}

/// Drops an alpha that is zero everywhere: many writers of TGA and BMP only pad their pixels with it.
pub(crate) fn without_unset_alpha(image: DynamicImage) -> DynamicImage {
    let is_unset = image.has_alpha() && image.pixels().all(|(_, _, pixel)| pixel[3] == 0);
    if is_unset { image.into_rgb8().into() } else { image }
}
