//! Running scripts in bands that fit the device's buffers, and reading them back.
//!
//! A band is some rows of a large picture, or several small pictures that are alike, one below the other.
//! How many fragments it has is known only once it is drawn. If they did not fit, it is drawn again
//! with more room or with fewer rows, and the next pictures start with as much.

use std::sync::mpsc;

use rastrum_pipeline::{Error, Layer};
use rastrum_scene::Interrupt;

use crate::commands::{Band, longest_pool, submit};
use crate::gpu::Context;
use crate::script::Script;
use crate::workspace::{COUNTER_BYTES, FRAGMENT_BYTES};
use crate::{Gpu, GpuError, MAX_LAYERS};

/// A band has at most this many pixels, which a picture of 1920×1080 fits.
const MOST_PIXELS: u64 = 1 << 21;
/// Pictures share a band down to this row. Below it, floats would soon be coarser than the grid of corners.
const MOST_SHARED_ROWS: u32 = 4096;
/// One dispatch reaches no more.
const MOST_FRAGMENTS: u64 = 65535 * 64;
/// A band gets this many times the room that the fullest one so far would have needed.
const HEADROOM: f64 = 1.25;

/// A script with the layers that it fills, in the order in which it writes them.
pub struct View<'a> {
    pub script: &'a Script,
    layers: Vec<&'a mut [u8]>,
}

impl<'a> View<'a> {
    /// Takes its layers out of a frame's.
    pub fn new<'f: 'a>(script: &'a Script, buffers: &mut [&'f mut [u8]; Layer::ALL.len()]) -> Self {
        let take = |&(layer, _): &(Layer, usize)| std::mem::take(&mut buffers[layer as usize]);
        Self { script, layers: script.layers.iter().map(take).collect() }
    }

    /// Copies its part of a band's output.
    fn fill(&mut self, band: &Band, mut output: &[u8]) {
        let Script { size, scale, .. } = *self.script;
        for layer in &mut self.layers {
            let row_bytes = layer.len() / (size[1] / scale) as usize;
            let [start, end] = [band.rows.start, band.rows.end].map(|row| (row / scale) as usize * row_bytes);
            let (own, rest) = output.split_at(end - start);
            layer[start..end].copy_from_slice(own);
            output = rest;
        }
    }
}

/// The sizes that bands are cut by. They are made of whole rows of the picture, and not of the raster.
struct Cutter {
    scale: u32,
    picture_rows: u64,
    row_pixels: u64,
    row_bytes: u64,
    most_rows: u64,
    most_fragments: u64,
}

impl Cutter {
    fn new(context: &Context, views: &[View]) -> Result<Self, GpuError> {
        let script = views[0].script;
        let Script { size: [width, height], scale, .. } = *script;
        let largest = context.largest_buffer;
        let picture_rows = u64::from(height / scale);
        let row_pixels = u64::from(width * scale);
        let pixel_words: usize = script.layers.iter().map(|(_, words)| words).sum();
        let row_bytes = 4 * pixel_words as u64 * u64::from(width / scale);
        let pool_bytes = 4 * longest_pool(views.iter().map(|view| view.script)) as u64;
        GpuError::unless_within("the bytes of the uniforms", pool_bytes, largest)?;
        GpuError::unless_within("the bytes of one row", row_bytes + COUNTER_BYTES, largest)?;

        let shared_rows = MOST_SHARED_ROWS.min(context.limits.max_texture_dimension_2d);
        let most_views = u64::from(shared_rows / height).clamp(1, largest / pool_bytes);
        let most_rows = (MOST_PIXELS / row_pixels).clamp(1, most_views * picture_rows);
        Ok(Self {
            scale,
            picture_rows,
            row_pixels,
            row_bytes,
            most_rows: most_rows.min((largest - COUNTER_BYTES) / row_bytes),
            most_fragments: MOST_FRAGMENTS.min(largest / FRAGMENT_BYTES),
        })
    }

    /// The band from a row on, when so many views are left and a pixel has so many fragments.
    fn band(&self, row: u64, views_left: usize, density: f64) -> Band {
        let row_fragments = (self.row_pixels as f64 * density * HEADROOM).ceil() as u64;
        let room = (self.most_fragments / row_fragments.max(1)).clamp(1, self.most_rows);
        let rows = room.min(self.picture_rows - row);
        let most_views = if row == 0 { (room / self.picture_rows).max(1) } else { 1 };
        let views = most_views.min(views_left as u64);
        // Each new height needs new textures, so the views are rounded up to a power of two.
        let height = room.min(self.picture_rows) * views.next_power_of_two().min(most_views);
        Band {
            views: views as u32,
            rows: row as u32 * self.scale..(row + rows) as u32 * self.scale,
            height: height as u32 * self.scale,
            capacity: (views * rows * row_fragments).min(self.most_fragments) as u32,
            view_bytes: rows * self.row_bytes,
        }
    }
}

impl Gpu {
    /// Fills the layers of one or more views, whose scripts are [alike](Script::is_like).
    pub(crate) fn run(&self, mut views: &mut [View], interrupt: &Interrupt) -> Result<(), Error> {
        let script = views[0].script;
        let triangles: u64 = views.iter().map(|view| view.script.triangles()).sum();
        let cutter = Cutter::new(&self.context, views)?;
        let is_shaded = script.shading.is_some();
        let mut density = if is_shaded { self.kept().densities.expected(script.size) } else { 0.0 };
        let mut fullest = 0.0;
        let mut row = 0;
        while !views.is_empty() {
            if interrupt.is_raised() {
                return Err(Error::Interrupted);
            }
            let band = cutter.band(row, views.len(), density);
            let count = band.views as usize;
            let fragments = self.draw_band(&mut views[..count], &band)?;
            let found = fragments as f64 / band.pixels(script) as f64;
            fullest = found.max(fullest);

            if fragments > band.capacity.into() {
                if band.pixels(script) == cutter.row_pixels {
                    GpuError::unless_within("the fragments in one row", fragments, cutter.most_fragments)?;
                }
                density = found;
                self.kept().counts.redrawn_bands += 1;
            } else if band.rows.end < script.size[1] {
                row = (band.rows.end / script.scale).into();
            } else {
                row = 0;
                views = &mut views[count..];
            }
        }

        let mut kept = self.kept();
        kept.counts.triangles += triangles;
        if is_shaded {
            kept.densities.remember(script.size, density, fullest);
        }
        Ok(())
    }

    /// Returns how many fragments the band has. Its pixels are written only if those fitted.
    fn draw_band(&self, views: &mut [View], band: &Band) -> Result<u64, Error> {
        self.health()?;
        let scripts: Vec<_> = views.iter().map(|view| view.script).collect();
        // Other threads may submit their bands while this one waits for its own.
        let (tray, submission) = submit(self, &scripts, band);
        let bytes = self.read(&tray.readable, band.output_bytes() + COUNTER_BYTES, submission)?;

        let (output, counters) = bytes.split_at(band.output_bytes() as usize);
        let [fragments, most_layers, _]: [u32; 3] = bytemuck::pod_read_unaligned(counters);
        if fragments <= band.capacity {
            for (view, output) in views.iter_mut().zip(output.chunks(band.view_bytes as usize)) {
                view.fill(band, output);
            }
        }
        drop(bytes);
        tray.readable.unmap();
        self.kept().trays.take_back(tray);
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
