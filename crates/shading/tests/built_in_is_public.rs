//! Compiles the built-in materials outside their crate, where only what users get is in reach.

#[path = "../src/builtin/mod.rs"]
#[allow(dead_code, unused_imports)]
mod builtin;

use rastrum_shading::*;

#[test]
fn the_copy_agrees_on_how_a_material_is_drawn() {
    let glass = Material { transmission: 1.0.into(), ..Material::default() };
    assert_eq!(builtin::MaterialShader::new(&glass).traits().transparency, Transparency::Filter);
}
