//! Depth conventions, and clipping in each of them.

use proptest::array::uniform3;
use proptest::prelude::*;
use rastrum_math::Projection;
use rastrum_math::nalgebra::{Matrix3, Matrix4, Orthographic3, Perspective3, Point3, Vector3, Vector4};
use rastrum_raster::{DepthConvention, Rasterizer, Visibility, VisibilityBuffer};

use crate::oracle::{drawn, flat, ids, pixels, text};

const NEAR: f32 = 1.5;
const FAR: f32 = 6.0;
const SIDE: u32 = 16;

/// One camera that sees a right angle, as each convention writes it.
pub fn cameras() -> [(DepthConvention, Matrix4<f32>); 3] {
    let ours = Projection::perspective(std::f64::consts::FRAC_PI_2, 1.0, NEAR.into(), FAR.into()).unwrap();
    let opengl = Perspective3::new(1.0, std::f32::consts::FRAC_PI_2, NEAR, FAR).to_homogeneous();
    let to_unit = Matrix4::new_nonuniform_scaling(&Vector3::new(1.0, 1.0, 0.5))
        .append_translation(&(Vector3::z() / 2.0));
    [
        (DepthConvention::Nearness(ours.depth_range()), ours.matrix().cast()),
        (DepthConvention::OpenGl, opengl),
        (DepthConvention::Direct3d, to_unit * opengl),
    ]
}

pub fn project<const N: usize>(matrix: &Matrix4<f32>, points: [[f32; 3]; N]) -> [Vector4<f32>; N] {
    points.map(|point| matrix * Point3::from(point).to_homogeneous())
}

fn empty(convention: DepthConvention) -> VisibilityBuffer {
    VisibilityBuffer::with_convention(Rasterizer::new(SIDE, SIDE).unwrap(), convention)
}

/// The direction through a pixel's centre, one unit long along the view axis.
fn ray(x: u32, y: u32) -> Vector3<f32> {
    let [right, down] = [x, y].map(|pixel| (pixel as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0);
    Vector3::new(right, -down, -1.0)
}

/// One unit below the eye, and on all sides of it.
const FLOOR: [[f32; 3]; 3] = [[-900.0, -1.0, 50.0], [900.0, -1.0, 50.0], [0.0, -1.0, -900.0]];

#[test]
fn a_floor_that_passes_the_eye_is_cut_at_both_planes() {
    for (convention, matrix) in cameras() {
        let mut buffer = empty(convention);
        buffer.draw(&[project(&matrix, FLOOR)]);

        let inverse = matrix.try_inverse().unwrap();
        let distance =
            |x, y| Some(-inverse.transform_point(&Point3::new(0.0, 0.0, buffer.sample(x, y, 0)?.depth)).z);
        for (x, y) in pixels(0..SIDE, 0..SIDE) {
            let exact = -1.0 / ray(x, y).y;
            assert_eq!(distance(x, y).is_some(), (NEAR..FAR).contains(&exact), "{convention:?}");
            assert!(distance(x, y).is_none_or(|distance| (distance / exact - 1.0).abs() < 0.002));
        }

        let picture = text(SIDE, SIDE, |x, y| distance(x, y).map(|distance| distance as u32));
        insta::allow_duplicates! { insta::assert_snapshot!("distances_of_a_clipped_floor", picture); }
    }
}

#[test]
fn with_no_planes_all_in_front_of_the_eye_is_drawn() {
    let [(_, matrix), ..] = cameras();
    // The scale of a scene makes no difference.
    for scale in [1e-12, 1.0, 1e12] {
        let floor = project(&matrix, FLOOR.map(|corner| corner.map(|at| at * scale)));
        let buffer = drawn(Rasterizer::new(SIDE, SIDE).unwrap(), &[floor]);
        for (x, y) in pixels(0..SIDE, 0..SIDE) {
            let nearness = buffer.sample(x, y, 0).map(|seen| seen.nearness * scale);
            assert_eq!(nearness.is_some(), y >= SIDE / 2);
            assert!(nearness.is_none_or(|nearness| (nearness + ray(x, y).y).abs() < 1e-3));
        }
    }
}

#[test]
fn a_triangle_beyond_the_guard_band_keeps_its_edges() {
    let upper_left_half = flat([[-1e6, -1e6 + 0.0625, 0.5], [1e6, 1e6 + 0.0625, 0.5], [-1e6, 1e6, 0.5]]);
    let buffer = drawn(Rasterizer::new(SIDE, SIDE).unwrap(), &[upper_left_half]);
    assert!(pixels(0..SIDE, 0..SIDE).all(|(x, y)| buffer.sample(x, y, 0).is_some() == (x + y < SIDE - 1)));
}

#[test]
fn the_nearest_wall_shows_in_each_convention() {
    let orthographic = Orthographic3::new(-1.0, 1.0, -1.0, 1.0, NEAR, FAR).to_homogeneous();
    for (convention, matrix) in cameras().into_iter().chain([(DepthConvention::OpenGl, orthographic)]) {
        let wall = |z| project(&matrix, [[-20.0, -20.0, z], [20.0, -20.0, z], [0.0, 20.0, z]]);
        let walls = [-4.0, -2.0, -5.0, -1.0].map(wall);
        assert_eq!(empty(convention).painter_order(&walls), [2, 0, 1, 3]);

        for visibility in [Visibility::ZBuffer, Visibility::Painter] {
            let mut rasterizer = Rasterizer::new(SIDE, SIDE).unwrap();
            rasterizer.visibility = visibility;
            let mut buffer = VisibilityBuffer::with_convention(rasterizer, convention);
            buffer.draw(&walls);

            // The last is nearer than the near plane.
            let seen = buffer.sample(3, 9, 0).unwrap();
            assert_eq!(seen.id, 1, "{convention:?}");
            assert!((seen.depth - walls[1][0].z / walls[1][0].w).abs() < 1e-6);
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn clipped_triangles_agree_with_ray_casting(corners in uniform3((-6_f32..6.0, -6_f32..6.0, -9_f32..3.0))) {
        let corners = corners.map(<[f32; 3]>::from);
        let to_weights = Matrix3::from_columns(&corners.map(Vector3::from)).cast::<f64>().try_inverse().unwrap();
        let unbounded = (DepthConvention::default(), cameras()[0].1);

        for (convention, matrix) in cameras().into_iter().chain([unbounded]) {
            let mut buffer = empty(convention);
            buffer.draw(&[project(&matrix, corners)]);
            let [near, far] = if convention == unbounded.0 { [1e-30, f32::INFINITY] } else { [NEAR, FAR] }.map(f64::from);

            // A pixel is judged only if rays a little to each side of its centre agree.
            let hits = |ray: Vector3<f32>| {
                let weights = to_weights * ray.cast();
                weights.min() > 0.0 && (near..far).contains(&(1.0 / weights.sum()))
            };
            for (x, y) in pixels(0..SIDE, 0..SIDE) {
                let around = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
                    .map(|[right, up]| hits(ray(x, y) + Vector3::new(right, up, 0.0) * 0.002));
                let is_drawn = buffer.sample(x, y, 0).is_some();
                prop_assert!(around.contains(&is_drawn), "{convention:?} at {x}, {y}");
            }
        }
    }

    #[test]
    fn a_triangle_through_the_eye_covers_nothing(a in uniform3(-99..99), b in uniform3(-99..99)) {
        let [a, b] = [a, b].map(|corner| Vector3::from(corner).cast::<f32>());
        let triangle = [a, b, -a * 3.0 - b * 7.0].map(|corner| Vector4::new(corner.x, corner.y, 1.0, corner.z));
        prop_assert!(ids(Rasterizer::new(SIDE, SIDE).unwrap(), &[triangle]).iter().all(Option::is_none));
    }
}
