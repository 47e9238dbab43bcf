//! What a load may do.

use std::path::PathBuf;

use rastrum_scene::Interrupt;

use crate::machine::default_memory_limit;

/// How much a file may ask for. What is past a limit is refused before it is allocated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Bytes of files read, and of all that decoding, posing and drawing make of them. The default is
    /// 16 GiB, or less where the process has less.
    pub memory: u64,
    /// Triangles, lines and points, with every instance counted. The default is a billion.
    pub primitives: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { memory: default_memory_limit(), primitives: 1_000_000_000 }
    }
}

/// How a model is read. The defaults are safe for files from strangers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadOptions {
    /// A folder whose files the model may read, besides those in and below its own.
    pub asset_root: Option<PathBuf>,
    /// How much it may ask for.
    pub limits: Limits,
    /// Bytes of [`Limits::memory`] that are already taken, as by the images of an environment.
    pub memory_in_use: u64,
    /// Whether images are read. Without them, materials keep only their constants.
    pub textures: bool,
    /// Stops the load when it is raised.
    pub interrupt: Interrupt,
}

impl Default for LoadOptions {
    fn default() -> Self {
        Self {
            asset_root: None,
            limits: Limits::default(),
            memory_in_use: 0,
            textures: true,
            interrupt: Interrupt::default(),
        }
    }
}
