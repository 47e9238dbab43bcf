//! The textures and buffers that bands are drawn in. All pictures share them, since the queue runs one at a time.

use wgpu::{BindingResource, BufferUsages, TextureFormat};

use crate::gpu::Context;

/// A triangle's ID in two halves. `R32Uint` cannot be multisampled everywhere.
pub const ID_FORMAT: TextureFormat = TextureFormat::Rg16Uint;
pub const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

/// The sizes of the structs in `wgsl/work.wgsl`.
pub const FRAGMENT_BYTES: u64 = 64;
pub const COUNTER_BYTES: u64 = 12;
pub const BATCH_BYTES: u64 = 20;

/// A frame's passes have about this many sizes.
const MOST_TARGETS: usize = 8;

/// What one band needs.
pub struct Needs {
    pub size: [u32; 2],
    pub samples: u32,
    pub fragments: u64,
    pub batches: u64,
    pub output_bytes: u64,
}

/// A visibility buffer.
struct Target {
    size: [u32; 2],
    samples: u32,
    ids: wgpu::TextureView,
    depths: wgpu::TextureView,
    /// With the workspace's buffers, until one of those grows.
    group: Option<wgpu::BindGroup>,
}

/// What one band gets.
pub struct Room {
    pub ids: wgpu::TextureView,
    pub depths: wgpu::TextureView,
    pub counters: wgpu::Buffer,
    /// A copy of the counters, since a dispatch cannot take its size from a buffer that it may write.
    pub sizes: wgpu::Buffer,
    pub heads: wgpu::Buffer,
    pub output: wgpu::Buffer,
    pub group: wgpu::BindGroup,
}

#[derive(Default)]
pub struct Workspace {
    /// The one that was used last is last.
    targets: Vec<Target>,
    buffers: [Option<wgpu::Buffer>; 6],
}

impl Workspace {
    pub fn room(&mut self, context: &Context, needs: &Needs) -> Room {
        let counter_bytes = COUNTER_BYTES + BATCH_BYTES * needs.batches.max(1);
        let pixels = u64::from(needs.size[0]) * u64::from(needs.size[1]);
        let fragments = needs.fragments.max(1);
        let bytes = [
            counter_bytes,
            counter_bytes,
            4 * pixels,
            FRAGMENT_BYTES * fragments,
            4 * fragments,
            needs.output_bytes,
        ];
        let [counters, sizes, heads, fragments, order, output] = std::array::from_fn(|index| {
            if self.buffers[index].take_if(|buffer| buffer.size() < bytes[index]).is_some() {
                self.targets.iter_mut().for_each(|target| target.group = None);
            }
            let usage = BufferUsages::STORAGE | BufferUsages::INDIRECT | BufferUsages::COPY_SRC;
            self.buffers[index].get_or_insert_with(|| context.buffer(bytes[index], usage)).clone()
        });

        let Target { ids, depths, group, .. } = self.target(context, needs.size, needs.samples);
        let group = group.get_or_insert_with(|| {
            let buffers =
                [&counters, &heads, &fragments, &order, &output].map(wgpu::Buffer::as_entire_binding);
            let textures = [&*ids, &*depths].map(BindingResource::TextureView);
            context.bind(context.layouts.work(needs.samples), buffers.into_iter().chain(textures))
        });
        Room {
            ids: ids.clone(),
            depths: depths.clone(),
            counters,
            sizes,
            heads,
            output,
            group: group.clone(),
        }
    }

    fn target(&mut self, context: &Context, size: [u32; 2], samples: u32) -> &mut Target {
        let known = self.targets.iter().position(|target| target.size == size && target.samples == samples);
        let target = known.map(|index| self.targets.remove(index)).unwrap_or_else(|| {
            let [ids, depths] = [ID_FORMAT, DEPTH_FORMAT].map(|format| {
                let texture =
                    context.texture(size, format, 1, samples, wgpu::TextureUsages::RENDER_ATTACHMENT);
                texture.create_view(&Default::default())
            });
            Target { size, samples, ids, depths, group: None }
        });
        if self.targets.len() == MOST_TARGETS {
            self.targets.remove(0);
        }
        let last = self.targets.len();
        self.targets.push(target);
        &mut self.targets[last]
    }
}
