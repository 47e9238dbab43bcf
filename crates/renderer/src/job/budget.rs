//! Sharing the memory limit between a model, its series and the frames.

use crate::{Error, Outputs, Settings};

/// The bytes that are left of a memory limit.
#[derive(Clone, Copy, Debug)]
pub struct Budget(pub u64);

impl Budget {
    /// Counts bytes against the limit. Call it before allocating them.
    pub fn charge(&mut self, bytes: u64) -> Result<(), Error> {
        self.0 = self.0.checked_sub(bytes).ok_or(Error::Memory(self.0))?;
        Ok(())
    }

    /// Counts the buffers of one frame.
    pub fn charge_frame(&mut self, settings: &Settings) -> Result<(), Error> {
        self.charge(pixels(settings.size) * bytes_per_pixel(settings.outputs))
    }
}

pub fn pixels([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

fn bytes_per_pixel(outputs: Outputs) -> u64 {
    let Outputs { color, linear, depth, normals, ids, triangles, barycentrics } = outputs;
    let sizes =
        [(color, 4), (linear, 16), (depth, 4), (normals, 12), (ids, 4), (triangles, 4), (barycentrics, 12)];
    sizes.into_iter().filter_map(|(is_wanted, bytes)| is_wanted.then_some(bytes)).sum()
}
