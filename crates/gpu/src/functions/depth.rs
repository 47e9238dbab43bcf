//! The layer of depth, on the processor's terms.
//!
//! The processor takes depth from the plane through a triangle's snapped corners. On a surface that is seen nearly
//! edge on, snapping shifts that by more than 10⁻⁴. The hardware cannot always be given
//! [snapped corners](super::vertex::place), so its depth only decides which triangle is seen. A triangle that the
//! processor clips has a plane for each of its [pieces](crate::pieces).

use rastrum_math::trace::{self, Port, Traced};
use rastrum_math::{DepthRange, Ints, Mask, Real, Vec2, Vec4};
use rastrum_pipeline::PassPicture;
use rastrum_pipeline::plan::Draw;
use rastrum_raster::{DepthPlane, Interpolation, locate_pixels};

use super::fragment::read_corners;
use super::vertex::on_grid;
use super::{Lane, read};
use crate::depth::DepthScale;

/// At the port `pixel`, of the triangle with these corners in clip space.
pub fn nearness(picture: &PassPicture, draw: &Draw, depths: DepthScale, corners: [Vec4<Lane>; 3]) -> Lane {
    let rasterized = depths.to_nearness(trace::input::<Lane>(Port::new("depth")));
    if draw.volume.depth == DepthRange::ALL {
        return rasterized;
    }

    let is_cut: Mask<Traced> = trace::input(Port::new("is_cut"));
    let piece = read_corners("piece");
    let corners = [0, 1, 2].map(|corner| Vec4::select(is_cut, piece[corner], corners[corner]));

    // Both are measured right of and above the middle: `snapped` in 1/256 pixel, and `pixel` in pixels.
    let mut is_snapped = Mask::from(true);
    let snapped = corners.map(|corner| {
        let (steps, is_on_grid) = on_grid(picture, corner);
        is_snapped &= is_on_grid;
        steps
    });
    let corner_depths = corners.map(|corner| corner.z * corner.w.recip());
    let half_size = Vec2::from(picture.rasterizer.size().map(|side| side as f32 / 2.0));
    let pixel = read::<Vec2<Lane>>("pixel") - (half_size - 0.5).broadcast();
    let pixel = Vec2::new(pixel.x, -pixel.y);
    let (on_plane, has_area) = on_plane(snapped, corner_depths, pixel);
    Lane::select(is_snapped & has_area, on_plane, rasterized)
}

/// Whether the port `pixel` lies past the port `piece`, towards the next one of its fan.
pub fn test_piece(picture: &PassPicture) {
    let at = locate_pixels(
        read_corners("piece"),
        picture.rasterizer.size(),
        read("pixel"),
        Interpolation::Perspective,
    );
    trace::output(Port::new("is_past_piece"), at.weights.x.load::<Traced>().less(0.0));
}

/// The nearness at a point of a snapped triangle, and whether it has any.
fn on_plane(corners: [Vec2<Ints<Traced>>; 3], depths: [Lane; 3], point: Vec2<Lane>) -> (Lane, Mask<Traced>) {
    let plane = DepthPlane::through(corners, depths);
    let nearest = depths[0].max(depths[1]).max(depths[2]);
    let nearness = (plane.farthest + plane.slope.dot(point - plane.anchor)).clamp(plane.farthest, nearest);

    let is_back = plane.doubled_area.less(0.0) ^ trace::input::<Mask<Traced>>(Port::new("is_mirrored"));
    (nearness - plane.bias(is_back), plane.doubled_area.abs().greater(0.0))
}
