use proptest::prelude::*;
use rastrum_math::Rgba;
use rastrum_texture::image::{GrayImage, RgbaImage};
use rastrum_texture::{ColorSpace, MAX_TEXTURE_SIDE, Texture, TextureError};

use crate::oracle::{Grid, texture};

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn levels_are_area_means_in_linear_light_down_to_one_texel((texture, mut expected) in texture(37)) {
        for level in 0..texture.level_count() {
            let actual = Grid::of(&texture.level(level));
            prop_assert_eq!(actual.size, expected.size);
            prop_assert_eq!(actual.size == [1, 1], level + 1 == texture.level_count());
            for (actual, expected) in actual.values.iter().zip(&expected.values) {
                prop_assert!((actual - expected).abs() < (level as f64 * 0.5 + 0.01) / 255.0);
            }
            expected = expected.halved();
        }
    }
}

#[test]
fn black_and_white_average_to_half_the_light() {
    let checks = GrayImage::from_fn(8, 8, |x, y| [255 * ((x + y) % 2) as u8].into());
    let last = Texture::new(checks, ColorSpace::Srgb).unwrap().level(3);
    assert_eq!(Rgba::from(last[(0, 0)].0).to_srgb8(), [188, 188, 188, 255]);
}

#[test]
fn the_chain_of_an_odd_size() {
    let diagonal = GrayImage::from_fn(7, 5, |x, y| [if x == y { 255 } else { 0 }].into());
    let texture = Texture::new(diagonal, ColorSpace::Srgb).unwrap();
    let mut chain = String::new();
    for level in (0..texture.level_count()).map(|level| texture.level(level)) {
        chain += &format!("{}x{}\n", level.width(), level.height());
        for row in level.rows() {
            chain += &(row.map(|texel| format!(" {:.3}", texel[0])).collect::<String>() + "\n");
        }
    }
    assert!((texture.level(2)[(0, 0)][0] - 5.0 / 35.0).abs() < 1e-4);
    insta::assert_snapshot!(chain);
}

#[test]
fn alpha_is_linear_and_is_noticed() {
    let texture =
        |alpha| Texture::new(RgbaImage::from_pixel(2, 2, [9, 9, 9, alpha].into()), ColorSpace::Srgb).unwrap();
    assert!(texture(254).has_alpha() && !texture(255).has_alpha());
    assert!((texture(51).level(1)[(0, 0)][3] - 0.2).abs() < 1e-4);
}

#[test]
fn a_broken_float_does_not_spread() {
    for broken in [f32::NAN, f32::INFINITY] {
        let texture =
            Texture::from_fn(4, 4, |x, y| Rgba::splat(if x + y == 0 { broken } else { 2.0 })).unwrap();
        assert_eq!(texture.level(1)[(1, 1)][0], 2.0);
        assert!(texture.level(2)[(0, 0)][0].is_finite());
    }
}

#[test]
fn impossible_sizes_are_refused() {
    for [width, height] in [[0, 4], [4, 0], [MAX_TEXTURE_SIDE + 1, 1], [u32::MAX, u32::MAX]] {
        assert_eq!(
            Texture::from_fn(width, height, |_, _| Rgba::WHITE),
            Err(TextureError::Size(width, height))
        );
    }
    let error = Texture::new(GrayImage::new(0, 3), ColorSpace::Srgb).unwrap_err();
    assert_eq!(error.to_string(), "a texture's sides must be 1 to 16384 texels, not 0x3");
}

#[test]
fn threads_that_share_a_large_level_give_the_same_texels() {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    for [width, height] in [[1024, 600], [801, 777]] {
        let image = GrayImage::from_fn(width, height, |x, y| [(x * y % 251) as u8].into());
        let texture = || Texture::new(image.clone(), ColorSpace::Srgb).unwrap();
        assert!(pool.install(texture).level(1) == texture().level(1));
    }
}
