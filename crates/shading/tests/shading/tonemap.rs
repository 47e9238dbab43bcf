use proptest::prelude::*;
use rastrum_math::nalgebra::{Matrix3, Vector3};
use rastrum_math::{Packet, Rgb, Rgba, SimdLevel};
use rastrum_shading::ToneMap;

use crate::oracle::assert_close;

const TONE_MAPS: [ToneMap; 3] = [ToneMap::Neutral, ToneMap::Aces, ToneMap::None];

/// The equations of the Khronos PBR Neutral specification, with its symbols.
fn pbr_neutral(color: [f64; 3]) -> [f64; 3] {
    let f90 = 0.04;
    let kd = 0.15;
    let (ks, x) = (0.8 - f90, color.into_iter().fold(f64::MAX, f64::min));
    let f = if x <= 2.0 * f90 { x - x * x / (4.0 * f90) } else { f90 };
    let p = color.into_iter().fold(0.0, f64::max) - f;
    if p <= ks {
        return color.map(|c| c - f);
    }
    let pn = 1.0 - (1.0 - ks) * (1.0 - ks) / (p + 1.0 - 2.0 * ks);
    let g = 1.0 / (kd * (p - pn) + 1.0);
    color.map(|c| (c - f) * pn / p * g + pn * (1.0 - g))
}

/// Hill's fit: into the space of the ACES curve, through it, and back to sRGB.
fn aces(color: Vector3<f64>) -> Vector3<f64> {
    let into = Matrix3::new(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    let back =
        Matrix3::new(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    let curve = |x: f64| (x * x + 0.0245786 * x - 0.000090537) / (0.983729 * x * x + 0.432951 * x + 0.238081);
    (back * (into * color / 0.6).map(curve)).map(|channel| channel.clamp(0.0, 1.0))
}

proptest! {
    #![proptest_config(crate::seeded(2000))]

    #[test]
    fn neutral_is_the_published_curve(color in prop::array::uniform3(prop_oneof![0.0_f32..0.1, 0.0_f32..1.0, 0.0_f32..50.0])) {
        let mapped = ToneMap::Neutral.apply(Rgb::from(color));
        for (actual, expected) in mapped.to_array().into_iter().zip(pbr_neutral(color.map(f64::from))) {
            assert_close(actual, expected, 1e-6);
        }
    }

    #[test]
    fn aces_is_its_fit_and_none_only_clamps(color in prop::array::uniform3(prop_oneof![0.0_f32..1.0, 0.0_f32..50.0])) {
        let mapped = ToneMap::Aces.apply(Rgb::from(color));
        for (actual, &expected) in mapped.to_array().into_iter().zip(&aces(Vector3::from(color).cast())) {
            assert_close(actual, expected, 1e-5);
        }
        prop_assert_eq!(ToneMap::None.apply(Rgb::from(color)).to_array(), color.map(|channel| channel.min(1.0)));
    }

    #[test]
    fn anything_maps_into_range_with_the_same_bits_everywhere(
        color in prop::array::uniform3(prop_oneof![0.0_f32..4.0, prop::num::f32::ANY]).prop_map(Rgb::from),
    ) {
        for tone_map in TONE_MAPS {
            let mapped = tone_map.apply(color * 2.0);
            prop_assert!(mapped.to_array().iter().all(|channel| (0.0..=1.0).contains(channel)));
            for simd in SimdLevel::available() {
                let mut colors = [Rgba::<Packet>::from_fn(|_| color.with_alpha(0.25))];
                tone_map.apply_all(simd, 2.0, &mut colors);
                prop_assert_eq!(colors[0].lane(9), mapped.with_alpha(0.25));
            }
        }
    }
}

#[test]
fn grays_stay_gray_and_rise_from_black_to_white() {
    for tone_map in TONE_MAPS {
        let grays: Vec<Rgb> =
            (0..400).map(|step| tone_map.apply(Rgb::splat((step * step) as f32 / 1600.0))).collect();
        assert!(grays.is_sorted_by_key(|gray| gray.g), "{tone_map:?}");
        assert!(grays.iter().all(|gray| (gray.r - gray.b).abs() < 1e-4));
        assert!(grays[0].g == 0.0 && grays[399].g > 0.99);
    }
}

#[test]
fn curves_of_an_orange_at_rising_exposure() {
    let mut table = String::from("light  neutral            aces               none\n");
    for stops in -4..=4 {
        let light = libm::exp2f(stops as f32);
        let cells = TONE_MAPS
            .map(|tone_map| format!("{:.2?}", tone_map.apply(Rgb::new(1.0, 0.4, 0.1) * light).to_array()));
        table += &format!("{light:5.2}  {}\n", cells.join(" "));
    }
    insta::assert_snapshot!(table);
}
