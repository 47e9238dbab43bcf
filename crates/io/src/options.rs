//! What a load may do.

use std::path::PathBuf;

use rastrum_scene::Interrupt;

/// How much a file may ask for. What is past a limit is refused before it is allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Bytes of files read, plus bytes of meshes, textures and objects decoded from them. The default
    /// is 16 GiB.
    pub memory: u64,
    /// Triangles, lines and points, with every instance counted. The default is a billion.
    pub primitives: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory: 16 << 30, primitives: 1_000_000_000 }
    }
}

/// How a model is read. The defaults are safe for files from strangers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadOptions {
    /// A folder whose files the model may read, besides those in and below its own.
    pub asset_root: Option<PathBuf>,
    /// How much it may ask for.
    pub limits: Limits,
    /// Whether images are read. Without them, materials keep only their constants.
    pub textures: bool,
    /// Stops the load when it is raised.
    pub interrupt: Interrupt,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self { asset_root: None, limits: Limits::default(), textures: true, interrupt: Interrupt::default() }
    }
}
