//! Tests of the whole renderer.

mod techniques;
