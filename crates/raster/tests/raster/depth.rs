use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::prelude::*;
use rastrum_math::nalgebra::{Point3, Vector4};
use rastrum_math::{Projection, SimdLevel, Triangles};
use rastrum_raster::{Cull, Rasterizer, Visibility, VisibilityBuffer, Winding, painter_order};

use crate::oracle::{drawn, flat, ids, picture, pixels, text, wall};

fn rasterizer() -> Rasterizer {
    Rasterizer::new(90, 70).unwrap()
}

fn soup() -> impl Strategy<Value = Vec<[Vector4<f32>; 3]>> {
    let corner =
        (-1.5_f32..1.5, -1.5_f32..1.5, 0.0_f32..1.0).prop_map(|(x, y, z)| Vector4::new(x, y, z, 1.0));
    vec(uniform3(corner), 1..40)
}

#[test]
fn crossing_walls_meet_in_the_middle() {
    let buffer = drawn(Rasterizer::new(10, 2).unwrap(), &[wall([1.0, 0.0]), wall([0.0, 1.0])]);
    insta::assert_snapshot!(text(10, 2, |x, y| buffer.sample(x, y, 0).map(|seen| if y == 0 { seen.id } else { (seen.nearness * 10.0) as u32 })), @r"
    0000011111
    9876556789
    ");
}

#[test]
fn at_equal_depth_the_first_stays() {
    assert!(ids(rasterizer(), &[wall([0.2, 0.7]); 20]).iter().all(|&id| id == Some(0)));
}

#[test]
fn the_painter_cannot_show_triangles_that_cross() {
    // They cross at x = 0, and the second has the nearer centroid.
    let triangles = [
        flat([[-1.0, -1.0, 0.5], [1.0, 0.0, 0.5], [-1.0, 1.0, 0.5]]),
        flat([[1.0, 1.0, 0.8], [-1.0, 0.0, 0.2], [1.0, -1.0, 0.8]]),
    ];
    assert_eq!(painter_order(&triangles), [0, 1]);

    let mut report = String::new();
    for (visibility, left_of_middle) in [(Visibility::ZBuffer, 0), (Visibility::Painter, 1)] {
        let mut rasterizer = Rasterizer::new(24, 7).unwrap();
        rasterizer.visibility = visibility;
        assert_eq!(drawn(rasterizer, &triangles).sample(11, 3, 0).unwrap().id, left_of_middle);
        report += &format!("{visibility:?}\n{}\n", picture(rasterizer, &triangles));
    }
    insta::assert_snapshot!(report);
}

#[test]
fn twins_that_are_cut_along_different_diagonals_do_not_speckle() {
    let corners = [[-0.83, -0.71], [0.77, -0.93], [0.91, 0.67], [-0.59, 0.87]];
    let [a, b, c, d] = corners.map(|[x, y]| [x, y, 0.5 + 0.3 * x - 0.1 * y]);
    let twins = [[d, b, a], [d, c, b], [a, b, c], [a, c, d]].map(flat);

    let rasterizer = Rasterizer::new(24, 8).unwrap();
    let fronts = ids(rasterizer, &twins[2..]).into_iter().map(|id| id.map(|id| id + 2));
    assert_eq!(ids(rasterizer, &twins), fronts.collect::<Vec<_>>());
    insta::assert_snapshot!(picture(rasterizer, &twins));
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn depth_agrees_with_ray_casting(power in 0.0_f64..6.0, tilt in -0.01_f64..0.01) {
        let projection = Projection::perspective(1.0, 90.0 / 70.0, 1.0, 1e6).unwrap();
        let distance = libm::pow(10.0, power);
        let corner = |x: f64, y: f64| (projection.matrix() * (Point3::new(x, y, tilt * x - 1.0) * distance).to_homogeneous()).cast();
        let buffer = drawn(rasterizer(), &[[corner(-1.0, -1.0), corner(4.0, -1.0), corner(-1.0, 4.0)]]);
        for (x, y) in pixels(0..90, 0..70) {
            let ray = ((f64::from(x) + 0.5) / 45.0 - 1.0) / projection.matrix().m11;
            let ours = f64::from(projection.distance(buffer.sample(x, y, 0).unwrap().nearness));
            prop_assert!((ours / (distance / (1.0 + tilt * ray)) - 1.0).abs() < 1e-5);
        }
    }

    #[test]
    fn neither_the_order_nor_the_instruction_set_matters(mut triangles in soup()) {
        triangles.extend_from_within(..1);
        let expected = drawn(rasterizer(), &triangles);
        for simd in SimdLevel::available() {
            let mut settings = rasterizer();
            settings.simd = simd;
            let mut backwards = VisibilityBuffer::new(settings);
            for (id, triangle) in triangles.iter().enumerate().rev() {
                backwards.draw_packets(&Triangles::pack(&[*triangle], id as i32));
            }
            prop_assert!(pixels(0..90, 0..70).all(|(x, y)| backwards.sample(x, y, 0) == expected.sample(x, y, 0)));
        }
    }

    #[test]
    fn the_painter_paints_far_to_near(triangles in soup()) {
        let order = painter_order(&triangles);
        let centroid = |index: usize| triangles[index].iter().map(|corner| corner.z).sum::<f32>();
        prop_assert!(order.is_sorted_by(|&a, &b| centroid(a) <= centroid(b) + 1e-6));
        let mut canvas = vec![None; 90 * 70];
        for index in order {
            for (pixel, covered) in canvas.iter_mut().zip(ids(rasterizer(), &triangles[index..=index])) {
                *pixel = covered.map(|_| index as u32).or(*pixel);
            }
        }
        let mut painter = rasterizer();
        painter.visibility = Visibility::Painter;
        prop_assert_eq!(ids(painter, &triangles), canvas);
    }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn of_two_opposite_twins_the_front_stays(triangles in soup(), turn in 0_usize..3, mirrored: bool) {
        let mut twins = [triangles[0], triangles[0]];
        twins[1].reverse();
        twins[1].rotate_left(turn);
        let mut both_sides = rasterizer();
        both_sides.front = if mirrored { Winding::Clockwise } else { Winding::CounterClockwise };
        let mut fronts = both_sides;
        fronts.cull = Cull::Back;
        prop_assert_eq!(ids(both_sides, &twins), ids(fronts, &twins));
    }
}
