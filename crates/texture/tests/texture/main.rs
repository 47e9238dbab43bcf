//! Tests of the texture crate.

mod environment;
mod filters;
mod mipmaps;
mod noise;
mod oracle;
mod pictures;
mod table;
mod visits;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
