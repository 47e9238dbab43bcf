use proptest::prelude::*;
use rastrum_math::{Packet, Rgb, Rgba, SimdLevel, Vec3};
use rastrum_texture::{Lookups, Noise, Pattern, Solid, SolidFootprint};

const PATTERNS: [Pattern; 5] =
    [Pattern::Perlin, Pattern::Fractal, Pattern::Turbulence, Pattern::Marble, Pattern::Wood];

fn point() -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-20.0_f32..20.0).prop_map(Vec3::from)
}

fn scattered() -> impl Iterator<Item = Vec3> {
    (0..20_000).map(|k| Vec3::new(0.8191725, 0.6710436, 0.5497005) * (k as f32 - 10_000.0))
}

fn mean(values: impl Iterator<Item = f32>) -> f32 {
    values.sum::<f32>() / scattered().count() as f32
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn perlin_noise_is_zero_on_the_lattice_and_smooth_across_it(seed: u32, at in point(), axis in 0_usize..3) {
        let noise = Noise { seed };
        prop_assert_eq!(noise.perlin(Vec3::from(at.to_array().map(f32::floor))), 0.0);
        let [before, on, after] = [-1.0 / 128.0, 0.0, 1.0 / 128.0].map(|step| {
            let mut at = at.to_array();
            at[axis] = at[axis].floor() + step;
            noise.perlin(Vec3::from(at))
        });
        prop_assert!((after - before).abs() < 0.03 && (after - 2.0 * on + before).abs() < 1e-4);
    }

    #[test]
    fn sums_weigh_each_octave_by_half(seed in 0_u32..1000, at in point(), octaves in 1_u32..7) {
        let noise = Noise { seed };
        let sum = |value: fn(f64) -> f64| {
            let octave = |k: u32| value(Noise { seed: seed + k }.perlin(at * (1 << k) as f32).into()) / f64::from(1 << k);
            (0..octaves).map(octave).sum::<f64>() / (2.0 - 2.0 / f64::from(1 << octaves))
        };
        prop_assert!((f64::from(noise.fractal(at, octaves)) - sum(|value| value)).abs() < 1e-6);
        prop_assert!((f64::from(noise.turbulence(at, octaves)) - sum(f64::abs)).abs() < 1e-6);
    }

    #[test]
    fn solids_stay_between_their_colors_with_the_same_bits_everywhere(
        seed: u32, at in prop_oneof![point(), prop::array::uniform3(prop::num::f32::ANY).prop_map(Vec3::from)],
    ) {
        for pattern in PATTERNS {
            let solid = Solid::new(pattern, 0.7, seed).unwrap().with_colors(Rgb::splat(0.25), Rgb::splat(0.75));
            prop_assert!((0.25..=0.75).contains(&solid.color(at).g));
            for simd in SimdLevel::available() {
                let mut colors = [Rgba::<Packet>::default()];
                Lookups::new(simd).sample_solid(&solid, &[Vec3::from_fn(|_| at)], &mut colors);
                prop_assert_eq!(colors[0].lane(5), solid.color(at).with_alpha(1.0));
            }
        }
    }

    #[test]
    fn a_footprint_gives_the_same_bits_whatever_its_neighbors_and_the_instruction_set(
        at in point(), per_x in point(), per_y in point(),
    ) {
        // From far smaller than the features to far larger, and one of no use.
        let scale = |lane: usize| if lane == 15 { f32::NAN } else { 1.0 / (1 << lane) as f32 };
        let one = |lane| SolidFootprint { point: at, per_x: per_x * scale(lane), per_y: per_y * scale(lane) };
        let all = SolidFootprint {
            point: Vec3::from_fn(|_| at),
            per_x: Vec3::from_fn(|lane| one(lane).per_x),
            per_y: Vec3::from_fn(|lane| one(lane).per_y),
        };
        for pattern in PATTERNS {
            let solid = Solid::new(pattern, 0.7, 1).unwrap();
            for simd in SimdLevel::available() {
                let mut colors = [Rgba::<Packet>::default()];
                Lookups::new(simd).filter_solid(&solid, &[all], &mut colors);
                prop_assert!((0..16).all(|lane| colors[0].lane(lane).rgb() == solid.filtered_color(one(lane))));
            }
        }
    }

    #[test]
    fn the_feature_size_scales_a_solid(at in point()) {
        for pattern in PATTERNS {
            let [small, large] = [0.5, 4.0].map(|size| Solid::new(pattern, size, 3).unwrap());
            prop_assert_eq!(small.value(at), large.value(at * 8.0));
        }
    }
}

#[test]
fn noise_is_centered_and_seeds_are_unrelated() {
    let [first, second] = [0, 1].map(|seed| move |at: Vec3| Noise { seed }.perlin(at));
    let variance = mean(scattered().map(|at| first(at) * first(at)));
    assert!(mean(scattered().map(first)).abs() < 0.01 && variance > 0.03);
    assert!(mean(scattered().map(|at| first(at) * second(at))).abs() < variance / 20.0);
    for step in [[3.0, 0.0, 0.0], [0.0, 3.0, 0.0], [0.0, 0.0, 3.0]] {
        assert!(mean(scattered().map(|at| first(at) * first(at + Vec3::from(step)))).abs() < variance / 20.0);
    }
}

#[test]
fn a_vast_footprint_sees_the_mean_of_all_space() {
    let vast =
        |point| SolidFootprint { point, per_x: Vec3::new(9.0, 0.0, 0.0), per_y: Vec3::new(0.0, 9.0, 0.0) };
    for pattern in PATTERNS {
        let solid = Solid::new(pattern, 1.0, 4).unwrap();
        let expected = mean(scattered().map(|at| solid.value(at)));
        for at in scattered().step_by(1000) {
            let value = solid.filtered_value(vast(at));
            assert!((value - expected).abs() < 0.006, "{pattern:?}: {value}, not {expected}");
        }
    }
}

/// What a pattern makes of its noise.
fn recipe(pattern: Pattern, noise: Noise, p: Vec3) -> f32 {
    let smoothstep = |low: f32, high: f32, x: f32| {
        let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    };
    let value = match pattern {
        Pattern::Perlin => (noise.perlin(p) + 1.0) / 2.0,
        Pattern::Fractal => noise.fractal(p, 5) + 0.5,
        Pattern::Turbulence => 2.5 * noise.turbulence(p, 5),
        Pattern::Marble => {
            libm::sinf(2.0 * p.x + 1.5 * p.y + p.z + 6.0 * noise.turbulence(p, 5)).abs().sqrt()
        }
        Pattern::Wood => {
            let radius = libm::hypotf(p.x, p.y) + 0.6 * noise.fractal(Vec3::new(p.x, p.y, p.z / 4.0), 3);
            let age = (5.0 * radius).rem_euclid(1.0);
            smoothstep(0.0, 0.15, age) - smoothstep(0.35, 1.0, age)
        }
    };
    value.clamp(0.0, 1.0)
}

#[test]
fn a_slice_through_each_pattern() {
    let mut slices = String::new();
    for pattern in PATTERNS {
        let solid = Solid::new(pattern, 1.0, 1).unwrap();
        slices += &format!("{pattern:?}\n");
        for y in 0..8 {
            let point = |x: i32| Vec3::new(x as f32 / 24.0, y as f32 / 12.0, 0.4);
            let value = |x| solid.value(point(x));
            assert!(
                (0..64).all(|x| (value(x) - recipe(pattern, Noise { seed: 1 }, point(x))).abs() < 1e-3),
                "{pattern:?}"
            );

            let row = (0..64).map(|x| char::from(b" .:-=+*#%@"[(value(x) * 9.99) as usize]));
            slices += &format!("|{}|\n", row.collect::<String>());
        }
    }
    insta::assert_snapshot!(slices);
}

#[test]
fn a_feature_size_must_be_positive() {
    for size in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let error = Solid::new(Pattern::Wood, size, 0).unwrap_err().to_string();
        assert_eq!(error, format!("a solid texture's feature size must be a positive number, not {size}"));
    }
}
