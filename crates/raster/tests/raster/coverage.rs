use proptest::array::{uniform2, uniform3};
use proptest::prelude::*;
use rastrum_math::SimdLevel;
use rastrum_math::nalgebra::Vector4;
use rastrum_raster::{Cull, MAX_SIDE, Rasterizer, Samples, Winding};

use crate::oracle::{Point, clip_space, covers, drawn, flat, ids, picture, pixels, text};

fn square(side: u32) -> Rasterizer {
    Rasterizer::new(side, side).unwrap()
}

/// Corners at every scale around a point, often on samples or on the lines between them.
fn triangle_near(center: i64, largest_scale: u32) -> impl Strategy<Value = [Point; 3]> {
    let corner = move |scale: u32| {
        let grain = proptest::sample::select(vec![1, 32, 128]);
        (uniform2(-(1_i64 << scale)..1 << scale), grain)
            .prop_map(move |(offset, grain)| offset.map(|at| center + at / grain * grain))
    };
    uniform3((7..=largest_scale).prop_flat_map(corner))
}

fn agrees_with_oracle(
    mut rasterizer: Rasterizer,
    triangle: [Point; 3],
    window: std::ops::Range<u32>,
) -> Result<(), TestCaseError> {
    for (simd, samples) in SimdLevel::available()
        .flat_map(|simd| [Samples::One, Samples::FourAndCenter].map(|samples| (simd, samples)))
    {
        rasterizer.simd = simd;
        rasterizer.samples = samples;
        let buffer = drawn(rasterizer, &[clip_space(&rasterizer, triangle, 0.5)]);
        for (x, y) in pixels(window.clone(), window.clone()) {
            for (sample, [right, down]) in samples.positions().iter().enumerate() {
                let place = [i64::from(x) * 256 + i64::from(*right), i64::from(y) * 256 + i64::from(*down)];
                prop_assert_eq!(
                    buffer.sample(x, y, sample).is_some(),
                    covers(triangle, place),
                    "at {:?}",
                    place
                );
            }
        }
    }
    Ok(())
}

#[test]
fn two_triangles_share_their_diagonal_and_own_the_top_and_left() {
    let [near, far] = [128 + 256, 128 + 6 * 256];
    let halves = [[[near, near], [far, near], [far, far]], [[near, near], [far, far], [near, far]]];
    let buffer = drawn(square(8), &halves.map(|half| clip_space(&square(8), half, 0.5)));
    insta::assert_snapshot!(text(8, 8, |x, y| buffer.sample(x, y, 0).map(|seen| seen.id)), @r"
    ........
    .00000..
    .10000..
    .11000..
    .11100..
    .11110..
    ........
    ........
    ");
}

#[test]
fn multisampling_counts_the_standard_positions() {
    let in_eighths = Samples::Four.positions().iter().map(|position| position.map(|at| at / 32));
    assert_eq!(in_eighths.collect::<Vec<_>>(), [[3, 1], [7, 3], [1, 5], [5, 7]]);
    let mut rasterizer = Rasterizer::new(8, 2).unwrap();
    rasterizer.samples = Samples::Four;
    let buffer = drawn(rasterizer, &[clip_space(&rasterizer, [[0, 512], [2048, 512], [2048, 0]], 0.5)]);
    let count = |x, y| Some((0..4).filter_map(|sample| buffer.sample(x, y, sample)).count() as u32);
    insta::assert_snapshot!(text(8, 2, count), @r"
    00001133
    11334444
    ");
}

#[test]
fn culling_goes_by_the_winding() {
    let counter_clockwise = flat([[-1.0, -1.0, 0.5], [0.0, -1.0, 0.5], [-0.5, 1.0, 0.5]]);
    let clockwise = flat([[1.0, -1.0, 0.5], [0.0, -1.0, 0.5], [0.5, 1.0, 0.5]]);
    let triangles = [counter_clockwise, clockwise];

    let mut report = String::new();
    for (front, cull, kept) in [
        (Winding::CounterClockwise, Cull::None, [true, true]),
        (Winding::CounterClockwise, Cull::Back, [true, false]),
        (Winding::CounterClockwise, Cull::Front, [false, true]),
        (Winding::Clockwise, Cull::Back, [false, true]),
    ] {
        let mut rasterizer = Rasterizer::new(16, 4).unwrap();
        rasterizer.front = front;
        rasterizer.cull = cull;
        assert_eq!([0, 1].map(|id| ids(rasterizer, &triangles).contains(&Some(id))), kept);
        report += &format!("front: {front:?}, cull: {cull:?}\n{}\n", picture(rasterizer, &triangles));
    }
    insta::assert_snapshot!(report);
}

#[test]
fn sizes_out_of_range_are_refused() {
    assert_eq!(
        Rasterizer::new(0, 5).unwrap_err().to_string(),
        "the rasteriser takes sides of 1 to 32768 pixels, not 0x5"
    );
    assert!(Rasterizer::new(5, MAX_SIDE + 1).is_err());
}

proptest! {
    #![proptest_config(crate::seeded(96))]

    #[test]
    fn coverage_follows_the_top_left_rule(triangle in triangle_near(64 * 256, 22)) {
        agrees_with_oracle(square(128), triangle, 0..128)?;
    }

    #[test]
    fn also_in_the_far_corner_of_the_largest_picture(near in triangle_near(32750 * 256, 12), stretch in 0..2_usize) {
        // A sliver from the opposite corner has the longest edges that there are.
        let triangle = [[near[0], [7, 300]][stretch], near[1], near[2]];
        agrees_with_oracle(square(MAX_SIDE), triangle, MAX_SIDE - 40..MAX_SIDE)?;
    }

    #[test]
    fn positions_snap_to_the_nearest_256th(triangle in triangle_near(8 * 256, 11), nudges in uniform3(uniform2(-0.49_f32..0.49))) {
        let snapped = clip_space(&square(16), triangle, 0.5);
        let nudged = [0, 1, 2].map(|corner| snapped[corner] + Vector4::new(nudges[corner][0], nudges[corner][1], 0.0, 0.0) / 2048.0);
        prop_assert_eq!(ids(square(16), &[nudged]), ids(square(16), &[snapped]));
    }

    #[test]
    fn a_fan_covers_each_sample_once(hub in uniform2(0_i64..128), rim in proptest::array::uniform4(0_i64..128)) {
        let [a, b, c, d] = rim;
        let ring = [[-2, -2], [a, -2], [130, -2], [130, b], [130, 130], [c, 130], [-2, 130], [-2, d], [-2, -2]];
        let mut hits = vec![0; 64 * 64];
        for pair in ring.windows(2) {
            let blade = [hub, pair[0], pair[1]].map(|point| point.map(|at| at * 128));
            for (hits, id) in hits.iter_mut().zip(ids(square(64), &[clip_space(&square(64), blade, 0.5)])) {
                *hits += u32::from(id.is_some());
            }
        }
        prop_assert!(hits.iter().all(|&hits| hits == 1));
    }

    #[test]
    fn culling_partitions_the_picture(triangle in triangle_near(16 * 256, 13)) {
        let with = |cull| {
            let mut rasterizer = square(32);
            rasterizer.cull = cull;
            ids(rasterizer, &[clip_space(&rasterizer, triangle, 0.5)])
        };
        let [a, b, c] = triangle;
        let is_front = (b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0]);
        let (keeps, drops) = if is_front { (Cull::Back, Cull::Front) } else { (Cull::Front, Cull::Back) };
        prop_assert_eq!(with(keeps), with(Cull::None));
        prop_assert!(with(drops).iter().all(Option::is_none));
    }

    #[test]
    fn broken_triangles_disturb_no_others(
        triangle in triangle_near(16 * 256, 13),
        bad in proptest::sample::select(vec![f32::NAN, f32::INFINITY, f32::NEG_INFINITY]),
        (corner, axis) in (0..3_usize, 0..4_usize),
    ) {
        let good = clip_space(&square(32), triangle, 0.5);
        let mut broken = clip_space(&square(32), [[0, 0], [9000, 0], [0, 9000]], 0.9);
        let thin = [broken[0], broken[1], broken[1]];
        broken[corner][axis] = bad;
        prop_assert_eq!(ids(square(32), &[good, broken, thin]), ids(square(32), &[good]));
    }

    #[test]
    fn huge_triangles_disturb_none_in_front(
        triangle in triangle_near(16 * 256, 13),
        far in proptest::sample::select(vec![1e9, -1e20, f32::MAX, f32::MIN]),
        (corner, axis) in (0..3_usize, 0..2_usize),
    ) {
        let good = clip_space(&square(32), triangle, 0.5);
        let mut huge = clip_space(&square(32), [[0, 0], [9000, 0], [0, 9000]], 0.1);
        huge[corner][axis] = far;
        let in_front = ids(square(32), &[good, huge]).into_iter().map(|id| id.filter(|&id| id == 0));
        prop_assert_eq!(in_front.collect::<Vec<_>>(), ids(square(32), &[good]));
    }
}

proptest! {
    #![proptest_config(crate::seeded(32))]

    #[test]
    fn many_triangles_of_about_a_pixel_cover_what_each_would_alone(
        places in proptest::collection::vec((uniform2(-32_i64..8 * 32), uniform3(uniform2(0_i64..36))), 200),
    ) {
        // On eighths of a pixel, corners and edges often fall on samples.
        let triangles: Vec<[Point; 3]> = places
            .iter()
            .map(|([left, top], corners)| corners.map(|[x, y]| [(left + x) / 4 * 32, (top + y) / 4 * 32]))
            .collect();
        for (simd, samples) in SimdLevel::available()
            .flat_map(|simd| [Samples::One, Samples::Four, Samples::FourAndCenter].map(|samples| (simd, samples)))
        {
            let mut rasterizer = square(8);
            rasterizer.simd = simd;
            rasterizer.samples = samples;
            // Each lies in front of the earlier ones.
            let placed = (1..).zip(&triangles).map(|(rank, &corners)| clip_space(&rasterizer, corners, rank as f32 / 256.0));
            let buffer = drawn(rasterizer, &placed.collect::<Vec<_>>());

            for (x, y) in pixels(0..8, 0..8) {
                for (sample, [right, down]) in samples.positions().iter().enumerate() {
                    let place = [i64::from(x) * 256 + i64::from(*right), i64::from(y) * 256 + i64::from(*down)];
                    let last = triangles.iter().rposition(|&triangle| covers(triangle, place));
                    prop_assert_eq!(buffer.sample(x, y, sample).map(|seen| seen.id as usize), last);
                }
            }
        }
    }
}
