//! The layer of depth, on the processor's terms.
//!
//! The processor takes depth from the plane through a triangle's snapped corners. On a surface that is seen nearly
//! edge on, snapping shifts that by more than 10⁻⁴. The hardware cannot always be given
//! [snapped corners](super::vertex::place), so its depth only decides which triangle is seen.

use rastrum_math::trace::{self, Port, Traced};
use rastrum_math::{DepthRange, Ints, Mask, Real, Vec2, Vec4};
use rastrum_pipeline::PassPicture;
use rastrum_pipeline::plan::Draw;
use rastrum_raster::{DepthPlane, planes_through};

use super::vertex::on_grid;
use super::{Lane, read};
use crate::depth::DepthScale;

/// At the port `pixel`, of the triangle with these corners in clip space.
pub fn nearness(picture: &PassPicture, draw: &Draw, depths: DepthScale, corners: [Vec4<Lane>; 3]) -> Lane {
    let rasterized = depths.to_nearness(trace::input::<Lane>(Port::new("depth")));
    if draw.volume.depth == DepthRange::ALL {
        return rasterized;
    }

    // Both are measured right of and above the middle: `snapped` in 1/256 pixel, and `pixel` in pixels.
    let mut is_snapped = Mask::from(true);
    let mut is_cut = Mask::from(false);
    let snapped = corners.map(|corner| {
        let (steps, is_on_grid) = on_grid(picture, corner);
        is_snapped &= is_on_grid;
        is_cut |= corner.z.greater(corner.w * draw.volume.depth.near);
        steps
    });
    let corner_depths = corners.map(|corner| corner.z * corner.w.recip());
    let half_size = Vec2::from(picture.rasterizer.size().map(|side| side as f32 / 2.0));
    let pixel = read::<Vec2<Lane>>("pixel") - (half_size - 0.5).broadcast();
    let pixel = Vec2::new(pixel.x, -pixel.y);
    let (on_plane, has_area) = on_plane(snapped, corner_depths, pixel);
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
fn on_plane(corners: [Vec2<Ints<Traced>>; 3], depths: [Lane; 3], point: Vec2<Lane>) -> (Lane, Mask<Traced>) {
    let plane = DepthPlane::through(corners, depths);
    let nearest = depths[0].max(depths[1]).max(depths[2]);
    let nearness = (plane.farthest + plane.slope.dot(point - plane.anchor)).clamp(plane.farthest, nearest);

    let is_back = plane.doubled_area.less(0.0) ^ trace::input::<Mask<Traced>>(Port::new("is_mirrored"));
    (nearness - plane.bias(is_back), plane.doubled_area.abs().greater(0.0))
}
