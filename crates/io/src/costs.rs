//! What the readers count against the limit on memory.

use crate::Cause;
use crate::context::Context;

/// The bytes that a part takes however small it is, in the reader's tables and the model. What a scene
/// and its clusters add is charged for every format alike, once the model is read.
pub(crate) const PART: usize = 1536;

/// Counts one more part, before its mesh is made.
pub(crate) fn charge_part(context: &Context) -> Result<(), Cause> {
    context.charge::<u8>(PART)
}

/// Counts a table as it grows, since its final size is not known beforehand.
#[derive(Default)]
pub(crate) struct Meter {
    charged: usize,
}

impl Meter {
    /// How many entries a table may gain between two readings.
    pub const STRIDE: usize = 1 << 14;

    /// Charges what the table has gained since the last reading.
    pub fn read(&mut self, bytes: usize, context: &Context) -> Result<(), Cause> {
        context.charge::<u8>(bytes.saturating_sub(self.charged))?;
        self.charged = self.charged.max(bytes);
        Ok(())
    }
}

/// The bytes that a vector has taken.
pub(crate) fn allocated_bytes<T>(values: &Vec<T>) -> usize {
    values.capacity() * size_of::<T>()
}
