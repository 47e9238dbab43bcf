//! The rasteriser, tested alone against a plain integer oracle.

mod blending;
mod clipping;
mod coverage;
mod depth;
mod interpolation;
mod occlusion;
mod oracle;
mod shading;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
