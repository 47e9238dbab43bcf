use proptest::array::uniform3;
use proptest::prelude::*;
use rastrum_math::nalgebra::{Matrix3, Point2, Vector3, Vector4};
use rastrum_math::{SimdLevel, Triangles};
use rastrum_raster::{Batch, Fragments, Group, Interpolation, Layers, Rasterizer, Tile, barycentrics};

const SIZE: [u32; 2] = [256, 128];

/// Solves for the point of the triangle that lies on the pixel's ray.
fn ray_cast(triangle: &[Vector4<f32>; 3], x: f64, y: f64) -> Vector3<f64> {
    let corners =
        Matrix3::from_columns(&triangle.map(|corner| Vector3::new(corner.x, corner.y, corner.w).cast()));
    let weights = corners.try_inverse().unwrap() * Vector3::new(x / 128.0 - 1.0, 1.0 - y / 64.0, 1.0);
    weights / weights.sum()
}

/// One packet for each block.
fn covered_tile(rasterizer: &Rasterizer, position: [usize; 2]) -> Fragments {
    let everywhere = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]].map(|[x, y]| Vector4::new(x, y, 0.0, 1.0));
    let (mut screen, mut tile, mut fragments) = (Vec::new(), Tile::default(), Fragments::default());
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
            let mut batch = Batch::default();
            batch.start(simd, &fragments, &[block as u32], 0);
            batch.set_up(&rasterizer, [128, 64], &Triangles::pack(&[triangle], 0), Interpolation::Perspective, false);
            batch.locate(simd, true);
            for (lane, at) in [batch.fragments()[0]; 16].iter().enumerate() {
                let (x, y) = (f64::from(block % 16 * 4 + lane as i32 % 4) + 128.5, f64::from(block / 16 * 4 + lane as i32 / 4) + 64.5);
                let exact = ray_cast(&triangle, x, y);
                if exact.min() < -0.5 {
                    continue;
                }
                let (right, below) = (ray_cast(&triangle, x + 1e-4, y), ray_cast(&triangle, x, y + 1e-4));
                for (ours, exact) in [(&at.weights, exact), (&at.per_x, (right - exact) * 1e4), (&at.per_y, (below - exact) * 1e4)] {
                    let error = (f64::from(ours.x[lane]) - exact.y).abs() + (f64::from(ours.y[lane]) - exact.z).abs();
                    prop_assert!(error < 1e-3 * exact.norm(), "off by {error} of {exact}");
                }
            }
        }
    }
}
