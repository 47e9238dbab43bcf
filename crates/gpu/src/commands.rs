//! The commands that draw one band of a script.

use std::ops::Range;

use wgpu::{BindingResource, BufferUsages};

use crate::gpu::{Context, Kept};
use crate::layouts::{JOB_BYTES, bind};
use crate::pipelines::Faces;
use crate::script::{Dispatch, Run, Script, Shading};
use crate::workspace::{BATCH_BYTES, COUNTER_BYTES, Needs, Room};

/// Some rows of the raster.
pub struct Band {
    pub rows: Range<u32>,
    /// The rows of the visibility buffer, which the last band may not fill.
    pub height: u32,
    /// The most fragments.
    pub capacity: u32,
    pub output_bytes: u64,
}

/// Draws a band. The buffer that it returns will hold the output, and then the counters.
pub fn submit(
    context: &Context,
    kept: &mut Kept,
    script: &Script,
    pool: &wgpu::Buffer,
    band: &Band,
) -> (wgpu::Buffer, Option<wgpu::SubmissionIndex>) {
    let needs = Needs {
        size: [script.size[0], band.height],
        samples: script.samples,
        fragments: band.capacity.into(),
        batches: batches(script).len() as u64,
        output_bytes: band.output_bytes,
    };
    let room = kept.workspace.room(context, &needs);
    let jobs = context.filled_buffer(&jobs(script, band), BufferUsages::UNIFORM);
    let job = wgpu::BufferBinding { buffer: &jobs, offset: 0, size: JOB_BYTES.try_into().ok() };
    let buffers = [
        BindingResource::Buffer(job),
        kept.heap.buffer(context).as_entire_binding(),
        pool.as_entire_binding(),
    ];
    let samplers = context.layouts.samplers.iter().map(BindingResource::Sampler);
    let common = bind(&context.device, &context.layouts.common, buffers.into_iter().chain(samplers));

    let mut encoder = context.device.create_command_encoder(&Default::default());
    Commands { script, band, room: &room, common }.encode(&mut encoder);
    let readable = kept.workspace.lend(context, band.output_bytes + COUNTER_BYTES);
    encoder.copy_buffer_to_buffer(&room.output, 0, &readable, 0, band.output_bytes);
    encoder.copy_buffer_to_buffer(&room.counters, 0, &readable, band.output_bytes, COUNTER_BYTES);
    (readable, context.queue.submit([encoder.finish()]))
}

fn batches(script: &Script) -> &[Dispatch] {
    script.shading.as_ref().map_or(&[], |shading| &shading.batches)
}

/// The `Job` of `wgsl/common.wgsl` for each writer, for each batch, and for dimming. Other steps take the first.
fn jobs(script: &Script, band: &Band) -> Vec<u32> {
    let mut words = Vec::new();
    let dim = script.shading.iter().flat_map(|shading| &shading.dim);
    for dispatch in script.writers.iter().chain(batches(script)).chain(dim) {
        words.extend(dispatch.uniforms);
        words.extend([script.size[0], band.rows.start, band.rows.len() as u32, script.scale, band.capacity]);
        words.extend(script.draws);
        words.extend([batches(script).len() as u32, dispatch.batch]);
        words.resize(words.len().next_multiple_of(JOB_BYTES as usize / 4), 0);
    }
    words.resize(words.len().max(JOB_BYTES as usize / 4), 0);
    words
}

struct Commands<'a> {
    script: &'a Script,
    band: &'a Band,
    room: &'a Room,
    common: wgpu::BindGroup,
}

impl Commands<'_> {
    /// The table of contents of a band.
    fn encode(&self, encoder: &mut wgpu::CommandEncoder) {
        let Self { script, room, .. } = *self;
        encoder.clear_buffer(&room.counters, 0, None);
        self.rasterize(encoder, &script.opaque, false);
        match &script.shading {
            Some(shading) => self.shade(encoder, shading),
            None => encoder.clear_buffer(&room.output, 0, Some(self.band.output_bytes)),
        }

        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (job, writer) in script.writers.iter().enumerate() {
            self.for_pixels(&mut pass, writer, job, script.scale);
        }
    }

    fn rasterize(&self, encoder: &mut wgpu::CommandEncoder, runs: &[Run], is_translucent: bool) {
        let target = &self.room.target;
        let ids = [Some(wgpu::RenderPassColorAttachment {
            view: &target.ids,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })];
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: if is_translucent { &[] } else { &ids },
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &target.depths,
                depth_ops: (!is_translucent).then(Default::default),
                stencil_ops: None,
            }),
            ..Default::default()
        });

        // The viewport is the whole raster, so that positions snap alike in every band.
        let [width, height] = self.script.size;
        let rows = &self.band.rows;
        pass.set_viewport(0.0, -(rows.start as f32), width as f32, height as f32, 0.0, 1.0);
        pass.set_scissor_rect(0, 0, width, rows.len() as u32);
        pass.set_bind_group(0, &self.common, &[0]);
        if is_translucent {
            pass.set_bind_group(1, &self.room.group, &[]);
        }
        for Run { bound, ids, faces } in runs.iter().filter(|run| !run.ids.is_empty()) {
            let instance = u32::from(*faces == Faces::Back);
            pass.set_pipeline(&bound.pipeline);
            pass.set_bind_group(2, &bound.images, &[]);
            pass.draw(3 * ids.start..3 * ids.end, instance..instance + 1);
        }
    }

    fn shade(&self, encoder: &mut wgpu::CommandEncoder, shading: &Shading) {
        let Self { script, band, room, .. } = *self;
        encoder.clear_buffer(&room.heads, 0, Some(4 * u64::from(script.size[0]) * band.rows.len() as u64));
        if !script.translucent.is_empty() {
            self.rasterize(encoder, &script.translucent, true);
        }

        let mut pass = encoder.begin_compute_pass(&Default::default());
        self.for_pixels(&mut pass, &shading.gather, 0, 1);
        self.for_items(&mut pass, &shading.allot, 0, shading.batches.len() as u32);
        self.for_items(&mut pass, &shading.sort, 0, band.capacity);
        drop(pass);
        encoder.copy_buffer_to_buffer(&room.counters, 0, &room.sizes, 0, room.counters.size());

        let mut pass = encoder.begin_compute_pass(&Default::default());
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

    fn for_pixels(&self, pass: &mut wgpu::ComputePass, dispatch: &Dispatch, job: usize, scale: u32) {
        self.prepare(pass, dispatch, job);
        let [across, down] =
            [self.script.size[0], self.band.rows.len() as u32].map(|side| (side / scale).div_ceil(8));
        pass.dispatch_workgroups(across, down, 1);
    }

    fn for_items(&self, pass: &mut wgpu::ComputePass, dispatch: &Dispatch, job: usize, count: u32) {
        self.prepare(pass, dispatch, job);
        pass.dispatch_workgroups(count.div_ceil(64), 1, 1);
    }

    fn prepare(&self, pass: &mut wgpu::ComputePass, dispatch: &Dispatch, job: usize) {
        pass.set_pipeline(&dispatch.bound.pipeline);
        pass.set_bind_group(0, &self.common, &[job as u32 * JOB_BYTES as u32]);
        pass.set_bind_group(1, &self.room.group, &[]);
        pass.set_bind_group(2, &dispatch.bound.images, &[]);
    }
}
