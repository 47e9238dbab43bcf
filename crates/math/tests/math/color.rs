use rastrum_math::{Rgb, Rgba, linear_to_srgb, parse_srgb_hex, srgb8_to_linear};

fn exact_srgb(linear: f64) -> f64 {
    255.0 * if linear < 0.0031308 { 12.92 * linear } else { 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055 }
}

fn code(linear: f32) -> u8 {
    Rgba::splat(linear).to_srgb8()[0]
}

#[test]
fn encoding_is_monotonic_and_close_to_the_curve() {
    let mut last = 0;
    // The encoder ignores the low ten bits, so this visits both ends of every step that it sees.
    for step in 0..=1_f32.to_bits() >> 10 {
        for linear in [step << 10, step << 10 | 0x3ff].map(f32::from_bits) {
            assert!(code(linear) >= last, "it falls at {linear}");
            last = code(linear);
            assert!((f64::from(last) - exact_srgb(f64::from(linear).min(1.0))).abs() <= 0.6, "at {linear}");
        }
    }
}

#[test]
fn all_codes_round_trip() {
    for original in 0..=255 {
        assert_eq!(code(srgb8_to_linear(original)), original);
    }
}

#[test]
fn values_out_of_range_are_clamped_and_nan_is_black() {
    assert_eq!([f32::NAN, -1.0, f32::NEG_INFINITY, 2.0, f32::INFINITY].map(code), [0, 0, 0, 255, 255]);
    assert_eq!(linear_to_srgb(f32::NAN), 0.0);
}

#[test]
fn ramp() {
    insta::assert_snapshot!(format!("{:?}", [0.001, 0.01, 0.18, 0.5, 0.9].map(code)), @"[3, 25, 118, 188, 243]");
}

#[test]
fn hex_colours_are_srgb() {
    assert_eq!(parse_srgb_hex("#ff8000").map(Rgba::to_srgb8), Some([255, 128, 0, 255]));
    assert_eq!(parse_srgb_hex("#0000FF80").map(Rgba::to_srgb8), Some([0, 0, 255, 128]));
    assert_eq!(["ff8000", "#ff80", "#+f8000", "#"].map(parse_srgb_hex), [None; 4]);
}

#[test]
fn straight_alpha_keeps_the_colour_of_an_edge_and_the_light_of_a_highlight() {
    assert_eq!(Rgba::splat(0.25).unpremultiplied(), Rgb::WHITE.with_alpha(0.25));
    assert_eq!(Rgb::splat(0.5).with_alpha(0.1).unpremultiplied(), Rgb::WHITE.with_alpha(0.5));
    assert_eq!(Rgba::TRANSPARENT.unpremultiplied(), Rgba::TRANSPARENT);
}
