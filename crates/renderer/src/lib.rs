//! A 3D renderer that needs no GPU, display or OpenGL. Its pictures are the same, byte for byte,
//! on every machine.
//!
//! ```
//! use rastrum::geometry::shapes;
//! use rastrum::{Camera, Material, Renderer, Rgb, Scene, Settings};
//!
//! let mut scene = Scene::default();
//! scene.add(shapes::icosphere(1.0, 3)?, Material::pbr(Rgb::new(0.8, 0.1, 0.1), 0.0, 0.3));
//! let settings = Settings { size: [128, 128], ..Settings::default() };
//! let camera = Camera::framing(&scene, settings.size)?;
//!
//! let mut renderer = Renderer::new();
//! let picture = renderer.render(&scene, &camera, &settings)?.picture().expect("colour was asked for");
//! assert_eq!((picture[(64, 64)][3], picture[(0, 0)][3]), (255, 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate only gathers the names of the others. They work on rayon's current pool: call them inside
//! `ThreadPool::install` to choose the number of threads.

#[cfg(doctest)]
mod docs;
#[cfg(feature = "io")]
mod load;

#[cfg(feature = "io")]
pub use load::load;
#[cfg(feature = "io")]
pub use rastrum_compare as compare;
#[cfg(feature = "gallery")]
pub use rastrum_gallery::{self as gallery, demo};
pub use rastrum_geometry::{self as geometry, Mesh};
#[cfg(feature = "gpu")]
pub use rastrum_gpu::{self as gpu, Gpu};
#[cfg(feature = "io")]
pub use rastrum_io as io;
#[cfg(feature = "io")]
pub use rastrum_job as job;
pub use rastrum_job::edits;
pub use rastrum_math::{self as math, Axis, Calibration, Distortion, Rgb, Rgba, SimdLevel, nalgebra};
pub use rastrum_pipeline::{
    Antialiasing, Background, Device, Effect, EnvironmentShadows, Error, Frame, FrameQueue, Frequency, Layer,
    MAX_LIGHTS, MAX_PICTURE_SIDE, Numbers, Outputs, Renderer, Settings, Surroundings, plan, shader,
};
pub use rastrum_raster::{self as raster, Interpolation, ObjectMask, Visibility};
pub use rastrum_scene::{self as scene, Camera, Framing, Interrupt, Lens, Object, Previous, Program, Scene};
pub use rastrum_shading::{self as shading, Light, Material, Overrides, Reflectance, ToneMap};
pub use rastrum_texture::{self as texture, Filter};
#[cfg(feature = "viewer")]
pub use rastrum_viewer::{self as viewer, Viewer};
