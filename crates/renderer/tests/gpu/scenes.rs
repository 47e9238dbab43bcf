//! Every panel of the gallery, the demo and every model among the fixtures, on both devices.

use std::path::Path;

use rastrum::gallery::Shot;
use rastrum::io::Format;
use rastrum::{Camera, Settings};

use crate::agreement::{assert_none, faults};
use crate::gpu;

#[test]
fn the_gallery_agrees() {
    let Some(gpu) = gpu() else { return };
    let mut found = Vec::new();
    for (picture, shots) in rastrum::gallery::shots() {
        let shots = shots.unwrap();
        assert!(!shots.is_empty(), "{picture} has no panels");
        for (panel, Shot { scene, camera, settings }) in shots.iter().enumerate() {
            found.extend(faults(&gpu, &format!("{picture}-{panel}"), scene, camera, settings));
        }
    }
    assert_none(&found);
}

#[test]
fn the_demo_agrees() {
    let Some(gpu) = gpu() else { return };
    let (scene, camera, _, settings) = rastrum::demo::scene().unwrap();
    assert_none(&faults(&gpu, "demo", &scene, &camera, &Settings { size: [320, 180], ..settings }));
}

#[test]
fn the_fixtures_agree() {
    let Some(gpu) = gpu() else { return };
    let folders = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").read_dir().unwrap();
    let files = folders
        .flat_map(|folder| folder.unwrap().path().read_dir().unwrap())
        .map(|file| file.unwrap().path());
    let models: Vec<_> = files.filter(|path| Format::from_path(path).is_some()).collect();
    // The 3MF among the fixtures is not zipped, and so is no model as it stands.
    for &format in Format::ALL.iter().filter(|&&format| format != Format::ThreeMf) {
        assert!(models.iter().any(|path| Format::from_path(path) == Some(format)), "no {format:?} was found");
    }

    let settings = Settings { size: [160; 2], ..Settings::default() };
    let mut found = Vec::new();
    for path in models {
        let scene = rastrum::load(&path).unwrap();
        let camera = Camera::framing(&scene, settings.size).unwrap();
        found.extend(faults(&gpu, &path.file_name().unwrap().to_string_lossy(), &scene, &camera, &settings));
    }
    assert_none(&found);
}
