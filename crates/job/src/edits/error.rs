//! What can stop an edit.

/// Why a scene cannot be edited.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Error {
    #[error("an image needs texture coordinates, which the model lacks; a solid texture needs none")]
    NoTextureCoordinates,
    #[error(transparent)]
    Mesh(#[from] rastrum_geometry::MeshError),
    #[error(transparent)]
    Texture(#[from] rastrum_texture::TextureError),
}

/// So that one function can use `?` on a render and on an edit.
impl From<Error> for rastrum_pipeline::Error {
    fn from(error: Error) -> Self {
        Self::Other(error.into())
    }
}
