//! The arithmetic that shaders are written in. Each formula is checked as `f32`, and must give the
//! same bits in lanes.

use proptest::prelude::*;
use rastrum_math::nalgebra::{Point3, Vector2, Vector3, Vector4};
use rastrum_math::{Floats, Packet, Real, Rgb, Rgba, Simd, SimdLevel, Vec2, Vec3, Vec4, dispatch};

/// Declares a function of two numbers. It returns the results as `f32`, once every instruction set
/// has agreed with them.
macro_rules! formulas {
    ($name:ident, $count:literal, |$x:ident, $y:ident| $body:expr) => {
        fn $name(x: f32, y: f32) -> [f32; $count] {
            #[inline(always)]
            fn formula<R: Real>($x: R, $y: R) -> [R; $count] {
                $body
            }
            #[inline(always)]
            fn on_lanes<S: Simd>(_: S, x: f32, y: f32) -> [Packet; $count] {
                formula::<Floats<S>>(x.into(), y.into()).map(Floats::store)
            }

            let results = formula(x, y);
            for level in SimdLevel::available() {
                let packets = dispatch!(level, simd => on_lanes(simd, x, y));
                assert_eq!(packets.map(|packet| bits(packet[11])), results.map(bits), "{x}, {y} on {}", level.name());
            }
            results
        }
    };
}

fn bits(value: f32) -> Option<u32> {
    (!value.is_nan()).then(|| value.to_bits())
}

formulas!(steps, 5, |x, y| [x.ceil(), x.fract(), x.modulo(y), x.sign(), x.step(y)]);
formulas!(growth, 2, |x, y| [x.exp(), y.abs().clamp(0.0, 1e30).ln()]);
formulas!(angles, 3, |x, y| [x.clamp(-1e6, 1e6).tan(), y.asin(), y.acos()]);

formulas!(assigned, 3, |x, y| {
    let mut number = x;
    number += y;
    number *= 3.0;
    number -= 0.5;
    number /= y;

    let mut vector = Vec2::new(x, y);
    vector += Vec2::new(y, x * 2.0);
    vector *= 3.0;
    vector -= y;
    vector /= Vec2::new(y, x);
    [number, vector.x, vector.y]
});

formulas!(mixed, 6, |x, y| {
    let vector = Vec2::new(x, y);
    let halves = 0.5 * vector + vector * 0.5;
    let from_the_left = 1.0 / (2.0 - vector);
    let sum: Vec2<R> = [vector, vector * x, -vector / 4.0].into_iter().sum();
    [halves.x, halves.y, from_the_left.x, from_the_left.y, sum.x, sum.y]
});

formulas!(lengths, 6, |x, y| {
    let vector = Vec3::new(x, y, 2.0.into());
    let unit = vector.normalize();
    let distance = vector.distance(Vec3::splat(y));
    [vector.xy().length(), vector.length(), vector.extend(x).length(), distance, unit.x, unit.z]
});

formulas!(by_component, 8, |x, y| {
    let vector = Vec2::new(y, x);
    let other = Vec2::splat(y);
    let results = [
        vector.abs(),
        vector.floor(),
        vector.fract(),
        vector.saturate(),
        vector.min(other),
        vector.max(other),
        vector.abs().sqrt(),
        vector.exp(),
    ];
    results.map(|result| result.y)
});

formulas!(srgb, 3, |x, y| {
    let color = Rgb::new(x, y, y).saturate();
    [color.to_srgb().r, color.to_linear().g, color.luminance()]
});

#[track_caller]
fn assert_close<const N: usize>(ours: [f32; N], exact: [f64; N], tolerance: f64) {
    for (ours, exact) in ours.into_iter().zip(exact) {
        assert!((f64::from(ours) - exact).abs() <= tolerance * exact.abs().max(1.0), "{ours} is not {exact}");
    }
}

fn any_number() -> impl Strategy<Value = f32> {
    let special = vec![0.0, -0.0, 1.0, -1.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
    prop_oneof![-4_f32..4.0, proptest::num::f32::ANY, proptest::sample::select(special)]
}

proptest! {
    #![proptest_config(crate::seeded())]

    /// Each call compares the bits itself.
    #[test]
    fn any_number_gives_the_same_bits_in_lanes(x in any_number(), y in any_number()) {
        steps(x, y);
        growth(x, y);
        angles(x, y);
        assigned(x, y);
        mixed(x, y);
        lengths(x, y);
        by_component(x, y);
        srgb(x, y);
    }

    #[test]
    fn steps_are_those_of_glsl(x in -50_f32..50.0, y in 0.1_f32..9.0) {
        let [wide_x, wide_y] = [x, y].map(f64::from);
        let fraction = wide_x - libm::floor(wide_x);
        let exact = [libm::ceil(wide_x), fraction, wide_x.rem_euclid(wide_y), libm::copysign(1.0, wide_x), f64::from(x >= y)];
        assert_close(steps(x, y), exact, 4e-6);
    }

    #[test]
    fn exp_and_ln_are_close_to_libm(x in -20_f32..20.0, magnitude in -20_f32..20.0) {
        let y = libm::exp10f(magnitude);
        let [exp, ln] = growth(x, y);
        prop_assert!((f64::from(exp) / libm::exp(x.into()) - 1.0).abs() < 6e-6);
        prop_assert!((f64::from(ln) - libm::log(y.into())).abs() < 1.5e-5);
    }

    #[test]
    fn tan_asin_and_acos_are_close_to_libm(x in -1.4_f32..1.4, half_turns in -2..=2, y in -1_f32..=1.0) {
        let x = x + half_turns as f32 * std::f32::consts::PI;
        let [tan, asin, acos] = angles(x, y);
        assert_close([tan], [libm::tan(x.into())], 2e-5);
        assert_close([asin, acos], [libm::asin(y.into()), libm::acos(y.into())], 4e-6);
    }

    #[test]
    fn operators_take_numbers_on_either_side(x in -9_f32..9.0, y in -9_f32..9.0) {
        let expected = [((x + y) * 3.0 - 0.5) / y, ((x + y) * 3.0 - y) / y, ((y + x * 2.0) * 3.0 - y) / x];
        prop_assert_eq!(assigned(x, y), expected);
        let expected = [x, y, 1.0 / (2.0 - x), 1.0 / (2.0 - y), x + x * x - x / 4.0, y + y * x - y / 4.0];
        prop_assert_eq!(mixed(x, y), expected);
    }

    #[test]
    fn lengths_are_euclidean(x in -9_f32..9.0, y in -9_f32..9.0) {
        let [wide_x, wide_y] = [x, y].map(f64::from);
        let flat = libm::hypot(wide_x, wide_y);
        let length = libm::hypot(flat, 2.0);
        let distance = libm::hypot(wide_x - wide_y, 2.0 - wide_y);
        assert_close(lengths(x, y), [flat, length, libm::hypot(length, wide_x), distance, wide_x / length, 2.0 / length], 3e-7);
    }

    #[test]
    fn functions_of_vectors_work_on_each_component(x in -9_f32..9.0, y in -9_f32..9.0) {
        let [wide_x, wide_y] = [x, y].map(f64::from);
        let exact = [
            wide_x.abs(), libm::floor(wide_x), wide_x - libm::floor(wide_x), wide_x.clamp(0.0, 1.0),
            wide_x.min(wide_y), wide_x.max(wide_y), libm::sqrt(wide_x.abs()), libm::exp(wide_x),
        ];
        assert_close(by_component(x, y), exact, 6e-6);
    }
}

#[test]
fn the_edges_of_each_function() {
    assert_eq!(steps(0.0, 1.0), [0.0; 5]);
    assert_eq!(steps(2.0, 2.0), [2.0, 0.0, 0.0, 1.0, 1.0]);
    assert_eq!(steps(-0.25, -2.0), [0.0, 0.75, -0.25, -1.0, 1.0]);
    assert_eq!(growth(0.0, 1.0), [1.0, 0.0]);

    // A cosine that rounding has pushed past 1 still has an angle.
    use std::f64::consts::{FRAC_PI_2, PI};
    assert_close(angles(0.0, 1.000001), [0.0, FRAC_PI_2, 0.0], 1e-7);
    assert_close(angles(0.0, -1.000001), [0.0, -FRAC_PI_2, PI], 1e-7);

    assert_eq!(Vec3::splat(0.0).normalize(), Vec3::splat(0.0));
    assert_eq!(std::iter::empty::<Rgb>().sum::<Rgb>(), Rgb::BLACK);
}

#[test]
fn srgb_follows_its_standard_both_ways() {
    for value in (0..=2000).map(|step| step as f32 / 2000.0) {
        let wide = f64::from(value);
        let encoded =
            if wide <= 0.0031308 { 12.92 * wide } else { 1.055 * libm::pow(wide, 1.0 / 2.4) - 0.055 };
        let decoded = if wide <= 0.04045 { wide / 12.92 } else { libm::pow((wide + 0.055) / 1.055, 2.4) };

        let [to_srgb, to_linear, grey] = srgb(value, value);
        assert_close([to_srgb], [encoded], 0.1 / 255.0);
        assert_close([to_linear, grey], [decoded, wide], 1e-5);
    }
}

#[test]
fn conversions_keep_the_numbers_in_order() {
    let vector = Vec2::new(1.0, 2.0).extend(3.0).extend(4.0);
    assert_eq!(vector.to_array(), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(Rgba::from(vector), Rgb::from(vector.xyz()).with_alpha(4.0));
    assert_eq!(Vec4::from(Rgba::new(1.0, 2.0, 3.0, 4.0)), vector);
    assert_eq!(Vec3::from(Rgb::new(1.0, 2.0, 3.0)), vector.xyz());
    assert_eq!(Vec4::from_packet(&vector.to_packet()), vector);

    assert_eq!(Vector2::from(vector.xy()), Vector2::new(1.0, 2.0));
    assert_eq!(Vector3::from(vector.xyz()), Vector3::new(1.0, 2.0, 3.0));
    assert_eq!(Vec3::from(Point3::new(1.0, 2.0, 3.0)), vector.xyz());
    assert_eq!(Vec4::from(Vector4::new(1.0, 2.0, 3.0, 4.0)), vector);
}

#[test]
fn lanes_multiply_a_vector_from_the_left() {
    #[inline(always)]
    fn ramp<S: Simd>(_: S, factors: &Packet) -> Rgb<Packet> {
        (factors.load::<S>() * Rgb::new(1.0, 2.0, 4.0).broadcast::<Floats<S>>()).store()
    }
    for level in SimdLevel::available() {
        let colors = dispatch!(level, simd => ramp(simd, &Packet::from_fn(|lane| lane as f32)));
        assert_eq!(colors, Rgb::from_fn(|lane| Rgb::new(1.0, 2.0, 4.0) * lane as f32));
    }
}

#[test]
fn the_series_for_lengths_near_one_is_as_exact_as_the_square_root() {
    for step in -400..400 {
        let vector = Vec3::new(0.6, 0.0, -0.8) * (1.0 + step as f32 * 1e-4);
        assert!(vector.renormalize().distance(vector.normalize()) < 2.5e-7, "{step}");
    }
}
