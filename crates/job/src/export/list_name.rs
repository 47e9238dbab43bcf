//! Where the cameras of a series go if no file is named for them.

use std::path::{Path, PathBuf};

use super::target::Target;
use crate::options::TransformsStyle;

/// The file for the cameras.
#[derive(Debug)]
pub enum ListName {
    None,
    /// The user's, which is replaced whatever it holds.
    Named(PathBuf),
    /// One beside the numbered files, with a spare name for when the usual one is taken.
    Chosen {
        usual: PathBuf,
        spare: PathBuf,
    },
}

impl ListName {
    /// The names for a series whose first output is `first`, unless the caller has a `usual` one.
    pub fn beside(first: &Target, style: TransformsStyle, usual: Option<PathBuf>) -> Self {
        let mut name = std::ffi::OsString::from("transforms");
        if style == TransformsStyle::Nerf {
            // train.png gets the transforms_train.json that the loader opens.
            name.push("_");
            name.push(first.path.file_stem().unwrap_or_default());
        }
        name.push(".json");
        Self::Chosen {
            usual: usual.unwrap_or_else(|| first.path.with_file_name(name)),
            spare: first.path.with_added_extension("transforms.json"),
        }
    }

    /// Every name that it may take.
    pub fn candidates(&self) -> Vec<&Path> {
        match self {
            Self::None => vec![],
            Self::Named(path) => vec![path],
            Self::Chosen { usual, spare } => vec![usual, spare],
        }
    }
}
