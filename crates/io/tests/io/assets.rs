//! Which files a model may read, and how they are found.

use std::fs;
use std::path::PathBuf;

use rastrum_io::{LoadOptions, Loaded, load};
use tempfile::TempDir;

use crate::gltf::{Gltf, fixture};

/// A folder `model`, beside an image that is none of the model's business.
struct Folders(TempDir);

impl Folders {
    fn new() -> Self {
        let folders = Self(TempDir::new().unwrap());
        for image in
            ["secret.png", "model-2/other.png", "model/my tex.png", "model/Maps/Wood.PNG", "model/5%25.png"]
        {
            fs::create_dir_all(folders.path(image).parent().unwrap()).unwrap();
            fs::copy(fixture("quad.png"), folders.path(image)).unwrap();
        }
        folders
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(relative)
    }

    fn load(&self, gltf: &Gltf, asset_root: Option<&str>) -> Result<Loaded, String> {
        let model = self.path("model/model.gltf");
        fs::write(&model, gltf.0.to_string()).unwrap();
        let options =
            LoadOptions { asset_root: asset_root.map(|root| self.path(root)), ..LoadOptions::default() };
        load(model, &options).map_err(|error| error.to_string())
    }

    /// The file that is read for a texture, or else the warning.
    fn texture(&self, uri: &str, asset_root: Option<&str>) -> Result<PathBuf, String> {
        let Loaded { mut files_read, warnings, model, .. } =
            self.load(&Gltf::textured(uri), asset_root).unwrap();
        files_read.retain(|path| *path != self.path("model/model.gltf"));
        assert_eq!(model.materials[0].base_color.map.is_some(), warnings.is_empty());
        assert_eq!(files_read.len() + warnings.len(), 1);
        files_read.pop().ok_or(warnings.concat())
    }

    fn assert_refused(&self, uri: &str) {
        let warning = self.texture(uri, None).unwrap_err();
        assert!(warning.contains(uri) && warning.contains("asset_root"), "{warning}");
    }
}

#[test]
fn files_are_found_as_authors_name_them() {
    let folders = Folders::new();
    for uri in [
        "my%20tex.png",
        "./my tex.png",
        "MY TEX.PNG",
        r"C:\Users\ann\my tex.png",
        "file:///home/ann/my%20tex.png",
    ] {
        assert_eq!(folders.texture(uri, None), Ok(folders.path("model/my tex.png")), "{uri}");
    }
    for uri in [r"Maps\Wood.PNG", "maps/wood.png", "../model/Maps/Wood.PNG", "/home/ann/work/maps/wood.png"] {
        assert_eq!(folders.texture(uri, None), Ok(folders.path("model/Maps/Wood.PNG")), "{uri}");
    }
    assert_eq!(folders.texture("5%25.png", None), Ok(folders.path("model/5%25.png")));
    let warning = "texture \"lost.png\" is left out: there is no such file";
    assert_eq!(folders.texture("lost.png", None), Err(warning.into()));
}

#[test]
fn files_outside_need_an_asset_root() {
    let folders = Folders::new();
    let secret = folders.path("secret.png");
    for uri in ["../secret.png", r"..\secret.png", "Maps/../../secret.png", secret.to_str().unwrap()] {
        folders.assert_refused(uri);
        assert_eq!(folders.texture(uri, Some("")).as_ref(), Ok(&secret));
    }
    folders.assert_refused("../model-2/other.png");
    assert!(folders.texture("%2e%2e/secret.png", None).is_err());
    assert!(folders.texture("../secret.png", Some("model-2")).is_err());
    assert_eq!(folders.texture("other.png", Some("model-2")), Ok(folders.path("model-2/other.png")));
}

#[test]
fn a_refusal_does_not_tell_whether_the_file_exists() {
    let folders = Folders::new();
    let warning = |name| folders.texture(&format!("../{name}.png"), None).unwrap_err().replace(name, "");
    assert_eq!(warning("secret"), warning("absent"));
}

#[test]
fn a_buffer_that_may_not_be_read_is_an_error() {
    let mut gltf = Gltf::triangle();
    gltf.0["buffers"][0]["uri"] = "../secret.png".into();
    let error = Folders::new().load(&gltf, None).unwrap_err();
    assert!(
        ["model.gltf: ", "../secret.png", "asset_root"].iter().all(|part| error.contains(part)),
        "{error}"
    );
}

#[test]
fn bytes_read_files_only_from_the_asset_root() {
    let gltf = Gltf::textured("Cargo.toml");
    let loaded = gltf.load_with(&LoadOptions::default()).unwrap();
    assert!(loaded.files_read.is_empty() && loaded.warnings[0].contains("asset_root"));
    let options = LoadOptions { asset_root: Some(fixture("")), ..LoadOptions::default() };
    let loaded = Gltf::textured("quad.png").load_with(&options).unwrap();
    assert_eq!(loaded.files_read, [fixture("quad.png").canonicalize().unwrap()]);
}

#[test]
fn every_file_that_was_read_is_listed() {
    let loaded = load(fixture("still-life.gltf"), &LoadOptions::default()).unwrap();
    let expected = ["still-life.bin", "still-life.gltf", "tiles.png"];
    assert_eq!(loaded.files_read, expected.map(|name| fixture(name).canonicalize().unwrap()));
}

#[test]
#[cfg(unix)]
fn links_are_resolved_and_pipes_are_never_opened() {
    let folders = Folders::new();
    for (target, link) in
        [("../secret.png", "out.png"), ("..", "up"), ("my tex.png", "in.png"), ("loop.png", "loop.png")]
    {
        std::os::unix::fs::symlink(target, folders.path("model").join(link)).unwrap();
    }
    let pipe = folders.path("model/pipe.png");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    for uri in ["out.png", "OUT.png", "up/secret.png", "up/absent.png", "pipe.png", "Maps"] {
        folders.assert_refused(uri);
    }
    assert_eq!(folders.texture("in.png", None), Ok(folders.path("model/my tex.png")));
    assert!(folders.texture("loop.png", None).is_err());
    assert!(load(&pipe, &LoadOptions::default()).unwrap_err().to_string().ends_with("not a regular file"));
}
