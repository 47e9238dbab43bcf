use std::fs;

use rastrum_math::Rgb;
use rastrum_math::nalgebra::Vector2;
use rastrum_shading::{AlphaMode, Channel, ImageMap, Map, Reflectance};
use rastrum_texture::Wrap;

use super::*;

pub fn image(map: &Option<Map>) -> &ImageMap {
    let Some(Map::Image(image)) = map else { panic!("there is no image") };
    image
}

/// Reads a triangle with a diagonal of 5, whose material has these statements.
fn with_library(mtllib: &str, statements: &str) -> Loaded {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("Maps")).unwrap();
    let images = [
        ("my tex.png", [128, 128, 128, 255]),
        ("Maps/Größe #2.PNG", [128, 128, 128, 255]),
        ("normals.png", [120, 135, 250, 255]),
        ("leaf.png", [0, 99, 0, 99]),
    ];
    images.iter().for_each(|(name, pixel)| rastrum_io::save_picture(path(name), [1, 1], pixel).unwrap());
    fs::write(path("other.mtl"), "newmtl unused\nmap_Kd never read.png\n").unwrap();
    fs::write(path("my file.mtl"), format!("newmtl Material #1\n{statements}\n")).unwrap();
    let triangle = "v 0 0 0\nv 3 0 0\nv 0 4 0\nvt 0 0\nusemtl Material #1\nf 1/1 2/1 3/1";
    fs::write(path("a.obj"), format!("mtllib {mtllib}\n{triangle}")).unwrap();
    rastrum_io::load(path("a.obj"), &LoadOptions::default()).unwrap()
}

fn defined(statements: &str) -> Arc<Material> {
    let loaded = with_library("my file.mtl", statements);
    assert_eq!(loaded.warnings, [""; 0], "{statements}");
    material(&loaded)
}

#[test]
fn the_classic_statements_drive_blinn_phong() {
    let made = defined("Ka 0.1\nKD 0.2 0.3 0.4 # blue\nKs 0.5 0.6 0.7\nKe 2 0 0\nNs 30\nNi 1.25\nillum 2");
    let expected = Material {
        name: "Material #1".into(),
        double_sided: true,
        ambient: Some(Rgb::splat(0.1).into()),
        emissive: Rgb::new(2.0, 0.0, 0.0).into(),
        roughness: 0.5.into(),
        ior: 1.25,
        ..Material::blinn_phong(Rgb::new(0.2, 0.3, 0.4), Rgb::new(0.5, 0.6, 0.7), 30.0)
    };
    assert_eq!(*made, expected);
    for matt in ["Ks 1 1 1\nNs 0", "Ks 1 1 1\nNs 30\nillum 1", "Ns 30"].map(defined) {
        assert_eq!((matt.specular.factor, matt.roughness.factor), (Rgb::BLACK, 1.0));
    }
}

#[test]
fn the_pbr_extension_asks_for_pbr() {
    let made = defined("Pr 0.25\nmap_Pm -imfchan b my tex.png\nPc 0.5\nPcr 0.125\nPs 0.75");
    assert_eq!((made.reflectance, made.roughness.factor), (Reflectance::Pbr, 0.25));
    assert_eq!((made.metallic.factor, made.metallic.channel), (1.0, Channel::Blue));
    assert!((image(&made.metallic.map).texture.level(0)[(0, 0)][2] - 128.0 / 255.0).abs() < 1e-6);
    assert_eq!(
        made.clearcoat.as_ref().map(|coat| [coat.weight.factor, coat.roughness.factor]),
        Some([0.5, 0.125])
    );
    assert_eq!(made.sheen.as_ref().unwrap().color.factor, Rgb::splat(0.75));
}

#[test]
fn libraries_and_images_are_found_however_they_are_spelled() {
    for library in [
        "MY FILE.MTL",
        "my\\ file.mtl",
        ".\\my file.mtl",
        "other.mtl my file.mtl",
        "\"other.mtl\" \"my file.mtl\" # both",
        "C:\\Users\\me\\my file.mtl",
    ] {
        let loaded = with_library(library, "Kd 1 0 0");
        assert_eq!(
            (material(&loaded).base_color.factor, loaded.warnings.len()),
            (Rgb::new(1.0, 0.0, 0.0), 0),
            "{library}"
        );
    }
    let names = [
        "-s 2 2 1 my tex.png",
        "my tex.png -blendu on # wood",
        "\"My Tex.PNG\"",
        "maps\\größe #2.png",
        "D:\\art\\my tex.png",
        "/home/me/Maps/Größe #2.PNG",
    ];
    for name in names {
        let made = defined(&format!("map_Kd {name}"));
        assert_eq!(made.base_color.factor, Rgb::WHITE);
        assert!((image(&made.base_color.map).texture.level(0)[(0, 0)][0] - 0.21586).abs() < 1e-4, "{name}");
    }
}

#[test]
fn a_map_multiplies_its_constant_unless_that_is_zero() {
    let factors = ["Kd 0.5 0.5 0.5\nmap_Kd", "Kd 0 0 0\nmap_Kd", "map_Kd -mm 0 0.25"]
        .map(|start| defined(&format!("{start} my tex.png")).base_color.factor.g);
    assert_eq!(factors, [0.5, 1.0, 0.25]);
}

#[test]
fn scale_and_offset_act_on_coordinates_that_run_upwards() {
    let made = defined("map_Kd -o 0.25 0.5 -clamp on -s 2 4 1 my tex.png");
    let map = image(&made.base_color.map);
    // OBJ's (0.5, 0.25) goes to (1.25, 1.5).
    assert_eq!(map.transform.unwrap() * Vector3::new(0.5, 1.0 - 0.25, 1.0), Vector2::new(1.25, 1.0 - 1.5));
    assert_eq!(map.sampler.wrap, [Wrap::Clamp; 2]);
}

#[test]
fn opacity_comes_from_d_or_tr_or_a_map() {
    let opacity = |statements| {
        let made = defined(statements);
        (
            made.opacity.factor,
            made.opacity.map.as_ref().map(|_| made.opacity.channel),
            made.alpha_mode == AlphaMode::Blend,
        )
    };
    assert_eq!(["d 0.75\nTr 0.5", "Tr 0.25"].map(opacity), [(0.75, None, true); 2]);
    assert_eq!(["d 1", "Tr 1", "map_Kd my tex.png"].map(opacity), [(1.0, None, false); 3]);
    assert_eq!(opacity("map_d my tex.png"), (1.0, Some(Channel::Red), true));
    assert_eq!(opacity("map_d leaf.png"), (1.0, Some(Channel::Alpha), true));
    assert_eq!(opacity("map_Kd leaf.png\nmap_d leaf.png"), (1.0, None, true));
}

#[test]
fn a_blue_bump_map_holds_normals() {
    let scales = |statements| {
        let made = defined(statements);
        [&made.normal, &made.bump].map(|map| map.as_ref().map(|map| map.scale))
    };
    assert_eq!(["map_Bump -bm 2 normals.png", "norm normals.png -bm 2"].map(scales), [[Some(2.0), None]; 2]);
    assert_eq!(scales("bump -bm 2 my tex.png"), [None, Some(0.05)]);
}

#[test]
fn what_is_missing_is_named_in_a_warning() {
    let all = [
        ("lost.mtl", ""),
        ("other.mtl", ""),
        ("my file.mtl", "map_Kd lost.png\nKs spectral gold.rfl\ndisp my tex.png"),
    ];
    let warnings = all.map(|(library, statements)| {
        let loaded = with_library(library, statements);
        assert_eq!(
            (areas(&loaded), &material(&loaded).base_color),
            (vec![6.0], &Material::default().base_color)
        );
        loaded.warnings.join("\n")
    });
    insta::assert_snapshot!(warnings.join("\n"), @r#"
    material library "lost.mtl" is left out: there is no such file
    material "Material #1" is in no library, so a plain one stands in
    texture "lost.png" is left out: there is no such file
    the material statement "disp my tex.png" is left out
    the material statement "ks spectral gold.rfl" is left out
    "#);
}
