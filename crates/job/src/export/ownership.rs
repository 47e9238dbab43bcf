//! Telling a series' own list of cameras from that of something else, which must stay.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use rastrum_io::OptionName;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use super::Export;
use super::list_name::ListName;
use super::target::Target;
use super::transforms::{file_keys, folder_of, is_own_key, relative};
use crate::Error;

/// As much of a list on disk as tells whose it is.
#[derive(Deserialize)]
struct Stored {
    frames: Vec<StoredEntry>,
    #[serde(flatten)]
    top: BTreeMap<String, IgnoredAny>,
}

/// An entry with none but Rastrum's keys.
#[derive(Deserialize)]
#[serde(try_from = "Map<String, Value>")]
struct StoredEntry {
    /// The file that it is about: its colour picture, if it has one.
    file: String,
    has_model: bool,
}

impl TryFrom<Map<String, Value>> for StoredEntry {
    type Error = &'static str;

    fn try_from(entry: Map<String, Value>) -> Result<Self, Self::Error> {
        let is_own = entry.keys().all(|key| is_own_key(key));
        let file = file_keys().find_map(|key| entry.get(key)?.as_str());
        let file = file.filter(|_| is_own).ok_or("not an entry of Rastrum's")?;
        Ok(Self { file: file.into(), has_model: entry.contains_key("camera_model") })
    }
}

impl Export {
    /// The file that the cameras go to, as things stand on disk.
    pub(super) fn list_path(&self) -> Result<Option<&Path>, Error> {
        let candidates = self.list.candidates();
        let ListName::Chosen { usual, .. } = &self.list else { return Ok(candidates.first().copied()) };

        let own = candidates.iter().find(|path| self.is_own_list(path));
        let vacant = candidates.iter().find(|path| path.symlink_metadata().is_err());
        let option = OptionName("transforms");
        let taken = || {
            Error::file(
                usual,
                format_args!("it is not this series' own; {option} names a file for the cameras"),
            )
        };
        Ok(Some(own.or(vacant).ok_or_else(taken)?))
    }

    /// What to tell the user if the cameras went to the spare name.
    pub(super) fn list_warning(&self, written: &Path) -> Option<String> {
        let ListName::Chosen { usual, spare } = &self.list else { return None };
        let warning = format_args!(
            "{} is not this series' own, so the cameras are in {}",
            usual.display(),
            spare.display()
        );
        (written == spare).then(|| rastrum_io::printable(warning))
    }

    /// Whether Rastrum wrote this list for files that this series names too, in whatever number.
    fn is_own_list(&self, path: &Path) -> bool {
        // Opening a pipe would wait for a writer.
        let file = path.is_file().then(|| File::open(path).ok()).flatten();
        let stored = file.and_then(|file| serde_json::from_reader(BufReader::new(file)).ok());
        let Some(Stored { frames, top }) = stored else { return false };
        let has_own_keys = top.keys().all(|key| is_own_key(key));
        // Each of Rastrum's entries has a camera_model, here or at the top. Those of NeRF have none.
        let has_model = top.contains_key("camera_model") || frames.iter().all(|entry| entry.has_model);

        let folder = folder_of(path);
        let lists = |target: &Target| {
            frames.iter().enumerate().all(|(frame, StoredEntry { file, .. })| {
                let ours = relative(&folder, &target.numbered(frame, frames.len()));
                ours == *file || ours.strip_suffix(".png") == Some(file)
            })
        };
        has_own_keys && has_model && !frames.is_empty() && self.stills().any(lists)
    }
}
