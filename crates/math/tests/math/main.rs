//! The math crate, tested alone.

mod arithmetic;
mod color;
mod corners;
mod lanes;
mod projection;
mod trace;
mod transform;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
