//! NumPy's array format, version 1.0.

use std::io::{self, Write};

use super::invalid;

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The data starts at a multiple of this.
const ALIGNMENT: usize = 64;

/// A type of number that an array can hold.
pub trait NpyElement: Copy {
    /// NumPy's name for its little-endian form.
    const DESCRIPTOR: &str;

    /// That form.
    fn to_le_bytes(self) -> [u8; 4];
}

impl NpyElement for f32 {
    const DESCRIPTOR: &str = "<f4";

    fn to_le_bytes(self) -> [u8; 4] {
        self.to_le_bytes()
    }
}

impl NpyElement for u32 {
    const DESCRIPTOR: &str = "<u4";

    fn to_le_bytes(self) -> [u8; 4] {
        self.to_le_bytes()
    }
}

/// Writes an array for `numpy.load`. In `values`, the last index of `shape` changes fastest.
pub fn write_npy<T: NpyElement>(mut out: impl Write, shape: &[usize], values: &[T]) -> io::Result<()> {
    if shape.iter().try_fold(1_usize, |count, &side| count.checked_mul(side)) != Some(values.len()) {
        return Err(invalid(format!("{} values do not make an array of shape {shape:?}", values.len())));
    }
    let sides: String = shape.iter().map(|side| format!("{side},")).collect();
    let header = format!("{{'descr': '{}', 'fortran_order': False, 'shape': ({sides})}}", T::DESCRIPTOR);
    let start = MAGIC.len() + size_of::<u16>();
    let padded = (start + header.len() + 1).next_multiple_of(ALIGNMENT) - start;
    let length = u16::try_from(padded).map_err(|_| invalid("the array has too many dimensions"))?;
    out.write_all(&[MAGIC, &length.to_le_bytes(), format!("{header:0$}\n", padded - 1).as_bytes()].concat())?;
    let mut bytes = Vec::new();
    for chunk in values.chunks(1 << 16) {
        bytes.clear();
        bytes.extend(chunk.iter().map(|value| value.to_le_bytes()));
        out.write_all(bytes.as_flattened())?;
    }
    out.flush()
}
