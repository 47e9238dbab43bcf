//! What can stop a picture.

use crate::MAX_PICTURE_SIDE;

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
}
