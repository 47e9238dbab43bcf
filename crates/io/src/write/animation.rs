//! Animated GIF and PNG.

use std::io::{self, Write};

use png::{BitDepth, ColorType};

use super::picture::{png_encoder, png_error};
use super::{OutputFormat, check_size, invalid};

/// The frames per second that an animation may have.
pub const FRAME_RATES: std::ops::RangeInclusive<f64> = 0.01..=600.0;

/// About how many visible pixels a GIF palette is fitted to. With far fewer, it misses whole hues.
const PALETTE_SAMPLES: usize = 30_000;

/// Writes an endless loop one frame at a time, and keeps none of them.
///
/// ```
/// use rastrum_io::{AnimationWriter, OutputFormat};
///
/// let mut file = Vec::new();
/// let mut blink = AnimationWriter::new(&mut file, OutputFormat::Gif, [1, 1], 2, 25.0)?;
/// blink.write_frame(&[255, 0, 0, 255])?;
/// blink.write_frame(&[0, 0, 255, 255])?;
/// blink.finish()?;
/// assert!(file.starts_with(b"GIF89a"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct AnimationWriter<W: Write> {
    encoder: Encoder<W>,
    size: [u32; 2],
    frames_per_second: f64,
    frames: u32,
    written: u32,
}

enum Encoder<W: Write> {
    Gif(gif::Encoder<W>),
    Png(png::Writer<W>),
}

fn gif_error(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(error) = error { error } else { invalid(error.to_string()) }
}

impl<W: Write> AnimationWriter<W> {
    /// Starts an animation in one of [`OutputFormat::ANIMATIONS`]. A GIF plays at 50 frames per second
    /// at most.
    pub fn new(
        out: W,
        format: OutputFormat,
        size: [u32; 2],
        frames: u32,
        frames_per_second: f64,
    ) -> io::Result<Self> {
        if frames == 0 || !FRAME_RATES.contains(&frames_per_second) {
            let (least, most) = FRAME_RATES.into_inner();
            return Err(invalid(format!(
                "an animation needs a frame, and from {least} to {most} frames per second"
            )));
        }
        let encoder = match (format, size.map(u16::try_from)) {
            (OutputFormat::Gif, [Ok(width), Ok(height)]) => {
                let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(gif_error)?;
                encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_error)?;
                Encoder::Gif(encoder)
            }
            (OutputFormat::Gif, _) => return Err(invalid("a GIF is at most 65535 pixels wide and tall")),
            (OutputFormat::Png | OutputFormat::Apng, _) => {
                let mut encoder = png_encoder(out, size, ColorType::Rgba, BitDepth::Eight);
                encoder.set_animated(frames, 0).map_err(png_error)?;
                encoder
                    .set_frame_delay(100, (100.0 * frames_per_second).round() as u16)
                    .map_err(png_error)?;
                Encoder::Png(encoder.write_header().map_err(png_error)?)
            }
            _ => return Err(invalid("only GIF and PNG hold animations")),
        };
        Ok(Self { encoder, size, frames_per_second, frames, written: 0 })
    }

    /// Adds a frame of 8-bit sRGB with straight alpha. In a GIF, alpha is rounded to all or nothing.
    pub fn write_frame(&mut self, rgba: &[u8]) -> io::Result<()> {
        check_size(self.size, 4, rgba)?;
        if self.written == self.frames {
            return Err(invalid(format!("the animation already has its {} frames", self.frames)));
        }
        self.written += 1;
        match &mut self.encoder {
            Encoder::Png(writer) => writer.write_image_data(rgba).map_err(png_error),
            Encoder::Gif(encoder) => {
                // Delays are whole hundredths of a second. Rounding the times, not each delay, keeps the
                // pace; and viewers slow down anything under two.
                let time = |frame: u32| (100.0 * f64::from(frame) / self.frames_per_second).round();
                let delay = (time(self.written) - time(self.written - 1)).max(2.0) as u16;
                encoder.write_frame(&gif_frame(self.size, rgba, delay)).map_err(gif_error)
            }
        }
    }

    /// Ends the file, which must have all its frames.
    pub fn finish(self) -> io::Result<()> {
        if self.written < self.frames {
            return Err(invalid(format!("the animation has {} of its {} frames", self.written, self.frames)));
        }
        match self.encoder {
            Encoder::Png(writer) => writer.finish().map_err(png_error),
            Encoder::Gif(encoder) => encoder.into_inner().map_err(gif_error)?.flush(),
        }
    }
}

fn gif_frame([width, height]: [u32; 2], rgba: &[u8], delay: u16) -> gif::Frame<'static> {
    let rounded = |&[r, g, b, a]: &[u8; 4]| if a < 128 { [0; 4] } else { [r, g, b, 255] };
    let mut pixels: Vec<_> = rgba.as_chunks().0.iter().map(rounded).collect();
    let step = (pixels.iter().filter(|pixel| pixel[3] != 0).count() / PALETTE_SAMPLES).clamp(1, 30);
    let frame =
        gif::Frame::from_rgba_speed(width as u16, height as u16, pixels.as_flattened_mut(), step as i32);
    gif::Frame { delay, dispose: gif::DisposalMethod::Background, ..frame }
}
