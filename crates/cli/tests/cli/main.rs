//! The binary, from arguments to files and exit status.

mod batch;
mod compare;
mod datasets;
mod formats;
mod gpu;
mod keeping;
mod lenses;
mod loaders;
mod messages;
mod render;
mod resuming;
mod same_bytes;
mod stored;
mod terminal;
#[cfg(target_os = "linux")]
mod window;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use rastrum::texture::image::RgbaImage;
use serde_json::Value;

/// A folder to work in, with a copy of the glTF fixtures in `models`.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/gltf")).unwrap()
        {
            let path = entry.unwrap().path();
            if path.is_file() {
                desk.write(Path::new("models").join(path.file_name().unwrap()), fs::read(&path).unwrap());
            }
        }
        desk
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rastrum"));
        command.current_dir(&self.0).args(words.split_whitespace());
        command
    }

    /// Runs a command that must end with this status.
    #[track_caller]
    fn exits(&self, status: i32, words: &str) -> Said {
        let Output { status: found, stdout, stderr } = self.command(words).output().unwrap();
        let stderr = String::from_utf8(stderr).unwrap();
        assert_eq!(found.code(), Some(status), "{words}: {stderr}");
        Said { stdout, stderr }
    }

    #[track_caller]
    fn run(&self, words: &str) -> Said {
        self.exits(0, words)
    }

    #[track_caller]
    fn fails(&self, status: i32, words: &str, cause: &str) {
        let message = self.exits(status, words).stderr;
        assert!(message.contains(cause), "{words}: {message}");
    }

    fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    #[track_caller]
    fn read(&self, name: impl AsRef<Path>) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn picture(&self, name: &str) -> RgbaImage {
        rastrum::io::load_image(self.path(name)).unwrap().into_rgba8()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// The header of a .npy file, and its values as bits.
    fn array(&self, name: &str) -> (String, Vec<u32>) {
        let bytes = self.read(name);
        let (header, data) = bytes[10..].split_at(u16::from_le_bytes([bytes[8], bytes[9]]).into());
        let values = data.as_chunks().0.iter().map(|&value| u32::from_le_bytes(value)).collect();
        (String::from_utf8(header.to_vec()).unwrap(), values)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

struct Said {
    stdout: Vec<u8>,
    stderr: String,
}

impl Said {
    fn json(&self) -> Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }

    fn text(&self) -> &str {
        str::from_utf8(&self.stdout).unwrap()
    }
}
