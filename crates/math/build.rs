//! Tells the crate whether it is optimised. Without optimisation, forcing formulas inline gives
//! every temporary its own stack slot, and a shader a frame of many megabytes.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(optimized)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level != "0") {
        println!("cargo::rustc-cfg=optimized");
    }
}
