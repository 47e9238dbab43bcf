//! A reader through which an interrupt reaches another crate's decoder.

use std::io::{self, BufRead, Cursor, Read, Seek, SeekFrom};

use rastrum_scene::Interrupt;

/// A decoder gets at most this many bytes at a time. Deflate makes no more than 64 MiB of them.
const PIECE: usize = 64 << 10;

/// Bytes in memory that cannot be read once an interrupt is raised.
pub struct Watched<'a> {
    bytes: Cursor<&'a [u8]>,
    interrupt: &'a Interrupt,
}

impl<'a> Watched<'a> {
    pub fn new(bytes: &'a [u8], interrupt: &'a Interrupt) -> Self {
        Self { bytes: Cursor::new(bytes), interrupt }
    }

    fn check(&self) -> io::Result<()> {
        // `ErrorKind::Interrupted` would ask the decoder to try again.
        if self.interrupt.is_raised() { Err(io::Error::other("interrupted")) } else { Ok(()) }
    }
}

impl Read for Watched<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.check()?;
        self.bytes.read(buffer)
    }

    /// The default would grow the buffer to twice the size.
    fn read_to_end(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        self.check()?;
        self.bytes.read_to_end(buffer)
    }
}

impl BufRead for Watched<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.check()?;
        let rest = self.bytes.fill_buf()?;
        Ok(&rest[..rest.len().min(PIECE)])
    }

    fn consume(&mut self, count: usize) {
        self.bytes.consume(count);
    }
}

impl Seek for Watched<'_> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(place)
    }
}
