//! Opening a device, and what it keeps from frame to frame.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use foldhash::HashSet;

use crate::GpuError;
use crate::density::Densities;
use crate::functions::Scratch;
use crate::graphs::Graphs;
use crate::heap::Heap;
use crate::images::Images;
use crate::layouts::Layouts;
use crate::pipelines::{Pipelines, Shape};
use crate::recordings::Recordings;
use crate::tray::Trays;
use crate::workspace::Workspace;

/// Shaders count the bytes of a buffer in 32 bits.
const LARGEST_BUFFER: u64 = 1 << 31;
/// Textures of 32-bit floats are filtered by the hardware.
const NEEDED: wgpu::Features = wgpu::Features::FLOAT32_FILTERABLE;

/// A graphics card, or a driver that stands in for one. An `Arc` of it is a [`Device`](rastrum_pipeline::Device).
///
/// It keeps its copy of a mesh or a texture while that lives, and its compiled shaders for good. Any number of
/// renderers and threads may share it.
pub struct Gpu {
    name: String,
    is_software: bool,
    pub(crate) context: Context,
    /// The first thing that went wrong. Nothing on the device is trusted after that.
    fault: Arc<OnceLock<GpuError>>,
    /// The one that opened it. A forked child lacks the driver's threads, and would wait for them for ever.
    process: u32,
    pub(crate) graphs: Graphs,
    kept: Mutex<Kept>,
}

/// The parts of a device that need no lock.
pub struct Context {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    /// In bytes.
    pub largest_buffer: u64,
    pub layouts: Layouts,
    allocations: AtomicU64,
}

/// The parts that pictures change.
#[derive(Default)]
pub struct Kept {
    pub heap: Heap,
    pub images: Images,
    pub pipelines: Pipelines,
    pub workspace: Workspace,
    pub trays: Trays,
    /// What a thread takes while it traces a picture.
    pub tracers: Vec<(Scratch, Recordings)>,
    /// The users' programs that have passed their [rehearsal](crate::rehearsal): their names, their functions,
    /// and log₂ of their meshes' triangles.
    pub rehearsed: HashSet<(String, Vec<Shape>, Option<u32>)>,
    pub densities: Densities,
    /// Those that no other part keeps.
    pub counts: Counts,
}

/// The slow things that a [`Gpu`] has done since it was opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The pipelines that it has compiled.
    pub pipelines: usize,
    /// The bytes of meshes, textures and maps that it has been sent.
    pub uploaded_bytes: u64,
    /// The bands that it has drawn again, since their fragments did not fit.
    pub redrawn_bands: u64,
    /// The bands that it has been sent. Each is one submission and one read-back, for one picture or for many.
    pub submissions: u64,
    /// The buffers, textures and groups of bindings that it has made.
    pub allocations: u64,
    /// The functions that have been traced for it.
    pub traced_functions: u64,
    /// The triangles of all its pictures, but for those of objects that were out of view.
    pub triangles: u64,
}

impl Gpu {
    /// The one that the whole process shares. It is opened on first use, and again if it was lost.
    pub fn shared() -> Result<Arc<Self>, GpuError> {
        static SHARED: Mutex<Option<Arc<Gpu>>> = Mutex::new(None);
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        match shared.as_ref().map(|gpu| (gpu, gpu.health())) {
            Some((gpu, Ok(()))) => Ok(gpu.clone()),
            Some((_, Err(GpuError::Forked))) => Err(GpuError::Forked),
            _ => Ok(shared.insert(Self::open()?).clone()),
        }
    }

    /// Opens the fastest adapter that can draw, among those whose names hold the variable `WGPU_ADAPTER_NAME`.
    pub fn open() -> Result<Arc<Self>, GpuError> {
        Self::with_largest_buffer(u64::MAX)
    }

    /// The same, but no buffer takes more than so many bytes. Pictures are then drawn in thinner bands.
    pub fn with_largest_buffer(bytes: u64) -> Result<Arc<Self>, GpuError> {
        let adapter = find_adapter()?;
        let wgpu::AdapterInfo { name, device_type, .. } = adapter.get_info();
        let is_software = device_type == wgpu::DeviceType::Cpu;
        let limits = adapter.limits();
        let wanted = wgpu::DeviceDescriptor {
            required_features: NEEDED,
            required_limits: limits.clone(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted))
            .map_err(|cause| GpuError::Unusable { adapter: name.clone(), cause: cause.to_string() })?;

        let fault = watch(&device);
        let largest_buffer =
            bytes.min(LARGEST_BUFFER).min(limits.max_buffer_size).min(limits.max_storage_buffer_binding_size);
        let layouts = Layouts::new(&device);
        let context = Context {
            device,
            queue,
            limits,
            largest_buffer: largest_buffer & !3,
            layouts,
            allocations: 0.into(),
        };
        let gpu = Self {
            name,
            is_software,
            context,
            fault,
            process: std::process::id(),
            graphs: Graphs::default(),
            kept: Mutex::default(),
        };
        gpu.health().map(|()| Arc::new(gpu))
    }

    /// The adapter's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is no card, but a driver that runs on the processor.
    pub fn is_software(&self) -> bool {
        self.is_software
    }

    /// What it has done so far.
    pub fn counts(&self) -> Counts {
        let kept = self.kept();
        Counts {
            pipelines: kept.pipelines.len(),
            uploaded_bytes: kept.heap.uploaded + kept.images.uploaded,
            allocations: self.context.allocations.load(Ordering::Relaxed),
            ..kept.counts
        }
    }

    /// Gives the device's memory back now, whoever still holds it. To them it is lost.
    pub fn close(&self) {
        self.context.device.destroy();
        // The loss is reported once the queue is found empty. An error here would say no more.
        _ = self.context.device.poll(wgpu::PollType::wait_indefinitely());
    }

    pub(crate) fn health(&self) -> Result<(), GpuError> {
        if self.process != std::process::id() {
            return Err(GpuError::Forked);
        }
        self.fault.get().cloned().map_or(Ok(()), Err)
    }

    /// Nothing may wait for rayon while it holds this, or its thread might take up a job that wants it too.
    pub(crate) fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Gpu({:?})", self.name)
    }
}

fn find_adapter() -> Result<wgpu::Adapter, GpuError> {
    // Without these flags, a debug build would look for validation layers.
    let flags = wgpu::InstanceFlags::empty();
    let options =
        wgpu::InstanceDescriptor { flags, ..wgpu::InstanceDescriptor::new_without_display_handle() };
    let instance = wgpu::Instance::new(options.with_env());

    let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let names: Vec<_> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    if names.is_empty() {
        return Err(GpuError::NoAdapter);
    }

    let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
    let named =
        adapters.into_iter().filter(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted));
    // One that lacks a feature is taken last, only so that the error can name it.
    let best = named.min_by_key(|adapter| (!adapter.features().contains(NEEDED), slowness(adapter)));
    best.ok_or(GpuError::NoSuchName(names))
}

fn slowness(adapter: &wgpu::Adapter) -> u8 {
    match adapter.get_info().device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => 2,
        wgpu::DeviceType::Cpu => 3,
    }
}

/// Keeps the device's first error. wgpu would otherwise panic.
fn watch(device: &wgpu::Device) -> Arc<OnceLock<GpuError>> {
    let fault = Arc::new(OnceLock::new());
    let on_loss = fault.clone();
    device.set_device_lost_callback(move |reason, message| {
        let is_closed = reason == wgpu::DeviceLostReason::Destroyed;
        on_loss.get_or_init(|| GpuError::Lost(if is_closed { "it was closed".into() } else { message }));
    });
    let on_error = fault.clone();
    device.on_uncaptured_error(Arc::new(move |error| {
        on_error.get_or_init(|| match error {
            wgpu::Error::OutOfMemory { .. } => GpuError::OutOfMemory,
            other => GpuError::Fault(other.to_string()),
        });
    }));
    fault
}

impl Context {
    /// A buffer of zeros.
    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.allocations.fetch_add(1, Ordering::Relaxed);
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Binds resources in the order of a layout.
    pub fn bind<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        self.allocations.fetch_add(1, Ordering::Relaxed);
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.into_iter().zip(0..).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    pub fn texture(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        mip_level_count: u32,
        sample_count: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.allocations.fetch_add(1, Ordering::Relaxed);
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }
}
