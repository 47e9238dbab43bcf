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

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn stars_are_covered_once(radii in prop::collection::vec(0.1..1.0, 3..40), turn in [-3.0..3.0, -3.0..3.0, -3.0..3.0]) {
        let (rotation, step) = (Rotation3::new(Vector3::from(turn)), std::f64::consts::TAU / radii.len() as f64);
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
    fn any_outline_gives_two_triangles_fewer_than_its_corners(
        corners in prop::collection::vec(prop::array::uniform3(prop_oneof![
            60 => (0..4).prop_map(f64::from), 1 => prop::num::f64::ANY
        ]), 0..12)
    ) {
        let corners: Vec<_> = corners.into_iter().map(Point3::from).collect();
        prop_assert_eq!(areas(&corners, Vector3::z()).len(), corners.len().saturating_sub(2));
    }
}
