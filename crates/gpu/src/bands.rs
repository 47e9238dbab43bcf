//! Running a script in bands that fit the device's buffers, and reading them back.
//!
//! How many fragments a band has is known only once it is drawn. If they did not fit, it is drawn again
//! with more room or with fewer rows, and the next pictures start with as much.

use std::sync::mpsc;

use rastrum_pipeline::Error;
use rastrum_scene::Interrupt;

use crate::commands::{Band, submit};
use crate::script::Script;
use crate::workspace::{COUNTER_BYTES, FRAGMENT_BYTES};
use crate::{Gpu, GpuError, MAX_LAYERS};

/// A band has at most this many pixels, which a picture of 1920×1080 fits.
const MOST_PIXELS: u64 = 1 << 21;
/// One dispatch reaches no more.
const MOST_FRAGMENTS: u64 = 65535 * 64;
/// A band gets this many times the room that the fullest one so far would have needed.
const HEADROOM: f64 = 1.25;

impl Gpu {
    /// Fills whole layers, in the order in which the script writes them.
    pub(crate) fn run(
        &self,
        script: &Script,
        layers: &mut [&mut [u8]],
        interrupt: &Interrupt,
    ) -> Result<(), Error> {
        let context = &self.context;
        let largest = context.largest_buffer;
        GpuError::unless_within("the bytes of the uniforms", 4 * script.pool.len() as u64, largest)?;
        let pool = context.filled_buffer(&script.pool, wgpu::BufferUsages::STORAGE);

        // Bands are made of whole rows of the picture.
        let picture_rows = u64::from(script.size[1] / script.scale);
        let row_pixels = u64::from(script.size[0] * script.scale);
        let row_bytes = layers.iter().map(|layer| layer.len() as u64).sum::<u64>() / picture_rows;
        let most_fragments = MOST_FRAGMENTS.min(largest / FRAGMENT_BYTES);
        GpuError::unless_within("the bytes of one row", row_bytes + COUNTER_BYTES, largest)?;
        let most_rows =
            (MOST_PIXELS / row_pixels).clamp(1, picture_rows).min((largest - COUNTER_BYTES) / row_bytes);

        let is_shaded = script.shading.is_some();
        let mut density = if is_shaded { self.kept().densities.expected(script.size) } else { 0.0 };
        let mut fullest = 0.0;
        let mut row = 0;
        while row < picture_rows {
            if interrupt.is_raised() {
                return Err(Error::Interrupted);
            }
            let row_fragments = (row_pixels as f64 * density * HEADROOM).ceil() as u64;
            let height = (most_fragments / row_fragments.max(1)).clamp(1, most_rows);
            let rows = height.min(picture_rows - row);
            let band = Band {
                rows: row as u32 * script.scale..(row + rows) as u32 * script.scale,
                height: height as u32 * script.scale,
                capacity: (rows * row_fragments).min(most_fragments) as u32,
                output_bytes: rows * row_bytes,
            };

            let fragments = self.draw_band(script, &pool, &band, layers)?;
            let found = fragments as f64 / (rows * row_pixels) as f64;
            fullest = found.max(fullest);
            if fragments <= band.capacity.into() {
                row += rows;
                continue;
            }
            if rows == 1 {
                GpuError::unless_within("the fragments in one row", fragments, most_fragments)?;
            }
            density = found;
            self.kept().redrawn_bands += 1;
        }

        let mut kept = self.kept();
        kept.triangles += script.triangles();
        if is_shaded {
            kept.densities.remember(script.size, density, fullest);
        }
        Ok(())
    }

    /// Returns how many fragments the band has. Its pixels are written only if those fitted.
    fn draw_band(
        &self,
        script: &Script,
        pool: &wgpu::Buffer,
        band: &Band,
        layers: &mut [&mut [u8]],
    ) -> Result<u64, Error> {
        self.health()?;
        // Other threads may submit their pictures while this one waits for its own.
        let (buffer, submission) = submit(&self.context, &mut self.kept(), script, pool, band);
        let bytes = self.read(&buffer, band.output_bytes + COUNTER_BYTES, submission)?;

        let (mut output, counters) = bytes.split_at(band.output_bytes as usize);
        let [fragments, most_layers, _]: [u32; 3] = bytemuck::pod_read_unaligned(counters);
        if fragments <= band.capacity {
            for layer in layers {
                let row_bytes = layer.len() / (script.size[1] / script.scale) as usize;
                let [start, end] =
                    [band.rows.start, band.rows.end].map(|row| (row / script.scale) as usize * row_bytes);
                let (own, rest) = output.split_at(end - start);
                layer[start..end].copy_from_slice(own);
                output = rest;
            }
        }
        drop(bytes);
        buffer.unmap();
        self.kept().workspace.take_back(buffer);
        if most_layers as usize > MAX_LAYERS { Err(Error::Layers(MAX_LAYERS)) } else { Ok(fragments.into()) }
    }

    fn read(
        &self,
        buffer: &wgpu::Buffer,
        bytes: u64,
        submission_index: Option<wgpu::SubmissionIndex>,
    ) -> Result<wgpu::BufferView, GpuError> {
        let failure =
            |cause: &dyn std::fmt::Display| self.health().err().unwrap_or(GpuError::Lost(cause.to_string()));
        self.health()?;
        let (sender, receiver) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, ..bytes, move |result| _ = sender.send(result));
        let wait = wgpu::PollType::Wait { submission_index, timeout: None };
        self.context.device.poll(wait).map_err(|cause| failure(&cause))?;
        // Another thread's poll may be the one that calls back.
        receiver.recv().map_err(|cause| failure(&cause))?.map_err(|cause| failure(&cause))?;
        self.health()?;
        buffer.get_mapped_range(..bytes).map_err(|cause| failure(&cause))
    }
}
