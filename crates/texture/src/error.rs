//! What can be wrong with a texture.

use crate::limits::{MAX_FACE_SIDE, MAX_TEXTURE_SIDE};

/// Why a texture cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum TextureError {
    #[error("a texture's sides must be 1 to {MAX_TEXTURE_SIDE} texels, not {0}x{1}")]
    Size(u32, u32),
    #[error(
        "cube faces must be equal squares, but face {face} is {width}x{height} and the first is {side} wide"
    )]
    CubeFace { face: usize, width: u32, height: u32, side: u32 },
    #[error("a cube face must be 1 to {MAX_FACE_SIDE} texels wide, not {0}")]
    CubeSide(u32),
    #[error("a cube map in one picture is six squares in a row or a column, which {0}x{1} is not")]
    CubeStrip(u32, u32),
    #[error("a solid texture's feature size must be a positive number, not {0}")]
    FeatureSize(f32),
}
