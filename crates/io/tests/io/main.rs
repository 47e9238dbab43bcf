//! Tests of the io crate.

mod writers;
