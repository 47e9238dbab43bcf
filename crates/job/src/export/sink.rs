//! Turning frames into the bytes of files.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rastrum_io::{OutputFile, OutputFormat, WriteError, write_depth_png, write_picture};
use rastrum_pipeline::{Frame, Layer};

use super::objects::write_objects;
use super::target::{Content, Target};
use crate::Error;

enum Stream {
    File(OutputFile),
    Given(BufWriter<Box<dyn Write + Send>>),
}

/// A file, or a writer of the caller's. A file appears only when it is committed.
///
/// Clones share it, so that an encoder can own one.
#[derive(Clone)]
pub struct Sink {
    pub path: PathBuf,
    stream: Arc<Mutex<Stream>>,
}

impl Sink {
    pub fn file(path: &Path) -> Result<Self, Error> {
        Ok(Self::new(path, Stream::File(OutputFile::create(path)?)))
    }

    /// What `-` stands for.
    pub fn stream(writer: impl Write + Send + 'static) -> Self {
        Self::new("-".as_ref(), Stream::Given(BufWriter::new(Box::new(writer))))
    }

    fn new(path: &Path, stream: Stream) -> Self {
        Self { path: path.into(), stream: Arc::new(Mutex::new(stream)) }
    }

    /// Names this file in an error.
    pub fn blame<T>(&self, result: io::Result<T>) -> Result<T, Error> {
        Ok(result.map_err(|cause| WriteError { path: self.path.clone(), cause })?)
    }

    /// Ends it. A file's clones must be gone.
    pub fn commit(mut self) -> Result<PathBuf, Error> {
        let flushed = self.flush();
        self.blame(flushed)?;
        if let Some(Ok(Stream::File(file))) = Arc::into_inner(self.stream).map(Mutex::into_inner) {
            file.commit()?;
        }
        Ok(self.path)
    }

    pub fn with<T>(&self, action: impl FnOnce(&mut dyn Write) -> T) -> T {
        match &mut *self.stream.lock().unwrap_or_else(PoisonError::into_inner) {
            Stream::File(file) => action(file),
            Stream::Given(out) => action(out),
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
            (Content::DEPTH, OutputFormat::Png) => self
                .with(|out| write_depth_png(out, frame.size, &frame.depth, png_steps))
                .map(|all_fit| fits = all_fit),
            (Content::DEPTH, OutputFormat::Npy) if array_steps != 1.0 => {
                let depth = frame.depth.iter().map(|depth| depth * array_steps).collect();
                let scaled = Frame { size: frame.size, depth, ..Frame::default() };
                self.with(|out| scaled.write_values(Layer::Depth, target.format, out))
            }
            (Content::Values(layer), format) => self.with(|out| frame.write_values(layer, format, out)),
            (Content::Objects, _) => self.with(|out| write_objects(out, frame)),
            (content, format) => {
                let pixels = frame.view(content.layer())?;
                self.with(|out| write_picture(out, format, frame.size, pixels.as_flattened()))
            }
        };
        self.blame(result)?;
        Ok(fits)
    }
}

impl fmt::Debug for Sink {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Sink").field(&self.path).finish()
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
