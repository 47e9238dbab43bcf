use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rastrum_geometry::Triangulator;
use rastrum_math::nalgebra::{Point3, Rotation3, Vector3};

/// The area of each triangle, negative if it faces away from `normal`.
fn areas(corners: &[Point3<f64>], normal: Vector3<f64>) -> Vec<f64> {
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| corners[corner as usize]);
        (b - a).cross(&(c - a)).dot(&normal) / 2.0
    };
    Triangulator::default().triangulate(corners.iter().copied()).iter().map(area).collect()
}

#[test]
fn an_l_has_area_three_from_any_corner_and_either_way_round() {
    let mut corners =
        [(2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)].map(|(x, y)| Point3::new(x, y, 0).cast());
    for normal in [Vector3::z(), -Vector3::z()] {
        for _ in 0..6 {
            let areas = areas(&corners, normal);
            assert!(areas.len() == 4 && areas.iter().all(|&area| area >= 0.0));
            assert_eq!(areas.iter().sum::<f64>(), 3.0);
            corners.rotate_left(1);
        }
        corners.reverse();
    }
}

/// A square with a row of square holes, which bridges join to it and to each other.
fn with_holes(holes: i32) -> Vec<[i32; 2]> {
    let there = (0..holes)
        .flat_map(|hole| [[3 * hole + 1, 1], [3 * hole + 1, 2], [3 * hole + 2, 2], [3 * hole + 2, 1]]);
    let back = (0..holes).rev().flat_map(|hole| [[3 * hole + 2, 1], [3 * hole + 1, 1]]);
    [[0, 0]]
        .into_iter()
        .chain(there)
        .chain(back)
        .chain([[0, 0], [3 * holes, 0], [3 * holes, 3], [0, 3]])
        .collect()
}

/// The outline of a patch of squares that grows from one. Where a new square meets another than the one
/// that it grows from, the outline runs between them, as a slit.
fn patch(choices: &[usize]) -> (Vec<[i32; 2]>, usize) {
    let mut outline = vec![[0, 0], [1, 0], [1, 1], [0, 1]];
    let mut centers = vec![[1, 1]];
    for choice in choices {
        let edge = choice % outline.len();
        let [from, to] = [outline[edge], outline[(edge + 1) % outline.len()]];
        let outwards = |[x, y]: [i32; 2]| [x + to[1] - from[1], y + from[0] - to[0]];
        let doubled_center = outwards([from[0] + to[0], from[1] + to[1]]);
        if !centers.contains(&doubled_center) {
            centers.push(doubled_center);
            outline.splice(edge + 1..edge + 1, [outwards(from), outwards(to)]);
        }
    }
    (outline, centers.len())
}

fn in_space(outline: &[[i32; 2]]) -> Vec<Point3<f64>> {
    outline.iter().map(|&[x, y]| Point3::new(x, y, 0).cast()).collect()
}

fn covered(corners: &[Point3<f64>], normal: Vector3<f64>) -> f64 {
    areas(corners, normal).iter().map(|area| area.abs()).sum()
}

fn steps(corners: &[Point3<f64>]) -> usize {
    let mut total = 0;
    let spend = |steps| {
        total += steps;
        Ok::<(), ()>(())
    };
    assert_eq!(
        Triangulator::default().try_triangulate(corners.iter().copied(), spend).unwrap().len(),
        corners.len() - 2
    );
    total
}

#[test]
fn holes_on_bridges_stay_open() {
    for holes in [1, 2, 7] {
        let mut corners = in_space(&with_holes(holes));
        for _ in 0..corners.len() {
            assert_eq!(covered(&corners, Vector3::z()), f64::from(8 * holes));
            corners.rotate_left(1);
        }
    }
}

#[test]
fn long_outlines_take_few_steps_for_each_corner() {
    let polar =
        |radius: f64, angle: f64| Point3::new(radius * libm::cos(angle), radius * libm::sin(angle), 0.0);
    let angles = || (0..8000).map(|step| f64::from(step) / 100.0);
    let outer = angles().map(|angle| polar(angle + 4.0, angle));
    let spiral: Vec<_> = outer.chain(angles().rev().map(|angle| polar(angle + 1.0, angle))).collect();
    let tooth =
        |step: u32| polar(100.0 + f64::from(step / 2 % 2), f64::from(step) * std::f64::consts::TAU / 16e3);
    let gear: Vec<_> = (0..16000).map(tooth).collect();
    let scattered = |step: i64| [step * step % 1009, step * step * step % 997].map(|place| place as i32);
    let tangle = in_space(&(0..16000).map(scattered).collect::<Vec<_>>());
    for outline in [spiral, gear, tangle] {
        assert!(steps(&outline) < 1000 * outline.len(), "{}", steps(&outline));
    }
}

#[test]
fn the_work_can_be_stopped() {
    assert_eq!(
        Triangulator::default().try_triangulate(in_space(&with_holes(2)), |_| Err("stop")),
        Err("stop")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn stars_are_covered_once(radii in prop::collection::vec(0.1..1.0, 3..40), turn in [-3.0..3.0, -3.0..3.0, -3.0..3.0]) {
        let rotation = Rotation3::new(Vector3::from(turn));
        let step = std::f64::consts::TAU / radii.len() as f64;
        let corner = |(index, radius): (usize, &f64)| {
            let (sin, cos) = libm::sincos(index as f64 * step);
            rotation * Point3::new(radius * cos, radius * sin, 5.0)
        };
        let areas = areas(&radii.iter().enumerate().map(corner).collect::<Vec<_>>(), rotation * Vector3::z());
        let wedges = radii.iter().zip(radii.iter().cycle().skip(1)).map(|(a, b)| a * b * libm::sin(step) / 2.0);
        prop_assert!(areas.len() == radii.len() - 2 && areas.iter().all(|&area| area > -1e-12));
        prop_assert!((areas.iter().sum::<f64>() - wedges.sum::<f64>()).abs() < 1e-9);
    }

    #[test]
    fn patches_with_slits_and_corners_in_line_are_covered_once(
        choices in prop::collection::vec(0..1000_usize, 1..80), turn in [-3.0..3.0, -3.0..3.0, -3.0..3.0]
    ) {
        let (outline, squares) = patch(&choices);
        for rotation in [Rotation3::identity(), Rotation3::new(Vector3::from(turn))] {
            let corners: Vec<_> = in_space(&outline).iter().map(|corner| rotation * corner).collect();
            let area = covered(&corners, rotation * Vector3::z());
            prop_assert!((area - squares as f64).abs() < 1e-6, "{area} for {squares} squares, {rotation}");
        }
    }

    #[test]
    fn any_outline_gives_two_triangles_fewer_than_its_corners(
        corners in prop::collection::vec(prop::array::uniform3(prop_oneof![
            60 => (0..4).prop_map(f64::from), 1 => prop::num::f64::ANY
        ]), 0..12)
    ) {
        let corners: Vec<_> = corners.into_iter().map(Point3::from).collect();
        prop_assert_eq!(areas(&corners, Vector3::z()).len(), corners.len().saturating_sub(2));
    }
}
