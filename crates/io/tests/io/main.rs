//! Tests of the io crate.

mod meshes;
mod writers;
