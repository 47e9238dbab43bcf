use rastrum_geometry::{Cloud, FittedPlanes, shapes};
use rastrum_math::nalgebra::Point3;

use crate::text::plot;

fn cloud(points: &[Point3<f64>]) -> Cloud {
    Cloud::new(points.len(), points.iter().copied().collect(), |index| points[index])
}

#[test]
fn the_subject_keeps_its_mast_and_loses_the_background() {
    let ball = shapes::icosphere(1.0, 3).unwrap();
    let mut subject: Vec<Point3<f64>> = ball.positions().iter().map(|position| position.cast()).collect();
    subject.extend((0..30).map(|step| Point3::new(0.0, 1.0 + f64::from(step) / 10.0, 0.0)));
    let background = (0..40).map(|step| {
        let (sin, cos) = libm::sincos(f64::from(step) * std::f64::consts::TAU / 40.0);
        Point3::new(cos, sin, 0.0) * 6.0
    });
    let points: Vec<_> = subject.iter().copied().chain(background).collect();

    let found = cloud(&points);
    assert_eq!(found.sample.as_ref(), Some(&subject));
    assert_eq!(found.count, subject.len() as f64);
    assert_eq!(found.bounds, subject.iter().copied().collect());

    let mark = |point: &Point3<f64>| {
        let is_kept = found.sample.iter().flatten().any(|kept| kept == point);
        (point.xy().cast() / 6.0, if is_kept { '#' } else { 'o' })
    };
    insta::assert_snapshot!(plot([37, 19], points.iter().map(mark)));
}

#[test]
fn a_compact_cloud_is_all_subject_and_its_planes_are_tangent() {
    let ball = shapes::icosphere(1.0, 4).unwrap();
    let points: Vec<_> = ball.positions().iter().map(|position| position.cast()).collect();
    let found = cloud(&points);
    assert!(found.sample.is_none());
    let even_spacing = (4.0 * std::f64::consts::PI / points.len() as f64).sqrt();
    assert!((found.spacing() / even_spacing - 1.0).abs() < 0.05);

    let planes = FittedPlanes::new(ball.positions());
    for (point, &plane) in points.iter().zip(&planes.of_points) {
        assert!(planes.normals[plane].dot(&point.coords).abs() > 0.98, "at {point}");
    }
}
