//! What can stop a picture.

use rastrum_raster::Excess;

use crate::{MAX_LIGHTS, MAX_PICTURE_SIDE};

/// Why there is no picture.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("a picture's sides must be 1 to {MAX_PICTURE_SIDE} pixels, not {0}x{1}")]
    Size(u32, u32),
    #[error("ssaa16 takes sides of up to {} pixels, not {}x{}", MAX_PICTURE_SIDE / 2, .0, .1)]
    SupersampledSize(u32, u32),
    #[error("{0} must be {1}")]
    Setting(&'static str, &'static str),
    #[error("the scene has more than two billion triangles, with every instance counted")]
    TooManyTriangles,
    #[error("the material {name:?} makes no sense: {cause}")]
    Material { name: String, cause: rastrum_shading::ShadingError },
    #[error("the frame has no {0}, since that output was not asked for")]
    NotRendered(&'static str),
    #[error("no mesh of the scene has {0}")]
    Lacks(&'static str),
    #[error("the scene has {0} lights, and the limit is {MAX_LIGHTS}")]
    TooManyLights(usize),
    /// Past [`Settings::memory`](crate::Settings::memory), which is this many bytes.
    #[error("drawing it needs more than the {} MiB that are left of the memory limit", .0 >> 20)]
    Memory(u64),
    #[error("part of the picture is covered by more than the limit of {0} surfaces")]
    Overdraw(usize),
    #[error("part of the picture is covered by more than the limit of {0} translucent or cut-out surfaces")]
    Layers(usize),
    #[error("interrupted")]
    Interrupted,
    #[error(transparent)]
    Camera(#[from] rastrum_scene::CameraError),
    #[error(transparent)]
    Model(#[from] rastrum_scene::ModelError),
    #[error(transparent)]
    Mesh(#[from] rastrum_geometry::MeshError),
    #[error(transparent)]
    Raster(#[from] rastrum_raster::RasterError),
    #[error(transparent)]
    Shading(#[from] rastrum_shading::ShadingError),
    #[error(transparent)]
    Texture(#[from] rastrum_texture::TextureError),
    #[cfg(feature = "io")]
    #[error(transparent)]
    Load(#[from] rastrum_io::LoadError),
    #[cfg(feature = "io")]
    #[error(transparent)]
    Write(#[from] rastrum_io::WriteError),
    /// The error of a job, an edit or a comparison, which `downcast_ref` gives back.
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

impl From<Excess> for Error {
    fn from(excess: Excess) -> Self {
        match excess {
            Excess::Memory(bytes) => Self::Memory(bytes),
            Excess::Overdraw(limit) => Self::Overdraw(limit),
            Excess::Layers(limit) => Self::Layers(limit),
        }
    }
}
