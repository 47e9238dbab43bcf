//! Which library and which material an OBJ file gets, and how its exporter means them.

use std::fs;

use image::{ImageFormat, Rgba, RgbaImage};
use rastrum_math::{Rgb, srgb8_to_linear};
use rastrum_shading::{AlphaMode, Channel};

use super::mtl::image;
use super::*;

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
const RED: Rgb = Rgb { r: 1.0, g: 0.0, b: 0.0 };

/// Loads the first of these files, from a folder that holds them all.
fn among(files: &[(&str, &[u8])]) -> Loaded {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    rastrum_io::load(folder.path().join(files[0].0), &LoadOptions::default()).unwrap()
}

/// An image that is one texel high.
fn strip(texels: &[[u8; 4]], format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = RgbaImage::from_fn(texels.len() as u32, 1, |x, _| Rgba(texels[x as usize]));
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn color(loaded: &Loaded) -> Rgb {
    material(loaded).base_color.factor
}

#[test]
fn a_lone_material_needs_no_usemtl() {
    let model = format!("mtllib m.mtl\n{TRIANGLE}");
    let with = |library: &str| among(&[("a.obj", model.as_bytes()), ("m.mtl", library.as_bytes())]);

    let lone = with("newmtl skin\nKd 1 0 0");
    assert_eq!((color(&lone), material(&lone).name.as_str(), lone.warnings.len()), (RED, "skin", 0));

    let two = with("newmtl skin\nKd 1 0 0\nnewmtl hair\nmap_Kd never read.png");
    assert_eq!(color(&two), Material::default().base_color.factor);
    assert!(matches!(&two.warnings[..], [warning] if warning.contains("usemtl")));
}

#[test]
fn the_library_named_like_the_model_stands_in_for_a_missing_one() {
    let is_red = |start: &str, library: &str| {
        let model = format!("{start}\n{TRIANGLE}");
        let files =
            [("a.b.obj", model.as_bytes()), (library, b"newmtl m\nKd 1 0 0"), ("own.mtl", b"newmtl m")];
        let loaded = among(&files);
        let is_red = color(&loaded) == RED;
        assert_eq!(loaded.warnings.concat().contains("named like the model"), is_red);
        is_red
    };
    for start in ["mtllib old.mtl\nusemtl m", "mtllib old.mtl", "usemtl m"] {
        assert!(
            ["a.b.mtl", "a.b.obj.mtl", "A.B.MTL"].iter().all(|library| is_red(start, library)),
            "{start}"
        );
        assert!(!is_red(start, "a.mtl"));
    }
    for start in ["", "mtllib own.mtl\nusemtl m", "mtllib own.mtl old.mtl\nusemtl m", "usemtl other"] {
        assert!(!is_red(start, "a.b.mtl"), "{start}");
    }
}

#[test]
fn a_name_that_is_not_utf8_is_called_so() {
    let cases: [(&[u8], &[u8], &str); 4] = [
        (b"mtllib m.mtl", b"newmtl m\nmap_Kd r\xf8d.png", "texture"),
        (b"mtllib r\xf8d.mtl", b"", "material library"),
        (b"mtllib m.mtl\nusemtl r\xf8d", b"newmtl r\xf8d", "a material"),
        (b"o r\xf8d", b"", "an object"),
    ];
    for (start, library, subject) in cases {
        let loaded = among(&[("a.obj", &[start, b"\n", TRIANGLE.as_bytes()].concat()), ("m.mtl", library)]);
        assert!(
            matches!(&loaded.warnings[..], [one] if one.contains(subject) && one.contains("not UTF-8")),
            "{subject}"
        );
    }
    assert!(read("a.obj", [b"# r\xf8d\n", TRIANGLE.as_bytes()].concat()).warnings.is_empty());
}

#[test]
fn the_alpha_of_a_colour_texture_cuts_holes_unless_it_was_never_set() {
    let obj = format!("mtllib m.mtl\n{TRIANGLE}");
    let ply = |name| {
        let properties = ["x", "y", "z", "s", "t"].map(|name| format!("property float {name}\n")).concat();
        format!(
            "ply\nformat ascii 1.0\ncomment TextureFile {name}\nelement vertex 1\n{properties}end_header\n0 0 0 0 0"
        )
    };
    let cases = [
        ([255, 0], AlphaMode::Mask(0.5), true),
        ([255, 255], AlphaMode::Opaque, false),
        ([0, 0], AlphaMode::Opaque, false),
        ([60, 80], AlphaMode::Blend, true),
    ];
    for (alphas, mode, has_alpha) in cases {
        for (name, format) in
            [("t.png", ImageFormat::Png), ("t.tga", ImageFormat::Tga), ("t.bmp", ImageFormat::Bmp)]
        {
            let texture = strip(&alphas.map(|alpha| [0, 255, 0, alpha]), format);
            let library = format!("newmtl m\nmap_Kd {name}");
            for (model, text) in [("a.obj", &obj), ("a.ply", &ply(name))] {
                let made = material(&among(&[
                    (model, text.as_bytes()),
                    ("m.mtl", library.as_bytes()),
                    (name, &texture),
                ]));
                let found = (made.alpha_mode, image(&made.base_color.map).texture.has_alpha());
                assert_eq!(found, (mode, has_alpha), "{model} {name} {alphas:?}");
            }
        }
    }
}

#[test]
fn only_a_png_named_as_opacity_hides_a_whole_mesh() {
    let made = |model: &str, library: &str, alphas: [u8; 2]| {
        let [png, tga] = [ImageFormat::Png, ImageFormat::Tga]
            .map(|format| strip(&alphas.map(|alpha| [9, 9, 9, alpha]), format));
        let model = format!("mtllib m.mtl\n{model}");
        let library = format!("newmtl m\n{library}");
        material(&among(&[
            ("a.obj", model.as_bytes()),
            ("m.mtl", library.as_bytes()),
            ("t.png", &png),
            ("t.tga", &tga),
        ]))
    };
    let alpha = |library| image(&made(TRIANGLE, library, [0, 0]).base_color.map).texture.level(0)[(0, 0)][3];
    assert_eq!(
        ["map_Kd t.png\nmap_d t.png", "map_Kd t.tga\nmap_d t.tga", "map_Kd t.png\nd 0.5"].map(alpha),
        [0.0, 1.0, 1.0]
    );
    assert_eq!(made(&TRIANGLE.replace("/1", ""), "map_Kd t.png", [0, 255]).alpha_mode, AlphaMode::Opaque);
}

/// A triangle whose vertices end in `colors`, with a comment at the top of its file or of its library.
fn exported([model, library]: [&str; 2], colors: &str, statements: &str) -> Loaded {
    let triangle = TRIANGLE.replacen(" 0\n", &format!(" 0 {colors}\n"), 3);
    let model = format!("####\n#\n# {model}\nmtllib m.mtl\nusemtl m\n{triangle}");
    let library = format!("#\r\n# {library}\r\n\r\nnewmtl m\n{statements}");
    let texture = strip(&[[51, 51, 51, 255], [255; 4]], ImageFormat::Png);
    among(&[("a.obj", model.as_bytes()), ("m.mtl", library.as_bytes()), ("t.png", &texture)])
}

#[test]
fn blenders_exponent_map_holds_roughness() {
    let at_texel = |comments, column| {
        let made = material(&exported(comments, "", "Ns 225\nKs 0.5 0.5 0.5\nmap_Ns t.png"));
        let texel = |map| image(map).texture.level(0)[(column, 0)];
        let exponent =
            texel(&made.shininess.map)[if made.shininess.channel == Channel::Alpha { 3 } else { 0 }];
        let ks = if made.specular.map.is_some() { texel(&made.specular.map)[0] } else { 1.0 };
        ((made.shininess.factor * exponent).round(), made.specular.factor.r * ks)
    };
    for comments in [
        ["", "Blender 4.2.1 LTS MTL File: 'None'"],
        ["Blender v2.93.1 OBJ File: ''", "Blender MTL File: 'None'"],
    ] {
        // 1000 (1 − 0.2)², and no highlight where the roughness is 1.
        assert_eq!([0, 1].map(|column| at_texel(comments, column)), [(640.0, 0.5), (0.0, 0.0)]);
    }
    for comments in [
        ["", ""],
        ["Blender v2.79 (sub 0) OBJ File: ''", "Blender MTL File: 'None'"],
        ["a kitchen blender ", ""],
    ] {
        assert_eq!([0, 1].map(|column| at_texel(comments, column)), [(45.0, 0.5), (225.0, 0.5)]);
    }
}

#[test]
fn meshlab_and_tinkercad_colour_faces_in_srgb() {
    let shown = |comments, colors, statements| {
        let loaded = exported(comments, colors, statements);
        let vertex = parts(&loaded)[0].mesh.colors().map_or(1.0, |colors| colors[0].x);
        color(&loaded).r * vertex
    };
    let kd = "Kd 0.2 0.2 0.2";
    for comments in [
        ["OBJ File Generated by Meshlab", ""],
        ["", "Converted by Meshlab Group"],
        ["Object Export From Tinkercad Server 2015", ""],
        ["", "Color definition for Tinkercad Obj File 2015"],
    ] {
        for unset in ["", "1 1 1", "0.752941 0.752941 0.752941"] {
            assert!((shown(comments, unset, kd) - srgb8_to_linear(51)).abs() < 1e-6, "{comments:?} {unset}");
        }
        assert_eq!(shown(comments, "0.4 0 0", kd), srgb8_to_linear(102));
        assert_eq!(shown(comments, "", "Kd 0.752941 0.752941 0.752941\nmap_Kd t.png"), 1.0);
    }
    assert_eq!(shown(["", ""], "0.4 0 0", kd), 0.2 * srgb8_to_linear(102));
}

#[test]
fn trimeshs_filler_means_nothing() {
    let constants = |comment, kd: &str| {
        let made = material(&exported(
            [comment; 2],
            "",
            &format!("Ka 0.4 0.4 0.4\nKs 0.40000000 0.4 0.4\nNs 1\n{kd}"),
        ));
        (made.ambient.is_some(), made.base_color.factor.r, made.specular.factor.r)
    };
    let trimesh = "https://github.com/mikedh/trimesh";
    assert_eq!(constants(trimesh, "Kd 0.4 0.4 0.4\nmap_Kd t.png"), (false, 1.0, 0.0));
    assert_eq!(constants(trimesh, "Kd 0.4 0.8 0.4\nmap_Kd t.png"), (false, 0.4, 0.0));
    assert_eq!(constants(trimesh, "Kd 0.4 0.4 0.4"), (false, 0.4, 0.0));
    assert_eq!(constants("", "Kd 0.4 0.4 0.4\nmap_Kd t.png"), (true, 0.4, 0.4));
}
