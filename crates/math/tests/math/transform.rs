use proptest::array::{uniform3, uniform9};
use proptest::prelude::*;
use rastrum_math::nalgebra::{Affine3, Matrix3, Point3, Vector3};
use rastrum_math::{Aabb, Axis, look_at, normal_matrix};

#[test]
fn there_is_a_pose_straight_above_but_none_without_a_direction() {
    for up in [Axis::X, Axis::Y, Axis::Z, Axis::NegativeX, Axis::NegativeY, Axis::NegativeZ] {
        let pose = look_at(&Point3::from(*up.direction()), &Point3::origin(), up).unwrap();
        assert!((pose * Vector3::z() - *up.direction()).norm() < 1e-12);
        assert_eq!(up.from_y_up() * Vector3::y(), *up.direction());
        assert_eq!(up.from_y_up().determinant(), 1.0);
    }
    assert_eq!(look_at(&Point3::origin(), &Point3::origin(), Axis::Y), None);
    assert_eq!(look_at(&Point3::new(f64::NAN, 0.0, 0.0), &Point3::origin(), Axis::Y), None);
}

#[test]
fn bounds_leave_out_what_is_not_finite() {
    let bounds: Aabb =
        [[1.0, 2.0, 3.0], [f64::NAN, 9.0, 9.0], [-1.0, 0.0, 5.0]].into_iter().map(Point3::from).collect();
    assert_eq!(bounds, Aabb { min: Point3::new(-1.0, 0.0, 3.0), max: Point3::new(1.0, 2.0, 5.0) });
    assert!(Aabb::EMPTY.transformed(&Affine3::identity()).is_empty());
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn the_camera_is_upright_and_faces_its_target(eye in uniform3(-9.0..9.0), target in uniform3(-9.0..9.0)) {
        let eye = Point3::from(eye);
        let target = Point3::from(target);
        let pose = look_at(&eye, &target, Axis::Z).unwrap();
        prop_assert!((pose.inverse() * target - Point3::new(0.0, 0.0, -(target - eye).norm())).norm() < 1e-9);
        prop_assert!((pose * Vector3::x()).z.abs() < 1e-9 && (pose * Vector3::y()).z > 0.0);
    }

    #[test]
    fn normals_stay_perpendicular_and_outside(linear in uniform9(-2.0..2.0), a in uniform3(-1.0..1.0), b in uniform3(-1.0..1.0)) {
        let linear = Matrix3::<f64>::from_row_slice(&linear);
        let tangent = Vector3::from(a);
        let normal = tangent.cross(&Vector3::from(b));
        prop_assert!((normal_matrix(&linear) * normal).dot(&(linear * tangent)).abs() < 1e-9);
        prop_assert!((normal_matrix(&linear) * normal).dot(&(linear * normal)) > 0.0);
    }

    #[test]
    fn transformed_bounds_are_those_of_the_corners(linear in uniform9(-2.0..2.0), a in uniform3(-9.0..9.0), b in uniform3(-9.0..9.0)) {
        let transform = Affine3::from_matrix_unchecked(Matrix3::from_row_slice(&linear).to_homogeneous());
        let bounds: Aabb = [a, b].into_iter().map(Point3::from).collect();
        let ours = bounds.transformed(&transform);
        let exact = Aabb::from_iter(bounds.corners().map(|corner| transform * corner));
        prop_assert!((ours.min - exact.min).norm() + (ours.max - exact.max).norm() < 1e-9);
    }
}
