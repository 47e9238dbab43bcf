use crate::shading::packets;
use proptest::array::uniform3;
use proptest::prelude::*;
use rastrum_math::nalgebra::{Matrix3, Point2, Vector3, Vector4};
use rastrum_math::{Rgb, SimdLevel, Triangles, varyings};
use rastrum_raster::{
    Group, Interpolation, Layers, Locator, PackedFragments, Rasterizer, Tile, barycentrics, interpolate,
};

use crate::oracle::{flat, pixels, table};

const SIZE: [u32; 2] = [256, 128];

/// Solves for the point of the triangle that lies on the pixel's ray.
fn ray_cast(triangle: &[Vector4<f32>; 3], x: f64, y: f64) -> Vector3<f64> {
    let corners =
        Matrix3::from_columns(&triangle.map(|corner| Vector3::new(corner.x, corner.y, corner.w).cast()));
    let weights = corners.try_inverse().unwrap() * Vector3::new(x / 128.0 - 1.0, 1.0 - y / 64.0, 1.0);
    weights / weights.sum()
}

/// One packet for each block.
fn covered_tile(rasterizer: &Rasterizer, position: [usize; 2]) -> PackedFragments {
    let everywhere = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(|[x, y]| Vector4::new(x, y, 0.0, 1.0));
    let mut screen = Vec::new();
    let mut tile = Tile::default();
    let mut fragments = PackedFragments::default();
    rasterizer.set_up(&Triangles::pack(&[everywhere], 0), &mut screen);
    tile.reset(rasterizer, position);
    tile.draw(&screen);
    fragments.gather(&tile, &Layers::default(), true, 0, |_| Group { index: 0, ids: 0..1 });
    fragments
}

#[test]
fn halfway_across_the_picture_is_not_halfway_along_the_triangle() {
    let triangle = [
        Vector4::new(-1.0, 0.0, 1.0, 1.0),
        Vector4::new(3.0, 0.0, 1.0, 3.0),
        Vector4::new(0.0, 1.0, 1.0, 1.0),
    ];
    let at = |interpolation| barycentrics(&triangle, SIZE, Point2::new(128.0, 64.0), interpolation);
    assert!((at(Interpolation::Perspective) - Vector3::new(0.75, 0.25, 0.0)).norm() < 1e-6);
    assert!((at(Interpolation::Affine) - Vector3::new(0.5, 0.5, 0.0)).norm() < 1e-6);
}

fn center(x: u32, y: u32) -> Point2<f32> {
    Point2::new(x as f32 + 0.5, y as f32 + 0.5)
}

#[test]
fn each_weight_falls_from_its_corner_to_the_opposite_edge() {
    // The corners are the top left, top right and bottom left of the picture.
    let triangle = flat([[-1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, -1.0, 0.0]]);
    let weights = |x, y| barycentrics(&triangle, [5, 5], center(x, y), Interpolation::Perspective);

    for (x, y) in pixels(0..5, 0..5) {
        let share = center(x, y) / 5.0;
        assert!((weights(x, y) - Vector3::new(1.0 - share.x - share.y, share.x, share.y)).norm() < 1e-6);
    }
    // Rounding first keeps a tiny negative weight from showing as −0.
    let rounded = |weight: f32| (weight * 100.0).round() / 100.0 + 0.0;
    insta::assert_snapshot!(
        [0, 1, 2].map(|corner| table(5, 5, |x, y| rounded(weights(x, y)[corner]))).join("\n")
    );
}

#[test]
fn perspective_crowds_a_value_towards_the_far_end() {
    // The right end is four times as far as the left.
    let triangle = [[-1.0, 0.0, 1.0, 1.0], [4.0, 0.0, 1.0, 4.0], [-1.0, 1.0, 1.0, 1.0]].map(Vector4::from);
    let value =
        |x, interpolation| interpolate(&triangle, [0.0, 1.0, 0.0], [10, 1], center(x, 0), interpolation);

    for x in 0..10 {
        let share = center(x, 0).x / 10.0;
        assert!((value(x, Interpolation::Affine) - share).abs() < 1e-6);
        assert!(
            (value(x, Interpolation::Perspective) - share / 4.0 / (1.0 - share + share / 4.0)).abs() < 1e-6
        );
    }
    let rows = [Interpolation::Affine, Interpolation::Perspective]
        .map(|interpolation| format!("{interpolation:?}\n{}", table(10, 1, |x, _| value(x, interpolation))));
    insta::assert_snapshot!(rows.concat());
}

#[test]
fn every_number_of_a_struct_is_interpolated() {
    varyings! {
        struct Paint<R> { color: Rgb<R>, gloss: R }
    }
    let triangle = [[-1.0, -1.0, 1.0, 1.0], [4.0, -2.0, 1.0, 5.0], [0.0, 2.0, 1.0, 2.0]].map(Vector4::from);
    let paints = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
        .map(|color| Paint { color: color.into(), gloss: 0.3 });

    let paint: Paint = interpolate(&triangle, paints, SIZE, center(100, 70), Interpolation::Perspective);
    assert!((Vector3::from(paint.color.to_array()).cast() - ray_cast(&triangle, 100.5, 70.5)).norm() < 1e-6);
    assert_eq!(paint.gloss, 0.3);
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    /// Corners may lie behind the eye, where a clipper would cut the triangle.
    #[test]
    fn weights_and_derivatives_agree_with_ray_casting(corners in uniform3((-3_f32..3.0, -3_f32..3.0, -1_f32..5.0)), block in 0..256) {
        let triangle = corners.map(|(x, y, w)| Vector4::new(x, y, 1.0, w));
        let mut rasterizer = Rasterizer::new(SIZE[0], SIZE[1]).unwrap();
        let fragments = covered_tile(&rasterizer, [2, 1]);
        for simd in SimdLevel::available() {
            rasterizer.simd = simd;
            let mut locator = Locator::default();
            locator.start(simd, &fragments, &packets(&fragments)[block as usize..][..1], 0);
            locator.set_up(&rasterizer, [128, 64], &Triangles::pack(&[triangle], 0), Interpolation::Perspective, false);
            locator.locate(simd, true);
            for (lane, at) in [locator.fragments()[0]; 16].iter().enumerate() {
                let x = f64::from(block % 16 * 4 + lane as i32 % 4) + 128.5;
                let y = f64::from(block / 16 * 4 + lane as i32 / 4) + 64.5;
                let exact = ray_cast(&triangle, x, y);
                if exact.min() < -0.5 {
                    continue;
                }
                let right = ray_cast(&triangle, x + 1e-4, y);
                let below = ray_cast(&triangle, x, y + 1e-4);
                for (ours, exact) in [(&at.weights, exact), (&at.per_x, (right - exact) * 1e4), (&at.per_y, (below - exact) * 1e4)] {
                    let error = (f64::from(ours.x[lane]) - exact.y).abs() + (f64::from(ours.y[lane]) - exact.z).abs();
                    prop_assert!(error < 1e-3 * exact.norm(), "off by {error} of {exact}");
                }
            }
        }
    }
}
