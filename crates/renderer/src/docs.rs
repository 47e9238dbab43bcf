//! Runs the examples in the manual as tests.

#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/tutorial.md")]
#[doc = include_str!("../../../docs/geometry.md")]
#[doc = include_str!("../../../docs/rasterisation.md")]
#[doc = include_str!("../../../docs/texturing.md")]
#[doc = include_str!("../../../docs/shading.md")]
#[doc = include_str!("../../../docs/shaders.md")]
struct Manual;

#[cfg(feature = "viewer")]
#[doc = include_str!("../../../docs/viewer.md")]
struct ViewerPage;

#[cfg(all(feature = "gpu", feature = "io"))]
#[doc = include_str!("../../../docs/gpu.md")]
struct GpuPage;
