//! The rasteriser, tested alone against a plain integer oracle.

mod blending;
mod coverage;
mod depth;
mod interpolation;
mod oracle;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
