//! The layer of depth, on the processor's terms.
//!
//! The processor takes depth from the plane through a triangle's snapped corners. On a surface that is seen nearly
//! edge on, snapping shifts that by more than 10⁻⁴. The hardware cannot always be given
//! [snapped corners](super::vertex::place), so its depth only decides which triangle is seen.

use rastrum_math::trace::{self, Port, Traced};
use rastrum_math::{DepthRange, Mask, Real, Vec2, Vec4};
use rastrum_pipeline::PassPicture;
use rastrum_pipeline::plan::Draw;
use rastrum_raster::{Interpolation, depth_error, locate_pixels, planes_through};

use super::vertex::on_grid;
use super::{Lane, read};
use crate::depth::DepthScale;

/// At the port `pixel`, of the triangle with these corners in clip space.
pub fn nearness(picture: &PassPicture, draw: &Draw, depths: DepthScale, corners: [Vec4<Lane>; 3]) -> Lane {
    let rasterized = depths.to_nearness(trace::input::<Lane>(Port::new("depth")));
    if draw.volume.depth == DepthRange::ALL {
        return rasterized;
    }

    // Each corner is in pixels right of and above the middle, with its nearness.
    let mut is_snapped = Mask::from(true);
    let mut is_cut = Mask::from(false);
    let snapped = corners.map(|corner| {
        let (steps, is_on_grid) = on_grid(picture, corner);
        is_snapped &= is_on_grid;
        is_cut |= corner.z.greater(corner.w * draw.volume.depth.near);
        steps.scaled(1.0 / 256.0).extend(corner.z * corner.w.recip()).extend(Lane::literal(1.0))
    });
    let half_size = Vec2::from(picture.rasterizer.size().map(|side| side as f32 / 2.0));
    let pixel = read::<Vec2<Lane>>("pixel") - (half_size - 0.5).broadcast();
    let pixel = Vec2::new(pixel.x, -pixel.y);
    let (on_plane, has_area) = on_plane(snapped, pixel);
    let uncut = Lane::select(is_snapped & has_area, on_plane, rasterized);

    // Only the processor knows the pieces that it cuts a triangle into. Their planes scatter round the true one.
    let DepthRange { near, far } = draw.volume.depth;
    let cut = unsnapped(corners, pixel / half_size.broadcast());
    Lane::select(is_cut, cut.clamp(far, near), uncut)
}

/// The nearness of a triangle's true plane, at a point given in `x/w` and `y/w`.
///
/// That is the weighted `z` over the weighted `w`. The weights' divisor cancels, and leaves a constant of `w`. Dividing
/// first would lose more digits, where a floor is far wider than the eye is high.
fn unsnapped(corners: [Vec4<Lane>; 3], point: Vec2<Lane>) -> Lane {
    // A factor that all corners share cancels out. This one keeps the products in range.
    let common = (corners[0].w.abs() + corners[1].w.abs() + corners[2].w.abs()).recip();
    let [a, b, c] = corners.map(|corner| corner.z * common);
    let points = corners.map(|corner| corner.xy().extend(corner.w) * common);
    let [second, third, sum] = planes_through(points);
    let z = sum * a + second * (b - a) + third * (c - a);
    z.dot(point.extend(Lane::literal(1.0))) / sum.dot(points[0])
}

/// The nearness at a point of a snapped triangle, and whether it has any.
fn on_plane([a, b, c]: [Vec4<Lane>; 3], point: Vec2<Lane>) -> (Lane, Mask<Traced>) {
    // In a raster of 2×2, a unit is one pixel.
    let at = locate_pixels([a, b, c], [2; 2], Vec2::splat(Lane::literal(0.0)), Interpolation::Affine);
    let rises = Vec2::new(b.z - a.z, c.z - a.z);
    let slope = Vec2::new(at.per_x.load().dot(rises), -at.per_y.load().dot(rises));

    // Measuring from the farthest corner keeps the error relative.
    let farther = |first: Vec4<Lane>, second: Vec4<Lane>| Vec4::select(second.z.less(first.z), second, first);
    let anchor = farther(farther(a, b), c);
    let nearness = (anchor.z + slope.dot(point - anchor.xy())).clamp(anchor.z, a.z.max(b.z).max(c.z));

    let is_front =
        Mask::from_stored(at.front_facing) ^ trace::input::<Mask<Traced>>(Port::new("is_mirrored"));
    let bias = depth_error(anchor.z, slope);
    (nearness - bias.masked(!is_front), bias.less(f32::MAX))
}
