//! How large textures may be.

/// The longest side that a texture may have.
pub const MAX_TEXTURE_SIDE: u32 = 16384;

/// The longest side that a cube map's face may have.
pub const MAX_FACE_SIDE: u32 = 4096;

/// The most levels that a lookup can choose among. Any texture has fewer.
pub const MAX_LEVELS: usize = 16;
