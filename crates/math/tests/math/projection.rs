use proptest::prelude::*;
use rastrum_math::Projection;
use rastrum_math::nalgebra::Point3;

#[test]
fn a_right_angle_puts_the_diagonal_on_the_edge() {
    let projection = Projection::perspective(90_f64.to_radians(), 2.0, 0.5, 8.0).unwrap();
    let corner = projection.matrix().transform_point(&Point3::new(8.0, 4.0, -4.0));
    assert!((corner - Point3::new(1.0, 1.0, 0.25)).norm() < 1e-12);
    assert_eq!(projection.distance(corner.z as f32), 4.0);
    insta::assert_snapshot!(format!("{:?}", projection.depth_range()), @"DepthRange { near: 2.0, far: 0.125 }");
}

#[test]
fn an_orthographic_view_ignores_distance() {
    let projection = Projection::orthographic(4.0, 1.5, 0.0, f64::INFINITY).unwrap();
    assert_eq!(
        projection.matrix().transform_point(&Point3::new(3.0, -2.0, -7.0)),
        Point3::new(1.0, -1.0, -7.0)
    );
    assert_eq!(projection.distance(-7.0), 7.0);
}

#[test]
fn nonsense_is_named() {
    let errors = [
        Projection::perspective(std::f64::consts::PI, 1.0, 1.0, 2.0),
        Projection::perspective(1.0, 1.0, 0.0, 2.0),
        Projection::perspective(1.0, 1.0, 3.0, 2.0),
        Projection::orthographic(f64::NAN, 1.0, 1.0, 2.0),
        Projection::pinhole([100.0, -1.0], [0.0; 2], [8, 8], 1.0, 2.0),
    ];
    insta::assert_snapshot!(errors.map(|error| error.unwrap_err().to_string()).join("\n"), @r"
    the field of view must be between 0 and 180 degrees, not 180
    the distance of the near plane must be a positive number, not 0
    the near plane (3) must be nearer than the far plane (2)
    the height of the view must be a positive number, not NaN
    the focal length must be a positive number, not -1
    ");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_pinhole_follows_opencv(x in -1.0_f64..1.0, y in -1.0_f64..1.0, z in 1.0_f64..9.0, cx in 0.0_f64..640.0, cy in 0.0_f64..480.0) {
        let projection = Projection::pinhole([500.0, 400.0], [cx, cy], [640, 480], 0.1, 10.0).unwrap();
        // OpenCV looks along +z, with y down.
        let clip: Point3<f64> = projection.matrix().transform_point(&Point3::new(x, -y, -z));
        prop_assert!(((clip.x + 1.0) * 320.0 - 0.5 - (500.0 * x / z + cx)).abs() < 1e-9);
        prop_assert!(((1.0 - clip.y) * 240.0 - 0.5 - (400.0 * y / z + cy)).abs() < 1e-9);
    }
}
