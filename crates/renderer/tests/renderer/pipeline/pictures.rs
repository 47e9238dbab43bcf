//! Whole pictures, by the recipe that the docs give users.

use rastrum::{Camera, Layer, Settings};

use super::{fixture, render};

#[test]
fn fixtures_in_the_default_look() {
    for (name, file) in [
        ("still_life", "gltf/still-life.glb"),
        ("arm", "gltf/arm.gltf"),
        ("obj", "obj/quad.obj"),
        ("stl", "stl/two-solids.stl"),
    ] {
        let scene = fixture(file, 0);
        let settings = Settings { size: [128, 96], ..Settings::default() };
        let frame = render(&scene, &Camera::framing(&scene, settings.size).unwrap(), &settings);
        insta::assert_binary_snapshot!(&format!("{name}.png"), frame.to_png(Layer::Color).unwrap());
    }
}

#[test]
fn demo() {
    let (scene, camera, _, settings) = rastrum::demo::scene().unwrap();
    let frame = render(&scene, &camera, &Settings { size: [192, 108], ..settings });
    insta::assert_binary_snapshot!("demo.png", frame.to_png(Layer::Color).unwrap());
}
