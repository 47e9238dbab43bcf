//! The numbers in the rows of a PLY file, as text or in either byte order.

use super::header::{Property, Scalar};
use crate::Cause;
use crate::text::{Fault, Words};

/// A position among the rows.
pub(super) trait Values<'a>: Copy + Send + Sync {
    fn offset(&self) -> usize;

    /// Moves to the start of the next row.
    fn start_row(&mut self) {}

    fn next(&mut self, scalar: Scalar) -> Result<f64, Fault>;

    /// Moves past a row without reading it. False if the file ends first.
    fn skip_row(&mut self, properties: &[Property]) -> bool;

    /// Moves past `count` rows at once, if they are all of one length and all there.
    fn leap(&mut self, _properties: &[Property], _count: usize) -> bool {
        false
    }

    /// Moves past what is left of a row.
    fn end_row(&mut self) {}

    /// The bytes that are left.
    fn remaining(&self) -> &'a [u8];

    #[cold]
    fn fault(&self, message: std::fmt::Arguments) -> Fault {
        Fault::new(self.offset(), Cause::invalid(message))
    }

    /// The length of a list. Every item takes at least a byte.
    #[inline]
    fn length(&mut self, scalar: Scalar) -> Result<usize, Fault> {
        let length = self.next(scalar)?;
        if f64::from(length as u32) != length || length as usize > self.remaining().len() {
            return Err(self.fault(format_args!("the file does not hold a list of length {length}")));
        }
        Ok(length as u32 as usize)
    }
}

/// Text in which each row has a line of its own, so that rows are found without being read.
impl<'a> Values<'a> for Words<'a> {
    fn offset(&self) -> usize {
        self.offset()
    }

    #[inline]
    fn start_row(&mut self) {
        self.start_line();
    }

    #[inline]
    fn next(&mut self, scalar: Scalar) -> Result<f64, Fault> {
        if !scalar.is_float()
            && self.has_word()
            && let Some((integer, length)) = self.leading_integer().filter(|found| self.ends_after(found.1))
        {
            self.advance(length);
            return Ok(integer as f64);
        }
        self.number()
    }

    #[inline]
    fn skip_row(&mut self, _: &[Property]) -> bool {
        let is_there = self.start_line();
        self.end_line();
        is_there
    }

    #[inline]
    fn end_row(&mut self) {
        self.end_line();
    }

    fn remaining(&self) -> &'a [u8] {
        self.remaining()
    }
}

/// Text in which a line break is a space like any other.
#[derive(Clone, Copy)]
pub(super) struct Unlined<'a>(pub Words<'a>);

impl<'a> Values<'a> for Unlined<'a> {
    fn offset(&self) -> usize {
        self.0.offset()
    }

    fn start_row(&mut self) {
        self.0.start_line();
    }

    #[inline]
    fn next(&mut self, scalar: Scalar) -> Result<f64, Fault> {
        self.0.start_line();
        self.0.next(scalar)
    }

    fn skip_row(&mut self, properties: &[Property]) -> bool {
        properties.iter().all(|property| {
            let items = property.length.map_or(Some(1), |scalar| self.length(scalar).ok());
            items.is_some_and(|items| (0..items).all(|_| self.0.start_line() && !self.0.word().is_empty()))
        })
    }

    fn remaining(&self) -> &'a [u8] {
        self.0.remaining()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Binary<'a, const BIG_ENDIAN: bool>(pub &'a [u8]);

impl<const BIG_ENDIAN: bool> Binary<'_, BIG_ENDIAN> {
    /// The next bytes, least significant first.
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let Some((&(mut bytes), rest)) = self.0.split_first_chunk::<N>() else {
            return Err(self.fault(format_args!("the file ends within a row")));
        };
        self.0 = rest;
        if BIG_ENDIAN {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl<'a, const BIG_ENDIAN: bool> Values<'a> for Binary<'a, BIG_ENDIAN> {
    /// Faults in binary files have no line.
    fn offset(&self) -> usize {
        0
    }

    #[inline(always)]
    fn next(&mut self, scalar: Scalar) -> Result<f64, Fault> {
        Ok(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.take()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.take()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.take()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.take()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.take()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.take()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.take()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.take()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.take()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.take()?),
        })
    }

    #[inline]
    fn skip_row(&mut self, properties: &[Property]) -> bool {
        properties.iter().all(|property| {
            let items = match property.length {
                None => Some(1),
                // A fast path for the usual type, since rows can only be found one after another.
                Some(Scalar::U8) => self.0.split_off_first().map(|&length| length.into()),
                Some(scalar) => self.length(scalar).ok(),
            };
            items.and_then(|items| self.0.split_off(..items.saturating_mul(property.scalar.size()))).is_some()
        })
    }

    fn leap(&mut self, properties: &[Property], count: usize) -> bool {
        let size = |property: &Property| property.length.is_none().then(|| property.scalar.size());
        let row: Option<usize> = properties.iter().map(size).sum();
        row.and_then(|row| self.0.split_off(..row.saturating_mul(count))).is_some()
    }

    fn remaining(&self) -> &'a [u8] {
        self.0
    }
}
