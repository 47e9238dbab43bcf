//! Tests of the scene crate.

mod animation;
mod pose;
