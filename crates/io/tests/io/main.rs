//! Tests of the io crate.

mod assets;
mod decoders;
mod gltf;
mod images;
mod meshes;
mod messages;
mod siblings;
mod writers;
