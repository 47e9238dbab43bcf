//! Tests of the whole renderer.

mod pipeline;
mod techniques;
