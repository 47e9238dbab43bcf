use std::collections::BTreeSet;

use rastrum::texture::image::imageops;
use rastrum::{Frame, Layer, Outputs, Settings, SimdLevel, demo, gallery};

use super::render;

#[test]
fn every_picture_renders_under_a_name_of_its_own() {
    let mut names = BTreeSet::new();
    for (name, picture) in gallery::pictures() {
        let picture = picture.unwrap();
        let colors: BTreeSet<[u8; 4]> = picture.pixels().step_by(7).map(|pixel| pixel.0).collect();
        assert!(colors.len() > 50 && colors.iter().all(|color| color[3] == 255), "{name}");
        assert!(names.insert(name));

        let small = imageops::thumbnail(&picture, picture.width() / 8, picture.height() / 8);
        let color = small.pixels().map(|pixel| pixel.0).collect();
        let frame = Frame { size: small.dimensions().into(), color, ..Frame::default() };
        insta::assert_binary_snapshot!(&format!("{name}.png"), frame.to_png(Layer::Color).unwrap());
    }
    assert!(names.len() >= 12);
}

#[test]
fn the_demo_shows_every_object_whole_and_alike_on_every_instruction_set() {
    let (scene, camera, _, settings) = demo::scene().unwrap();
    let settings = Settings { size: [128; 2], outputs: Outputs { ids: true, ..Outputs::COLOR }, ..settings };
    let frame = render(&scene, &camera, &settings);
    assert!(
        (0..128).all(|k| [k, 127 * 128 + k, 128 * k, 128 * k + 127].iter().all(|&edge| frame.ids[edge] == 0))
    );
    // IDs show the nearest surface, so glass hides one object.
    assert_eq!(
        frame.ids.iter().filter(|&&id| id > 0).collect::<BTreeSet<_>>().len(),
        scene.objects.len() - 1
    );
    for simd in SimdLevel::available() {
        assert!(frame == render(&scene, &camera, &Settings { simd, ..settings.clone() }), "{}", simd.name());
    }
}
