use proptest::prelude::*;
use rastrum_math::{Packet, Rgb, Rgba, SimdLevel, Vec2};
use rastrum_texture::TexelFilter::{Linear, Nearest};
use rastrum_texture::image::RgbaImage;
use rastrum_texture::{ColorSpace, Filter, Footprint, Lookups, Mipmapping, Sampler, Texture, mip_level};

use crate::oracle::{Grid, WRAPS, texture, wraps};

fn filters() -> Vec<Filter> {
    let mut all = vec![
        Filter::Nearest,
        Filter::Bilinear,
        Filter::Bicubic,
        Filter::Trilinear,
        Filter::Sharp,
        Filter::Anisotropic,
    ];
    for (magnify, minify) in [(Nearest, Nearest), (Nearest, Linear), (Linear, Nearest), (Linear, Linear)] {
        let modes = [Mipmapping::Off, Mipmapping::Nearest, Mipmapping::Linear];
        all.extend(modes.map(|mipmapping| Filter::Mixed { magnify, minify, mipmapping }));
    }
    all
}

fn footprint(uv: [f32; 2], per_x: [f32; 2], per_y: [f32; 2]) -> Footprint {
    Footprint { uv: uv.into(), per_x: per_x.into(), per_y: per_y.into() }
}

/// Multiples of 2⁻¹², whose products with a side are exact.
fn uv() -> impl Strategy<Value = [f32; 2]> {
    prop::array::uniform2((-12_000..12_000).prop_map(|step| step as f32 / 4096.0))
}

fn footprints() -> impl Strategy<Value = [Footprint; 16]> {
    let side = || {
        (prop::array::uniform2(-1.0_f32..1.0), 0..8).prop_map(|(side, k)| side.map(|x| x / (1 << k) as f32))
    };
    prop::array::uniform16((uv(), side(), side()).prop_map(|(uv, x, y)| footprint(uv, x, y)))
}

fn sample(simd: SimdLevel, texture: &Texture, sampler: Sampler, footprints: &[Footprint; 16]) -> [Rgba; 16] {
    let mut colors = [Rgba::<Packet>::default()];
    Lookups::new(simd).sample(texture, &sampler, &[Footprint::from_fn(|lane| footprints[lane])], &mut colors);
    std::array::from_fn(|lane| colors[0].lane(lane))
}

fn green(texture: &Texture, sampler: Sampler, footprint: Footprint) -> f64 {
    texture.sample(&sampler, footprint).g.into()
}

fn point(uv: [f32; 2]) -> Footprint {
    Footprint::point(uv.into())
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn nearest_reads_the_texel_under_the_point((texture, grid) in texture(13), wrap in wraps(), at in footprints()) {
        let colors = sample(SimdLevel::best(), &texture, Sampler { filter: Filter::Nearest, wrap }, &at);
        for (color, at) in colors.iter().zip(at) {
            // Only the rounding to 15 bits is allowed for.
            prop_assert!((f64::from(color.g) - grid.nearest(at.uv.to_array(), wrap)).abs() < 4e-5);
        }
    }

    #[test]
    fn bilinear_follows_its_formula_and_stays_within_its_taps(
        (texture, grid) in texture(13), wrap in wraps(), uv in uv(),
    ) {
        let value = green(&texture, Sampler { filter: Filter::Bilinear, wrap }, point(uv));
        prop_assert!((value - grid.bilinear(uv, wrap)).abs() < 1.0 / 255.0);
        let taps = grid.around(uv, wrap, 1);
        prop_assert!(taps.iter().any(|tap| tap.0 <= value + 4e-5) && taps.iter().any(|tap| tap.0 >= value - 4e-5));
    }

    #[test]
    fn bicubic_is_a_catmull_rom_spline((texture, grid) in texture(13), wrap in wraps(), uv in uv()) {
        let value = green(&texture, Sampler { filter: Filter::Bicubic, wrap }, point(uv));
        prop_assert!((value.clamp(0.0, 1.0) - grid.catmull_rom(uv, wrap).clamp(0.0, 1.0)).abs() < 2.0 / 255.0);
    }

    #[test]
    fn mixed_filters_follow_opengl((texture, _) in texture(24), wrap in wraps(), at in footprints()) {
        let levels: Vec<Grid> = (0..6).map(|level| Grid::of(&texture.level(level))).collect();
        for filter in filters() {
            let (magnify, minify, mipmapping) = match filter {
                Filter::Trilinear => (Linear, Linear, Mipmapping::Linear),
                Filter::Mixed { magnify, minify, mipmapping } => (magnify, minify, mipmapping),
                _ => continue,
            };
            for (color, at) in sample(SimdLevel::best(), &texture, Sampler { filter, wrap }, &at).iter().zip(at) {
                let level = f64::from(mip_level(texture.size(), &at)).min(5.0);
                let uv = at.uv.to_array();
                let read = |index: f64| match if level > 0.0 { minify } else { magnify } {
                    Nearest => levels[index as usize].nearest(uv, wrap),
                    Linear => levels[index as usize].bilinear(uv, wrap),
                };
                let expected = match mipmapping {
                    Mipmapping::Off => read(0.0),
                    Mipmapping::Nearest => read(level.round()),
                    Mipmapping::Linear => read(level.floor()) * (1.0 - level.fract()) + read(level.ceil()) * level.fract(),
                };
                prop_assert!((f64::from(color.g) - expected).abs() < 2.0 / 255.0, "{filter:?} at {at:?}");
            }
        }
    }

    #[test]
    fn the_mip_level_is_log2_of_the_longer_side(level in 0.0..12.0, angle in 0.0..6.3, ratio in 0.0..1.0, swap: bool) {
        let length = libm::exp2(level);
        let (sin, cos) = libm::sincos(angle);
        let in_uv = |x: f64, y: f64| [(x * length / 4096.0) as f32, (y * length / 1000.0) as f32];
        let long = in_uv(cos, sin);
        let short = in_uv(-sin * ratio, cos * ratio);
        let at = if swap { footprint([0.0; 2], short, long) } else { footprint([0.0; 2], long, short) };
        prop_assert!((f64::from(mip_level([4096, 1000], &at)) - level).abs() < 1.0 / 16.0);
    }

    #[test]
    fn every_filter_keeps_a_constant(
        size in [1_u32..40, 1_u32..40], texel: [u8; 4], wrap in wraps(), at in footprints(),
    ) {
        let texture = Texture::new(RgbaImage::from_pixel(size[0], size[1], texel.into()), ColorSpace::Srgb).unwrap();
        for filter in filters() {
            for color in sample(SimdLevel::best(), &texture, Sampler { filter, wrap }, &at) {
                prop_assert_eq!(color.to_srgb8(), texel, "{:?}", filter);
            }
        }
    }

    #[test]
    fn instruction_sets_and_neighboring_lanes_change_no_bit(
        (texture, _) in texture(24), wrap in wraps(), mut at in footprints(),
        wild in prop::sample::select(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 3e38, -1e20, 1e-40][..]),
    ) {
        at[0].uv.x = wild;
        at[1].per_x.y = wild;
        at[2].uv = Vec2::splat(wild);
        at[2].per_y = Vec2::splat(wild);
        let bits = |color: Rgba| color.to_array().map(f32::to_bits);
        for sampler in filters().into_iter().map(|filter| Sampler { filter, wrap }) {
            let alone = at.map(|at| texture.sample(&sampler, at));
            prop_assert!(alone.iter().all(|color| color.is_finite()), "{sampler:?}");
            for simd in SimdLevel::available() {
                prop_assert_eq!(sample(simd, &texture, sampler, &at).map(bits), alone.map(bits), "{:?}", sampler);
            }
        }
    }
}

#[test]
fn the_sharp_filter_spreads_a_line_about_as_far_as_a_pixel_s_area_does() {
    // The variance, in pixels, of what shows of a line, wherever it lies in the coarser levels' texels.
    let spread = |filter, texels_per_pixel: f32| {
        let step = texels_per_pixel / 256.0;
        let mut moments = [0.0; 2];
        for line in 112..144 {
            let texture = Texture::from_fn(256, 1, |x, _| Rgb::splat(f32::from(x == line)).opaque()).unwrap();
            for x in 0..256 {
                let at = footprint([(x as f32 + 0.5) / 256.0, 0.5], [step, 0.0], [0.0; 2]);
                let shown = green(&texture, Sampler { filter, ..Sampler::default() }, at);
                let offset = (f64::from(x) - f64::from(line)) / f64::from(texels_per_pixel);
                moments = [moments[0] + shown, moments[1] + shown * offset * offset];
            }
        }
        moments[1] / moments[0]
    };
    for texels_per_pixel in [7.0, 8.0, 10.0, 12.0] {
        // A box of one pixel has 1/12. Mixing two levels adds up to a quarter.
        let [sharp, trilinear] =
            [Filter::Sharp, Filter::Trilinear].map(|it| spread(it, texels_per_pixel) * 12.0);
        assert!((0.9..1.35).contains(&sharp) && trilinear > 2.9, "{texels_per_pixel}: {sharp}, {trilinear}");
    }
}

#[test]
fn anisotropic_filtering_blurs_only_along_the_footprint() {
    let stripes = Texture::from_fn(64, 64, |x, _| Rgb::splat((x % 2) as f32).with_alpha(1.0)).unwrap();
    let read = |filter, across: f32, down: f32| {
        let at = footprint([33.5 / 64.0, 0.5], [across / 64.0, 0.0], [0.0, down / 64.0]);
        green(&stripes, Sampler { filter, ..Sampler::default() }, at)
    };
    assert_eq!(read(Filter::Anisotropic, 1.0, 16.0), 1.0);
    assert_eq!(read(Filter::Trilinear, 1.0, 16.0), 0.5);
    assert!((read(Filter::Anisotropic, 16.0, 1.0) - 0.5).abs() < 0.01);
    // Past 16:1 the footprint widens, so that it does not alias.
    assert!((read(Filter::Anisotropic, 1.0, 32.0) - 0.5).abs() < 0.01);
}

#[test]
fn anisotropic_filtering_takes_the_mean_along_the_footprint() {
    let step = Texture::from_fn(64, 64, |x, _| Rgb::splat((x / 32) as f32).with_alpha(1.0)).unwrap();
    for center in 24..=40 {
        let at = footprint([center as f32 / 64.0, 0.5], [0.0, 1.0 / 64.0], [12.0 / 64.0, 0.0]);
        let covered = (f64::from(center - 26) / 12.0).clamp(0.0, 1.0);
        let value = green(&step, Sampler { filter: Filter::Anisotropic, ..Sampler::default() }, at);
        assert!((value - covered).abs() < 0.01, "{value} at {center}");
    }
}

#[test]
fn filters_and_wrap_modes_across_three_texels() {
    let texture =
        Texture::from_fn(3, 1, |x, _| Rgb::splat([0.1, 0.9, 0.5][x as usize]).with_alpha(1.0)).unwrap();
    let row = |name: String, value: &dyn Fn(f32) -> f64| {
        let values = (-4..=16).step_by(2).map(|step| format!(" {:5.2}", value((step as f32 + 1.0) / 12.0)));
        format!("{name:16}{}\n", values.collect::<String>())
    };
    let mut table = row("u".into(), &|u| u.into());
    for filter in [Filter::Nearest, Filter::Bilinear, Filter::Bicubic] {
        for wrap in WRAPS {
            let value = |u| green(&texture, Sampler::new(filter, wrap), point([u, 0.5]));
            table += &row(format!("{filter:?} {wrap:?}"), &value);
        }
    }
    insta::assert_snapshot!(table);
}
