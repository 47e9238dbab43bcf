//! Depth as a 16-bit PNG.

use std::io::{self, Write};

use super::write_gray16_png;
use crate::OptionName;

/// Writes each depth as a whole number of steps. Returns whether all fitted; one that does not is 0.
pub fn write_depth_png(
    out: impl Write,
    size: [u32; 2],
    depths: &[f32],
    steps_per_unit: f64,
) -> io::Result<bool> {
    let mut all_fit = true;
    let in_steps = |&depth: &f32| {
        let steps = u16::try_from((f64::from(depth) * steps_per_unit).round() as i64).unwrap_or(0);
        all_fit &= steps != 0 || depth == 0.0;
        steps
    };
    let steps: Vec<_> = depths.iter().map(in_steps).collect();
    write_gray16_png(out, size, &steps)?;
    Ok(all_fit)
}

/// What to tell the user if [`write_depth_png`] met a depth that did not fit.
pub fn depth_png_warning(steps_per_unit: f64) -> String {
    format!(
        "depths outside {} to {} do not fit a 16-bit PNG and are written as 0; {} changes the range",
        0.5 / steps_per_unit,
        f64::from(u16::MAX) / steps_per_unit,
        OptionName("depth_scale")
    )
}
