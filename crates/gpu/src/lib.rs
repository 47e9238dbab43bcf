//! Draws Rastrum's passes on a graphics card, through wgpu, with no window or display.
//!
//! The shaders, and all around them that computes, are [traced](rastrum_math::trace) from
//! the Rust code that the processor runs. The WGSL in `src/wgsl` moves their inputs and results, and
//! lists, orders and sums the fragments.
//!
//! ```no_run
//! use rastrum_gpu::Gpu;
//! use rastrum_pipeline::{Renderer, Settings};
//! # let scene = rastrum_scene::Scene::default();
//! # let camera = rastrum_scene::Camera::framing(&scene, [64, 64])?;
//!
//! let settings = Settings { device: Gpu::shared()?.into(), ..Settings::default() };
//! let mut renderer = Renderer::new();
//! let frame = renderer.render(&scene, &camera, &settings)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod back_end;
mod bands;
mod commands;
mod density;
mod depth;
mod error;
mod functions;
mod gpu;
mod graphs;
mod heap;
mod images;
mod layouts;
mod linker;
mod list;
mod pieces;
mod pipelines;
mod print;
mod queue;
mod recordings;
mod rehearsal;
mod script;
mod source;
mod tray;
mod workspace;

pub use error::GpuError;
pub use gpu::{Counts, Gpu};
pub use print::{fragment_wgsl, vertex_wgsl};

/// The most translucent surfaces in one pixel.
pub const MAX_LAYERS: usize = 1024;
