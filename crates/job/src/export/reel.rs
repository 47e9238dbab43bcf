//! Animations and contact sheets.

use std::path::PathBuf;

use rastrum_io::{AnimationWriter, OptionName, write_picture};
use rastrum_pipeline::{Frame, MAX_PICTURE_SIDE};

use super::sink::Sink;
use super::target::{Content, Target};
use crate::Error;

/// A file that takes every frame of a series.
pub struct Reel<'a> {
    target: &'a Target,
    sink: Sink,
    frames: Frames,
}

enum Frames {
    Animation(Box<AnimationWriter<Sink>>),
    Sheet { size: [u32; 2], pixels: Vec<[u8; 4]> },
}

/// The size of a contact sheet.
pub fn sheet_size(columns: Option<u32>, count: usize, [width, height]: [u32; 2]) -> Result<[u32; 2], Error> {
    let count = count as u64;
    let columns = columns.map_or((count - 1).isqrt() + 1, u64::from).min(count);
    let [wide, tall] = [columns * u64::from(width), count.div_ceil(columns) * u64::from(height)];
    if wide.max(tall) > MAX_PICTURE_SIDE.into() {
        return Err(Error::usage(format_args!(
            "the contact sheet would be {wide}x{tall}, but a side is at most {MAX_PICTURE_SIDE}; {} is \
             that of one frame",
            OptionName("size")
        )));
    }
    Ok([wide as u32, tall as u32])
}

impl<'a> Reel<'a> {
    pub fn new(
        target: &'a Target,
        sink: Sink,
        size: [u32; 2],
        count: usize,
        frames_per_second: f64,
    ) -> Result<Self, Error> {
        let frames = if let Content::Sheet(columns) = target.content {
            let size = sheet_size(columns, count, size)?;
            Frames::Sheet { size, pixels: vec![[0; 4]; size[0] as usize * size[1] as usize] }
        } else {
            let writer =
                AnimationWriter::new(sink.clone(), target.format, size, count as u32, frames_per_second);
            Frames::Animation(Box::new(sink.blame(writer)?))
        };
        Ok(Self { target, sink, frames })
    }

    pub fn add(&mut self, index: usize, frame: &Frame) -> Result<(), Error> {
        let view = frame.view(self.target.content.layer())?;
        match &mut self.frames {
            Frames::Animation(writer) => self.sink.blame(writer.write_frame(view.as_flattened())),
            Frames::Sheet { size, pixels } => {
                let [width, height] = frame.size.map(|side| side as usize);
                let stride = size[0] as usize;
                let columns = stride / width;
                let corner = index / columns * height * stride + index % columns * width;
                for (row, cells) in view.chunks(width).zip(pixels[corner..].chunks_mut(stride)) {
                    cells[..width].copy_from_slice(row);
                }
                Ok(())
            }
        }
    }

    pub fn finish(self) -> Result<PathBuf, Error> {
        self.sink.blame(match self.frames {
            Frames::Animation(writer) => writer.finish(),
            Frames::Sheet { size, pixels } => {
                self.sink.with(|out| write_picture(out, self.target.format, size, pixels.as_flattened()))
            }
        })?;
        self.sink.commit()
    }
}
