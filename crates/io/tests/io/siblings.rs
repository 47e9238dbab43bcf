//! Images in a folder beside the model's.

use std::fs;
use std::path::PathBuf;

use rastrum_io::{LoadError, LoadOptions, Loaded, load};
use tempfile::TempDir;

use crate::gltf::{Gltf, fixture};

/// A folder in which each of some files is the same image.
struct Upload(TempDir);

impl Upload {
    fn with(files: &[&str]) -> Self {
        let upload = Self(TempDir::new().unwrap());
        files.iter().for_each(|file| upload.write(file, fs::read(fixture("quad.png")).unwrap()));
        upload
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(relative)
    }

    fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), bytes).unwrap();
    }

    fn load(&self, file: &str, text: &str) -> Result<Loaded, LoadError> {
        self.write(file, text);
        load(self.path(file), &LoadOptions::default())
    }

    /// The file that an OBJ, a PLY and a glTF model in `folder` all read for a texture, or else the warning.
    fn texture(&self, folder: &str, name: &str) -> Result<PathBuf, String> {
        self.write(&format!("{folder}/m.mtl"), format!("newmtl m\nmap_Kd {name}"));
        let properties = ["x", "y", "z", "s", "t"].map(|name| format!("property float {name}\n")).concat();
        let ply = format!(
            "ply\nformat ascii 1.0\ncomment TextureFile {name}\nelement vertex 1\n{properties}end_header\n0 0 0 0 0"
        );
        let models = [
            ("obj", "mtllib m.mtl\nv 0 0 0".into()),
            ("ply", ply),
            ("gltf", Gltf::textured(name).0.to_string()),
        ];
        let [obj, ply, gltf] = models.map(|(extension, text): (_, String)| {
            let Loaded { mut files_read, warnings, .. } =
                self.load(&format!("{folder}/m.{extension}"), &text).unwrap();
            files_read.retain(|path| path.file_stem().is_some_and(|stem| stem != "m"));
            assert_eq!(files_read.len() + warnings.len(), 1, "{name} {warnings:?}");
            files_read.pop().ok_or(warnings.concat())
        });
        assert_eq!([&obj, &ply], [&gltf; 2]);
        gltf
    }
}

#[test]
fn conventional_folders_share_their_images() {
    for own in ["models", "source", "Meshes"] {
        for beside in ["images", "Textures", "MAPS", "materials", "materials/textures"] {
            let image = format!("{beside}/wood.png");
            let upload = Upload::with(&[&image]);
            for name in [&format!("../{image}"), "Wood.png", &format!(r"C:\work\{image}")] {
                assert_eq!(upload.texture(own, name), Ok(upload.path(&image)), "{own} {name}");
            }
        }
    }
    let upload = Upload::with(&["models/a.png", "images/a.png", "maps/a.png"]);
    assert_eq!(upload.texture("models", "a.png"), Ok(upload.path("models/a.png")));
    assert_eq!(upload.texture("models", "../maps/a.png"), Ok(upload.path("maps/a.png")));
}

#[test]
fn every_other_way_out_stays_shut() {
    let upload =
        Upload::with(&["images/a.png", "images/notes.txt", "private/b.png", "images-2/c.png", "d.png"]);
    for (own, name) in [
        ("upload", "../images/a.png"),
        ("models/deeper", "../../images/a.png"),
        ("deeper/models", "../../images/a.png"),
        ("models", "../private/b.png"),
        ("models", "../images-2/c.png"),
        ("models", "../images/../d.png"),
        ("models", "../images/notes.txt"),
        ("models", "../images/absent.txt"),
    ] {
        assert!(
            upload.texture(own, name).unwrap_err().contains("outside the model's folder"),
            "{own} {name}"
        );
    }
    assert!(upload.texture("models", "d.png").is_err());
}

#[test]
fn buffers_and_libraries_never_come_from_there() {
    let upload = Upload::with(&["images/a.png"]);
    let mut gltf = Gltf::triangle();
    gltf.0["buffers"][0]["uri"] = "../images/a.png".into();
    assert!(upload.load("models/m.gltf", &gltf.0.to_string()).unwrap_err().to_string().contains("outside"));

    for library in ["materials/a.mtl", "materials/a.png"] {
        upload.write(library, "newmtl m");
        let loaded = upload.load("models/a.obj", &format!("mtllib ../{library}\nv 0 0 0")).unwrap();
        assert_eq!(loaded.files_read, [upload.path("models/a.obj")]);
    }
}

#[test]
#[cfg(unix)]
fn links_open_no_way_out() {
    let upload = Upload::with(&["images/notes.txt", "private/secret.png"]);
    for (target, link) in [
        ("private", "textures"),
        ("../private", "images/folder"),
        ("../private/secret.png", "images/link.png"),
        ("notes.txt", "images/notes.png"),
    ] {
        std::os::unix::fs::symlink(target, upload.path(link)).unwrap();
    }
    for name in [
        "../textures/secret.png",
        "secret.png",
        "../images/folder/secret.png",
        "link.png",
        "../images/notes.png",
    ] {
        assert!(upload.texture("models", name).is_err(), "{name}");
    }
}
