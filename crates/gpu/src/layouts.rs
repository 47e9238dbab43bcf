//! The three groups of bindings that all pipelines share. `wgsl/common.wgsl` and `wgsl/work.wgsl` declare them.

use rastrum_texture::Wrap;
use wgpu::{BindingType, BufferBindingType, ShaderStages, TextureSampleType};

/// Jobs lie this many bytes apart in their buffer. No device asks for more.
pub const JOB_BYTES: u64 = 256;

pub struct Layouts {
    /// The job, the heap, the pool and the samplers.
    pub common: wgpu::BindGroupLayout,
    /// The workspace, with one sample a pixel and with four.
    work: [wgpu::BindGroupLayout; 2],
    /// A trilinear one for each pair of wrap modes, and one for the nearest texel.
    pub samplers: Vec<wgpu::Sampler>,
}

const EVERYWHERE: ShaderStages = ShaderStages::VERTEX_FRAGMENT.union(ShaderStages::COMPUTE);

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let pairs = Wrap::ALL.into_iter().flat_map(|across| Wrap::ALL.map(|down| [across, down]));
        let nearest = device.create_sampler(&Default::default());
        let samplers: Vec<_> = pairs.map(|wrap| trilinear(device, wrap)).chain([nearest]).collect();

        let job = BindingType::Buffer {
            ty: BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: None,
        };
        let mut common = vec![job, storage(true), storage(true)];
        common.extend(samplers.iter().map(|_| BindingType::Sampler(wgpu::SamplerBindingType::Filtering)));

        let work = [false, true].map(|multisampled| {
            let mut entries = vec![storage(false); 5];
            entries.extend(
                [TextureSampleType::Uint, TextureSampleType::Depth].map(|kind| texture(kind, multisampled)),
            );
            layout(device, ShaderStages::FRAGMENT | ShaderStages::COMPUTE, entries)
        });
        Self { common: layout(device, EVERYWHERE, common), work, samplers }
    }

    pub fn work(&self, samples: u32) -> &wgpu::BindGroupLayout {
        &self.work[usize::from(samples > 1)]
    }

    /// That of the third group: the images of a pipeline's traced functions.
    pub fn images(device: &wgpu::Device, count: usize) -> wgpu::BindGroupLayout {
        layout(device, EVERYWHERE, vec![texture(TextureSampleType::Float { filterable: true }, false); count])
    }
}

fn layout(device: &wgpu::Device, visibility: ShaderStages, types: Vec<BindingType>) -> wgpu::BindGroupLayout {
    let entry = |(ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = types.into_iter().zip(0..).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn storage(read_only: bool) -> BindingType {
    BindingType::Buffer {
        ty: BufferBindingType::Storage { read_only },
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

fn texture(sample_type: TextureSampleType, multisampled: bool) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled }
}

/// Traced code makes the other filters of these.
fn trilinear(device: &wgpu::Device, wrap: [Wrap; 2]) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
