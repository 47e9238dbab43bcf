//! Tests of the whole renderer.

mod job;
mod pipeline;
mod techniques;
