//! From a frame and the overlay to the pixels of a window.

mod canvas;
mod overlay;
mod picture;

pub use self::picture::Picture;

use self::canvas::Canvas;
use crate::controls::Controls;

/// Fills a buffer of the controls' size with their picture and overlay.
pub fn paint(controls: &Controls, now: f64, pixels: &mut [u32]) {
    let size = controls.size();
    match controls.picture() {
        Some(picture) if picture.size == size => pixels.copy_from_slice(&picture.pixels),
        // The window has changed its size, and the next picture is under way.
        other => picture::center(other, size, pixels),
    }

    let overlay = controls.overlay(now);
    overlay::draw(&overlay, &mut Canvas::new(pixels, size, overlay.density));
}

/// A colour that is so many 256ths of the way from one to another.
///
/// That is `(from · (256 − share) + to · share) / 256` in each channel. Red and blue lie 16 bits apart,
/// which leaves room for their products, so one multiplication serves both.
#[inline(always)]
fn mix(from: u32, to: u32, share: u32) -> u32 {
    let channels = |mask: u32| (((from & mask) * (256 - share) + (to & mask) * share) >> 8) & mask;
    channels(0xff00ff) | channels(0x00ff00)
}

/// An alpha from 0 to 255 as a share from 0 to 256.
#[inline(always)]
fn share_of(alpha: u8) -> u32 {
    u32::from(alpha) + u32::from(alpha >> 7)
}
