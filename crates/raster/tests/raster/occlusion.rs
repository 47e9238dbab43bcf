//! The occlusion queries.

use proptest::prelude::*;
use rastrum_math::nalgebra::{Matrix4, Vector4};
use rastrum_raster::{DepthConvention, PixelRect, Rasterizer, Tile, VisibilityBuffer};

use crate::clipping::{cameras, project};
use crate::oracle::{drawn, flat, pixels, text, wall};
use crate::shading::first_tile;

fn rasterizer() -> Rasterizer {
    Rasterizer::new(200, 70).unwrap()
}

fn cube(matrix: &Matrix4<f32>, center: [f32; 3], radius: f32) -> [Vector4<f32>; 8] {
    let corner = |index: usize| [0, 1, 2].map(|axis| center[axis] + [-radius, radius][index >> axis & 1]);
    project(matrix, std::array::from_fn(corner))
}

/// A wall one unit to the left, which starts behind the eye and ends four units ahead.
fn side_wall(convention: DepthConvention, matrix: &Matrix4<f32>) -> VisibilityBuffer {
    let mut buffer = VisibilityBuffer::with_convention(Rasterizer::new(512, 512).unwrap(), convention);
    buffer.draw(&[project(matrix, [[-1.0, -90.0, -4.0], [-1.0, 90.0, -4.0], [-1.0, 0.0, 9.0]])]);
    buffer
}

#[test]
fn the_occlusion_query_sees_what_is_in_front() {
    let mut buffer = drawn(rasterizer(), &[wall([0.5, 0.5])]);
    let rect = PixelRect { min: [10, 10], max: [80, 66] };
    assert!(buffer.hides(&rect, 0.4));
    assert!([0.5, 0.6, f32::NAN].iter().all(|&nearest| !buffer.hides(&rect, nearest)));

    buffer.clear();
    assert!(!buffer.hides(&rect, 0.4));
}

#[test]
fn a_rectangle_is_asked_about_in_the_buffers_convention() {
    let rect = PixelRect { min: [10, 10], max: [80, 60] };
    for convention in [DepthConvention::OpenGl, DepthConvention::Direct3d] {
        let mut buffer = VisibilityBuffer::with_convention(rasterizer(), convention);
        buffer.draw(&[wall([0.25, 0.25])]);
        assert_eq!([0.2, 0.25, 0.3].map(|depth| buffer.hides(&rect, depth)), [false, false, true]);
    }
}

#[test]
fn only_the_part_of_a_rectangle_in_the_picture_or_the_tile_counts() {
    let everywhere = flat([[-2.0, -2.0, 0.5], [9.0, -2.0, 0.5], [-2.0, 9.0, 0.5]]);
    let buffer = drawn(rasterizer(), &[everywhere]);
    assert!(buffer.hides(&PixelRect { min: [150, 10], max: [u16::MAX; 2] }, 0.4));
    assert!(!buffer.hides(&PixelRect { min: [200, 10], max: [201, 20] }, 0.4));

    let tile = first_tile(&rasterizer(), &[everywhere]);
    assert!(tile.hides(&PixelRect { min: [63, 10], max: [90, 20] }, 0.4));
    assert!(!tile.hides(&PixelRect { min: [64, 10], max: [90, 20] }, 0.4));
    assert!(!Tile::default().hides_all(0.4));
}

#[test]
fn a_wall_that_passes_the_eye_hides_the_boxes_in_its_shadow() {
    for (convention, matrix) in cameras() {
        let buffer = side_wall(convention, &matrix);

        // A plan, with the eye below its right edge and four cells to a unit.
        let place = |column: u32, row: u32| [column as f32 / 4.0 - 4.0, 0.0, row as f32 / 4.0 - 5.5];
        let is_hidden = |column, row| buffer.hides_box(&cube(&matrix, place(column, row), 0.02));
        for (column, row) in pixels(0..17, 0..18) {
            // The near plane leaves the wall from 1.5 to 4 units ahead.
            let [x, _, z] = place(column, row);
            let clearance = (-1.0 - x).min(x / z - 1.0 / 4.0).min(1.0 / 1.5 - x / z);
            assert!(clearance > 0.0 || !is_hidden(column, row), "{convention:?} at {x}, {z}");
            assert!(clearance < 0.05 || is_hidden(column, row), "{convention:?} at {x}, {z}");
        }

        let plan = text(17, 18, |column, row| is_hidden(column, row).then_some(1));
        insta::allow_duplicates! { insta::assert_snapshot!("boxes_behind_a_wall", plan); }
    }
}

#[test]
fn a_box_at_the_eye_beside_the_picture_or_broken_is_not_hidden() {
    for (convention, matrix) in cameras() {
        let mut buffer = VisibilityBuffer::with_convention(rasterizer(), convention);
        buffer.draw(&[project(&matrix, [[-90.0, -90.0, -2.0], [90.0, -90.0, -2.0], [0.0, 90.0, -2.0]])]);

        let behind = cube(&matrix, [0.0, 0.0, -4.0], 1.0);
        assert!(buffer.hides_box(&behind));
        for center in [[0.0, 0.0, -3.0], [0.0, 0.0, -0.5], [0.0, 0.0, 4.0], [30.0, 0.0, -4.0]] {
            assert!(!buffer.hides_box(&cube(&matrix, center, 1.0)), "{convention:?} at {center:?}");
        }
        for axis in 0..4 {
            let mut broken = behind;
            broken[5][axis] = f32::NAN;
            assert!(!buffer.hides_box(&broken));
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn the_order_of_a_rectangles_corners_does_not_matter(x in [0_u16..200, 0_u16..200], y in [0_u16..64, 0_u16..64]) {
        // Its nearness is 0.5 between columns 39 and 40, and greater on their left.
        let slope = [wall([0.6, 0.1])];
        let rect = PixelRect { min: [x[0], y[0]], max: [x[1], y[1]] };
        let is_hidden = x[0].max(x[1]) < 40;
        prop_assert_eq!(drawn(rasterizer(), &slope).hides(&rect, 0.5), is_hidden);
        prop_assert_eq!(first_tile(&rasterizer(), &slope).hides(&rect, 0.5), is_hidden);
    }
}
