//! Turning frames into the bytes of files.

use std::io::{self, BufWriter, Stdout, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rastrum_io::{AnimationWriter, OutputFile, OutputFormat, WriteError, write_gray16_png, write_picture};

use super::destinations::{Content, Target};
use super::is_standard_stream;
use crate::{Error, Frame, Layer, MAX_PICTURE_SIDE};

enum Stream {
    File(OutputFile),
    Standard(BufWriter<Stdout>),
}

/// A file or standard output. A file appears only when it is committed.
///
/// Clones share it, so that an encoder can own one.
#[derive(Clone)]
pub struct Sink {
    pub path: PathBuf,
    stream: Arc<Mutex<Stream>>,
}

impl Sink {
    pub fn create(path: &Path) -> Result<Self, Error> {
        let stream = match is_standard_stream(path) {
            true => Stream::Standard(BufWriter::new(io::stdout())),
            false => Stream::File(OutputFile::create(path)?),
        };
        Ok(Self { path: path.into(), stream: Arc::new(Mutex::new(stream)) })
    }

    /// Names this file in an error.
    pub fn blame<T>(&self, result: io::Result<T>) -> Result<T, Error> {
        Ok(result.map_err(|cause| WriteError { path: self.path.clone(), cause })?)
    }

    /// Ends it. Its clones must be gone.
    pub fn commit(mut self) -> Result<PathBuf, Error> {
        let flushed = self.flush();
        self.blame(flushed)?;
        if let Some(Ok(Stream::File(file))) = Arc::into_inner(self.stream).map(Mutex::into_inner) {
            file.commit()?;
        }
        Ok(self.path)
    }

    fn with<T>(&self, action: impl FnOnce(&mut dyn Write) -> T) -> T {
        match &mut *self.stream.lock().unwrap_or_else(PoisonError::into_inner) {
            Stream::File(file) => action(file),
            Stream::Standard(out) => action(out),
        }
    }

    /// Writes what a target takes of one frame. Depths are multiplied by `png_steps` or `array_steps`.
    /// Returns whether every depth fitted its format.
    pub fn write_frame(
        &self,
        target: &Target,
        frame: &Frame,
        png_steps: f64,
        array_steps: f32,
    ) -> Result<bool, Error> {
        let mut fits = true;
        let result = match (target.content, target.format) {
            (Content::DEPTH, OutputFormat::Png) => {
                let step = |&depth: &f32| {
                    let step = u16::try_from((f64::from(depth) * png_steps).round() as i64).unwrap_or(0);
                    fits &= step != 0 || depth == 0.0;
                    step
                };
                let steps: Vec<_> = frame.depth.iter().map(step).collect();
                self.with(|out| write_gray16_png(out, frame.size, &steps))
            }
            (Content::DEPTH, OutputFormat::Npy) if array_steps != 1.0 => {
                let depth = frame.depth.iter().map(|depth| depth * array_steps).collect();
                let scaled = Frame { size: frame.size, depth, ..Frame::default() };
                self.with(|out| scaled.write_values(Layer::Depth, target.format, out))
            }
            (Content::Values(Layer::Color), format) => {
                self.with(|out| frame.write_values(Layer::Linear, format, out))
            }
            (Content::Values(layer), format) => self.with(|out| frame.write_values(layer, format, out)),
            (content, format) => {
                let pixels = frame.view(content.layer())?;
                self.with(|out| write_picture(out, format, frame.size, pixels.as_flattened()))
            }
        };
        self.blame(result).map(|()| fits)
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with(|out| out.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with(|out| out.flush())
    }
}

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
            "the contact sheet would be {wide}x{tall}, but a side is at most {MAX_PICTURE_SIDE}; --size is \
             that of one frame"
        )));
    }
    Ok([wide as u32, tall as u32])
}

impl<'a> Reel<'a> {
    pub fn new(
        target: &'a Target,
        size: [u32; 2],
        count: usize,
        frames_per_second: f64,
    ) -> Result<Self, Error> {
        let sink = Sink::create(&target.path)?;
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
