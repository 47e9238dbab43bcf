//! Tests of the scene crate.

mod animation;
mod exposure;
mod pose;
