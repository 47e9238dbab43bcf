//! Sharing the memory limit between a model, its series and the frames.

use rastrum_pipeline::Settings;

use crate::Error;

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
        self.charge(frame_bytes(settings))
    }
}

pub fn pixels([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

/// What the buffers of one frame take.
pub fn frame_bytes(settings: &Settings) -> u64 {
    pixels(settings.size) * settings.outputs.layers().map(|layer| layer.pixel_bytes() as u64).sum::<u64>()
}
