//! The buffers that carry a band to the GPU and back. Each band that is under way has its own.

use wgpu::{BindingResource, BufferUsages};

use crate::gpu::Context;
use crate::layouts::JOB_BYTES;

pub struct Tray {
    pub jobs: wgpu::Buffer,
    pub pool: wgpu::Buffer,
    /// The host reads the output here, and then the counters.
    pub readable: wgpu::Buffer,
    /// The first group of bindings.
    pub common: wgpu::BindGroup,
    heap: wgpu::Buffer,
}

impl Tray {
    fn new(context: &Context, heap: &wgpu::Buffer, [jobs, pool, readable]: [u64; 3]) -> Self {
        let jobs = context.buffer(jobs, BufferUsages::UNIFORM);
        let pool = context.buffer(pool, BufferUsages::STORAGE);
        let readable = context.buffer(readable, BufferUsages::MAP_READ);

        let job = wgpu::BufferBinding { buffer: &jobs, offset: 0, size: JOB_BYTES.try_into().ok() };
        let buffers = [BindingResource::Buffer(job), heap.as_entire_binding(), pool.as_entire_binding()];
        let samplers = context.layouts.samplers.iter().map(BindingResource::Sampler);
        let common = context.bind(&context.layouts.common, buffers.into_iter().chain(samplers));
        Self { jobs, pool, readable, common, heap: heap.clone() }
    }

    fn sizes(&self) -> [u64; 3] {
        [&self.jobs, &self.pool, &self.readable].map(wgpu::Buffer::size)
    }
}

/// Those that no band is using.
#[derive(Default)]
pub struct Trays(Vec<Tray>);

impl Trays {
    /// One with at least so many `bytes` for the jobs, for the pool and for reading.
    pub fn lend(&mut self, context: &Context, heap: &wgpu::Buffer, bytes: [u64; 3]) -> Tray {
        // The heap moves when it grows.
        self.0.retain(|tray| tray.heap == *heap);
        let spare = self.0.pop();
        let had = spare.as_ref().map_or([4; 3], Tray::sizes);
        let sizes = [0, 1, 2].map(|buffer| had[buffer].max(bytes[buffer]));
        spare.filter(|_| sizes == had).unwrap_or_else(|| Tray::new(context, heap, sizes))
    }

    pub fn take_back(&mut self, tray: Tray) {
        self.0.push(tray);
    }
}
