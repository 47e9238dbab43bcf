//! The limits that callers can know beforehand.

/// The longest side of a picture, in pixels.
pub const MAX_PICTURE_SIDE: u32 = 16384;

/// The most lights in a frame. Each costs every pixel some time.
pub const MAX_LIGHTS: usize = 1024;
