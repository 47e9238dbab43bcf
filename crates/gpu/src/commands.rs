//! The commands that draw one band.

use std::ops::Range;

use crate::Gpu;
use crate::layouts::JOB_BYTES;
use crate::pipelines::Faces;
use crate::script::{Dispatch, Run, Script, Shading};
use crate::tray::{Sizes, Tray};
use crate::workspace::{BATCH_BYTES, COUNTER_BYTES, Needs, Room};

/// The same rows of the rasters of one or more views.
pub struct Band {
    pub views: u32,
    pub rows: Range<u32>,
    /// The rows of the visibility buffer, which the band may not fill.
    pub height: u32,
    /// The most fragments.
    pub capacity: u32,
    /// The output of each view.
    pub view_bytes: u64,
}

impl Band {
    pub fn pixels(&self, script: &Script) -> u64 {
        u64::from(self.views * script.size[0]) * self.rows.len() as u64
    }

    pub fn output_bytes(&self) -> u64 {
        u64::from(self.views) * self.view_bytes
    }
}

/// Draws a band, with a script for each of its views. The tray will hold what has been drawn.
pub fn submit(gpu: &Gpu, scripts: &[&Script], band: &Band) -> (Tray, Option<wgpu::SubmissionIndex>) {
    let context = &gpu.context;
    let script = scripts[0];
    let pool_words = longest_pool(scripts.iter().copied());
    let jobs = jobs(script, band, pool_words);
    let mut pool = vec![0; scripts.len() * pool_words];
    for (own, script) in pool.chunks_mut(pool_words).zip(scripts) {
        own[..script.pool.len()].copy_from_slice(&script.pool);
    }
    let needs = Needs {
        size: [script.size[0], band.height],
        samples: script.samples,
        fragments: band.capacity.into(),
        batches: batches(script).len() as u64 * u64::from(band.views),
        output_bytes: band.output_bytes(),
    };
    let (room, tray) = {
        let kept = &mut *gpu.kept();
        kept.counts.submissions += 1;
        let bytes = Sizes {
            jobs: 4 * jobs.len() as u64,
            pool: 4 * pool.len() as u64,
            readable: needs.output_bytes + COUNTER_BYTES,
        };
        (kept.workspace.room(context, &needs), kept.trays.lend(context, kept.heap.buffer(context), bytes))
    };
    context.queue.write_buffer(&tray.jobs, 0, bytemuck::cast_slice(&jobs));
    context.queue.write_buffer(&tray.pool, 0, bytemuck::cast_slice(&pool));

    let mut encoder = context.device.create_command_encoder(&Default::default());
    Commands { script, scripts, band, room: &room, common: &tray.common }.encode(&mut encoder);
    encoder.copy_buffer_to_buffer(&room.output, 0, &tray.readable, 0, needs.output_bytes);
    encoder.copy_buffer_to_buffer(&room.counters, 0, &tray.readable, needs.output_bytes, COUNTER_BYTES);
    (tray, context.queue.submit([encoder.finish()]))
}

/// The words of the pool that each of some views gets. It is a round number, so that buffers seldom grow.
pub fn longest_pool<'a>(scripts: impl Iterator<Item = &'a Script>) -> usize {
    scripts.map(|script| script.pool.len()).fold(1, usize::max).next_multiple_of(1024)
}

fn batches(script: &Script) -> &[Dispatch] {
    script.shading.as_ref().map_or(&[], |shading| &shading.batches)
}

/// The `Job` of `wgsl/common.wgsl` for each writer, for each batch, and for dimming. Other steps take the first.
fn jobs(script: &Script, band: &Band, pool_words: usize) -> Vec<u32> {
    let mut words = Vec::new();
    let dim = script.shading.iter().flat_map(|shading| &shading.dim);
    for dispatch in script.writers.iter().chain(batches(script)).chain(dim) {
        words.extend(dispatch.uniforms);
        words.extend([script.size[0], band.rows.start, band.rows.len() as u32, script.scale, band.capacity]);
        words.extend(script.draws);
        words.extend([batches(script).len() as u32, dispatch.batch]);
        words.extend([band.views, pool_words as u32, (band.view_bytes / 4) as u32]);
        words.resize(words.len().next_multiple_of(JOB_BYTES as usize / 4), 0);
    }
    words.resize(words.len().max(JOB_BYTES as usize / 4), 0);
    words
}

struct Commands<'a> {
    /// The first, which stands for all but in what they rasterise.
    script: &'a Script,
    scripts: &'a [&'a Script],
    band: &'a Band,
    room: &'a Room,
    common: &'a wgpu::BindGroup,
}

impl Commands<'_> {
    /// The table of contents of a band.
    fn encode(&self, encoder: &mut wgpu::CommandEncoder) {
        let Self { script, room, .. } = *self;
        encoder.clear_buffer(&room.counters, 0, None);
        self.rasterize(encoder, false);
        match &script.shading {
            Some(shading) => self.shade(encoder, shading),
            None => encoder.clear_buffer(&room.output, 0, Some(self.band.output_bytes())),
        }

        let mut pass = self.begin_compute_pass(encoder);
        for (job, writer) in script.writers.iter().enumerate() {
            self.for_pixels(&mut pass, writer, job, script.scale);
        }
    }

    fn rasterize(&self, encoder: &mut wgpu::CommandEncoder, is_translucent: bool) {
        let ids = [Some(wgpu::RenderPassColorAttachment {
            view: &self.room.ids,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })];
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: if is_translucent { &[] } else { &ids },
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.room.depths,
                depth_ops: (!is_translucent).then(Default::default),
                stencil_ops: None,
            }),
            ..Default::default()
        });

        let [width, height] = self.script.size;
        let rows = &self.band.rows;
        let row_count = rows.len() as u32;
        pass.set_bind_group(0, self.common, &[0]);
        if is_translucent {
            pass.set_bind_group(1, &self.room.group, &[]);
        }

        let mut last = None;
        for (script, view) in self.scripts.iter().zip(0..) {
            // The viewport is a view's whole raster, so that positions snap alike in every band.
            let top = (view * height) as f32 - rows.start as f32;
            pass.set_viewport(0.0, top, width as f32, height as f32, 0.0, 1.0);
            pass.set_scissor_rect(0, view * row_count, width, row_count);
            let runs = if is_translucent { &script.translucent } else { &script.opaque };
            for Run { bound, ids, faces } in runs.iter().filter(|run| !run.ids.is_empty()) {
                if last.replace(bound) != Some(bound) {
                    pass.set_pipeline(&bound.pipeline);
                    pass.set_bind_group(2, &bound.images, &[]);
                }
                let instance = 2 * view + u32::from(*faces == Faces::Back);
                pass.draw(3 * ids.start..3 * ids.end, instance..instance + 1);
            }
        }
    }

    fn shade(&self, encoder: &mut wgpu::CommandEncoder, shading: &Shading) {
        let Self { script, band, room, .. } = *self;
        encoder.clear_buffer(&room.heads, 0, Some(4 * band.pixels(script)));
        if shading.dim.is_some() {
            self.rasterize(encoder, true);
        }

        let mut pass = self.begin_compute_pass(encoder);
        self.for_pixels(&mut pass, &shading.gather, 0, 1);
        self.for_items(&mut pass, &shading.allot, 0, shading.batches.len() as u32 * band.views);
        self.for_items(&mut pass, &shading.sort, 0, band.capacity);
        drop(pass);
        encoder.copy_buffer_to_buffer(&room.counters, 0, &room.sizes, 0, room.counters.size());

        let mut pass = self.begin_compute_pass(encoder);
        for (batch, job) in shading.batches.iter().zip(script.writers.len()..) {
            self.prepare(&mut pass, batch, job);
            pass.dispatch_workgroups_indirect(
                &room.sizes,
                COUNTER_BYTES + BATCH_BYTES * u64::from(batch.batch),
            );
        }
        if let Some(dim) = &shading.dim {
            self.for_items(&mut pass, dim, script.writers.len() + shading.batches.len(), band.capacity);
        }
    }

    fn begin_compute_pass<'e>(&self, encoder: &'e mut wgpu::CommandEncoder) -> wgpu::ComputePass<'e> {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(1, &self.room.group, &[]);
        pass
    }

    fn for_pixels(&self, pass: &mut wgpu::ComputePass, dispatch: &Dispatch, job: usize, scale: u32) {
        self.prepare(pass, dispatch, job);
        let [across, down] =
            [self.script.size[0], self.band.rows.len() as u32].map(|side| (side / scale).div_ceil(8));
        pass.dispatch_workgroups(across, down, self.band.views);
    }

    fn for_items(&self, pass: &mut wgpu::ComputePass, dispatch: &Dispatch, job: usize, count: u32) {
        self.prepare(pass, dispatch, job);
        pass.dispatch_workgroups(count.div_ceil(64), 1, 1);
    }

    fn prepare(&self, pass: &mut wgpu::ComputePass, dispatch: &Dispatch, job: usize) {
        pass.set_pipeline(&dispatch.bound.pipeline);
        pass.set_bind_group(0, self.common, &[job as u32 * JOB_BYTES as u32]);
        pass.set_bind_group(2, &dispatch.bound.images, &[]);
    }
}
