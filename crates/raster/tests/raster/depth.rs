use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::prelude::*;
use rastrum_math::nalgebra::{Point3, Vector4};
use rastrum_math::{Projection, SimdLevel, Triangles};
use rastrum_raster::{Cull, PixelRect, Rasterizer, Visibility, VisibilityBuffer, Winding, painter_order};

use crate::oracle::{drawn, ids, pixels, text};

fn rasterizer() -> Rasterizer {
    Rasterizer::new(90, 70).unwrap()
}

fn soup() -> impl Strategy<Value = Vec<[Vector4<f32>; 3]>> {
    let corner =
        (-1.5_f32..1.5, -1.5_f32..1.5, 0.0_f32..1.0).prop_map(|(x, y, z)| Vector4::new(x, y, z, 1.0));
    vec(uniform3(corner), 1..40)
}

fn wall(nearness: [f32; 2]) -> [Vector4<f32>; 3] {
    let [left, right] = nearness;
    [
        Vector4::new(-1.0, -1.0, left, 1.0),
        Vector4::new(3.0, -1.0, 2.0 * right - left, 1.0),
        Vector4::new(-1.0, 3.0, left, 1.0),
    ]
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
fn the_occlusion_query_sees_what_is_in_front() {
    let (mut buffer, rect) =
        (drawn(rasterizer(), &[wall([0.5, 0.5])]), PixelRect { min: [10, 10], max: [80, 66] });
    assert!(buffer.hides(&rect, 0.4));
    assert!(!buffer.hides(&rect, 0.5) && !buffer.hides(&rect, 0.6));
    buffer.clear();
    assert!(!buffer.hides(&rect, 0.4));
}

proptest! {
    #![proptest_config(crate::seeded(48))]

    #[test]
    fn depth_agrees_with_ray_casting(power in 0.0_f64..6.0, tilt in -0.01_f64..0.01) {
        let (projection, distance) = (Projection::perspective(1.0, 90.0 / 70.0, 1.0, 1e6).unwrap(), libm::pow(10.0, power));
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
