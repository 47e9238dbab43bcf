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

/// The bytes in each of a tray's buffers.
#[derive(Clone, Copy, PartialEq)]
pub struct Sizes {
    pub jobs: u64,
    pub pool: u64,
    pub readable: u64,
}

impl Sizes {
    /// A buffer that is bound may not be empty.
    const LEAST: Self = Self { jobs: 4, pool: 4, readable: 4 };

    fn max(self, other: Self) -> Self {
        Self {
            jobs: self.jobs.max(other.jobs),
            pool: self.pool.max(other.pool),
            readable: self.readable.max(other.readable),
        }
    }
}

impl Tray {
    fn new(context: &Context, heap: &wgpu::Buffer, Sizes { jobs, pool, readable }: Sizes) -> Self {
        let jobs = context.buffer(jobs, BufferUsages::UNIFORM);
        let pool = context.buffer(pool, BufferUsages::STORAGE);
        let readable = context.buffer(readable, BufferUsages::MAP_READ);

        let job = wgpu::BufferBinding { buffer: &jobs, offset: 0, size: JOB_BYTES.try_into().ok() };
        let buffers = [BindingResource::Buffer(job), heap.as_entire_binding(), pool.as_entire_binding()];
        let samplers = context.layouts.samplers.iter().map(BindingResource::Sampler);
        let common = context.bind(&context.layouts.common, buffers.into_iter().chain(samplers));
        Self { jobs, pool, readable, common, heap: heap.clone() }
    }

    fn sizes(&self) -> Sizes {
        Sizes { jobs: self.jobs.size(), pool: self.pool.size(), readable: self.readable.size() }
    }
}

/// Those that no band is using.
#[derive(Default)]
pub struct Trays(Vec<Tray>);

impl Trays {
    /// One with at least so many `bytes`.
    pub fn lend(&mut self, context: &Context, heap: &wgpu::Buffer, bytes: Sizes) -> Tray {
        // The heap moves when it grows.
        self.0.retain(|tray| tray.heap == *heap);
        let spare = self.0.pop();
        let had = spare.as_ref().map_or(Sizes::LEAST, Tray::sizes);
        let sizes = had.max(bytes);
        spare.filter(|_| sizes == had).unwrap_or_else(|| Tray::new(context, heap, sizes))
    }

    pub fn take_back(&mut self, tray: Tray) {
        self.0.push(tray);
    }
}
