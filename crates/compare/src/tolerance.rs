//! What counts as agreeing.

use rastrum_io::OptionName;

use crate::error::{Error, require};

/// How far two pictures may differ. With no limit they must be the same; with several, all must hold.
#[derive(Clone, Debug, Default)]
pub struct Tolerance {
    /// The difference in a channel, out of 255, that a pixel may have without counting.
    pub max_difference: Option<f32>,
    /// How many pixels may differ by more than that.
    pub max_pixels: Option<u32>,
    /// The least peak signal-to-noise ratio, in decibels.
    pub min_psnr: Option<f64>,
    /// The least structural similarity, where 1 is the same.
    pub min_ssim: Option<f64>,
}

impl Tolerance {
    /// Refuses limits that make no sense.
    pub fn validate(&self) -> Result<(), Error> {
        require(
            self.max_difference.is_none_or(|steps| steps >= 0.0),
            format_args!("{} must not be negative", OptionName("max_difference")),
        )?;
        require(
            self.min_ssim.is_none_or(|score| score <= 1.0),
            format_args!("{} must be at most 1", OptionName("min_ssim")),
        )
    }
}
