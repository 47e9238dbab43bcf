//! From a pixel's fragments to what the frame holds.

use rastrum_math::trace::{self, Port, Traced};
use rastrum_math::{Real, Rgba, Vec2};
use rastrum_pipeline::PassPicture;
use rastrum_raster::Resolved;

use super::{Lane, Scratch, blend, read, write, write_words};
use crate::depth::DepthScale;

/// Puts the surfaces over the backdrop.
pub fn cover<const N: usize>(picture: &PassPicture, scratch: &mut Scratch) {
    let mut behind = [Rgba::default()];
    picture.backdrop.paint([0; 2], &[read::<Vec2<Lane>>("pixel").store()], &mut scratch.shader, &mut behind);
    let surfaces = Resolved { light: read("all_light"), through: blend::through::<N>() };
    write("color", surfaces.over(behind[0].load::<Traced>()));
}

pub fn encode(picture: &PassPicture) {
    let color: Rgba<Lane> = read("color");
    if picture.outputs.linear {
        write_words(color.to_array().map(Real::to_bits));
    } else {
        write_words([color.unpremultiplied().to_packed_srgb8()]);
    }
}

/// The layer of depth, from the hardware's.
pub fn distance(picture: &PassPicture, depths: DepthScale) {
    let nearness = depths.to_nearness(trace::input::<Lane>(Port::new("depth")));
    write_words([picture.projection.distance(nearness).to_bits()]);
}

/// A word that is not 0, for every pixel that shows something.
pub fn mark() {
    write_words([1.into()]);
}
