//! Pictures in the terminal: as kitty, iTerm2 or sixel graphics where it has those, and else in half blocks.

use std::io::{self, IsTerminal};

use rastrum::texture::image::RgbaImage;
use rastrum::viewer::{Event, Input, Picture, Viewer};

use super::tell;
use crate::messages::{Failure, print};

/// The pixels that are drawn for one cell, which is taken to be twice as tall as it is wide.
const CELL: [u32; 2] = [8, 16];
/// The most columns and rows that a picture takes.
const LARGEST: [u32; 2] = [160, 60];
/// The rows that are left for the name and the prompt.
const SPARE_ROWS: u32 = 3;

/// Prints each of `count` sources. Returns whether all could be drawn.
pub fn show(viewer: Viewer, count: usize) -> Result<bool, Failure> {
    let (columns, rows) = viuer::terminal_size();
    let rows = u32::from(rows).saturating_sub(SPARE_ROWS).clamp(1, LARGEST[1]);
    let columns = u32::from(columns).clamp(1, LARGEST[0]);
    let mut session = viewer.session([columns * CELL[0], rows * CELL[1]])?;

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
            match print_picture(picture, [columns, rows]) {
                Err(viuer::ViuError::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => break,
                result => result?,
            }
        }
        session.controls.input(Input::Key('n'), now);
    }
    Ok(is_good)
}

fn print_picture(picture: &Picture, room: [u32; 2]) -> viuer::ViuResult {
    let [width, height] = picture.size;
    let image =
        RgbaImage::from_raw(width, height, picture.to_rgba8()).expect("it has a pixel for each place");

    // The library keeps the shape if it is given one side.
    let is_wide = width * room[1] * CELL[1] > height * room[0] * CELL[0];
    // Only a terminal answers the questions about graphics.
    let can_ask = io::stdout().is_terminal();
    let config = viuer::Config {
        width: is_wide.then_some(room[0]),
        height: (!is_wide).then_some(room[1]),
        absolute_offset: false,
        use_kitty: can_ask,
        use_iterm: can_ask,
        use_sixel: can_ask,
        ..viuer::Config::default()
    };
    viuer::print(&image.into(), &config).map(drop)
}
