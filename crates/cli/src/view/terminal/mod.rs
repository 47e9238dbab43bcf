//! Pictures in the terminal: as kitty, iTerm2 or sixel graphics where it has those, and else in half blocks.

mod graphics;
mod probe;

use rastrum::texture::image::{RgbaImage, imageops};
use rastrum::viewer::{Event, Input, Picture, Viewer};

use self::graphics::Graphics;
use super::tell;
use crate::messages::{Failure, print};

/// The rows that are left for the name and the prompt.
const SPARE_ROWS: u32 = 3;
/// The largest picture in pixels. xterm cuts sixels off at 1000.
const LARGEST: [u32; 2] = [960, 720];
/// How many pixels are drawn for half a block, each way, so that lines and points stay thin.
const PIXELS_PER_BLOCK: u32 = 4;

/// Prints each of `count` sources. Returns whether all could be drawn.
pub fn show(viewer: Viewer, count: usize) -> Result<bool, Failure> {
    let graphics = probe::graphics();
    let [columns, rows] = probe::cells();
    let (cell, fineness) = match graphics {
        Graphics::HalfBlocks { .. } => ([1, 2], PIXELS_PER_BLOCK),
        _ => (probe::cell_size(), 1),
    };
    let room = [columns * cell[0], rows.saturating_sub(SPARE_ROWS) * cell[1]];
    let room = [0, 1].map(|axis| room[axis].clamp(1, LARGEST[axis] / fineness));
    let mut session = viewer.session(room.map(|side| side * fineness))?;

    let mut is_good = true;
    let mut now = 0.0;
    for _ in 0..count {
        now = session.settle(now);
        for event in session.controls.take_events() {
            is_good &= !matches!(event, Event::Failed(_));
            tell(&event, &[])?;
        }

        if let Some(picture) = session.controls.picture() {
            if count > 1 {
                print(session.controls.title() + "\n")?;
            }
            print(graphics.encode(&shrunk_to_fit(picture, room))?)?;
        }
        session.controls.input(Input::Key('n'), now);
    }
    Ok(is_good)
}

fn shrunk_to_fit(picture: &Picture, room: [u32; 2]) -> RgbaImage {
    let [width, height] = picture.size;
    let image =
        RgbaImage::from_raw(width, height, picture.to_rgba8()).expect("it has a pixel for each place");

    let [across, down] = [0, 1].map(|axis| f64::from(room[axis]) / f64::from(picture.size[axis]));
    let scale = across.min(down);
    if scale >= 1.0 {
        return image;
    }
    let [width, height] = picture.size.map(|side| (f64::from(side) * scale).round().max(1.0) as u32);
    imageops::thumbnail(&image, width, height)
}
