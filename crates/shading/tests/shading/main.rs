//! Tests of the shading crate.

mod anisotropy;
mod backdrop;
mod diffuse_transmission;
mod environment;
mod iridescence;
mod lights;
mod materials;
mod normals;
mod oracle;
mod patch;
mod pictures;
mod reflectance;
mod shadows;
mod text;
mod tonemap;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
