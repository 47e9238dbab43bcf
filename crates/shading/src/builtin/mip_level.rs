//! A view of the mip level that each pixel reads.

use rastrum_math::{Real, Rgb, Simd, SurfaceVaryings};
use rastrum_texture::mip_level;

use super::inputs::footprint;
use crate::{FragmentShader, Fragments, Map, Material, Traits};

/// Level 0 is red; then come orange, yellow, green, cyan, blue, violet and, from level 7, white.
#[inline(always)]
pub fn mip_level_color<R: Real>(level: R) -> Rgb<R> {
    const COLORS: [[f32; 3]; 8] = [
        [0.8, 0.03, 0.03],
        [0.9, 0.25, 0.02],
        [0.9, 0.75, 0.03],
        [0.05, 0.5, 0.05],
        [0.03, 0.6, 0.7],
        [0.03, 0.08, 0.7],
        [0.35, 0.05, 0.6],
        [1.0, 1.0, 1.0],
    ];
    let mut color = Rgb::from(COLORS[0]).broadcast();
    for (below, next) in COLORS[1..].iter().enumerate() {
        color = color.lerp(Rgb::from(*next).broadcast(), (level - below as f32).saturate());
    }
    color
}

/// Colours each pixel by the level that trilinear filtering reads of a material's first image.
/// A material with no image is grey.
#[derive(Clone, Copy, Debug)]
pub struct MipLevelShader<'a>(pub &'a Material);

impl FragmentShader for MipLevelShader<'_> {
    type Varyings = SurfaceVaryings;

    fn traits(&self) -> Traits {
        Traits { double_sided: self.0.double_sided, tone_mapped: false, ..Traits::DEFAULT }
    }

    #[inline(always)]
    fn shade<S: Simd>(&self, fragments: &mut Fragments<S, Self>) {
        let image =
            self.0.maps().find_map(|map| if let Map::Image(image) = map { Some(image) } else { None });
        for packet in fragments.packets() {
            let color = match image {
                Some(image) => {
                    let level = mip_level(image.texture.size(), &footprint(fragments, packet, image));
                    mip_level_color(level.min((image.texture.level_count() - 1) as f32))
                }
                None => Rgb::splat(0.2).broadcast(),
            };
            fragments.set_color(packet, color.with_alpha(1.0.into()));
        }
    }
}
