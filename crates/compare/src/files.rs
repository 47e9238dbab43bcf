//! Comparing files and folders.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use rastrum_io::{
    Guard, OutputFormat, identity, is_readable_image, load_image, make_folder_for, save_picture,
};
use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

use crate::error::require;
use crate::{Comparison, Error, Tolerance};

/// Whether two files agree.
#[derive(Debug, Serialize)]
pub struct Verdict {
    /// Whether they are within the tolerance.
    pub agrees: bool,
    /// How their pixels differ, if each has a counterpart.
    #[serde(flatten)]
    pub comparison: Option<Comparison>,
    /// If not, why not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<String>,
}

impl Verdict {
    fn mismatch(reason: impl fmt::Display) -> Self {
        Self { agrees: false, comparison: None, mismatch: Some(reason.to_string()) }
    }

    fn new(first: &Path, second: &Path, tolerance: &Tolerance) -> Result<Self, Error> {
        let (ours, theirs) = rayon::join(|| load_image(first), || load_image(second));
        Ok(match Comparison::new(&ours?, &theirs?) {
            Ok(found) => Self { agrees: found.is_within(tolerance), comparison: Some(found), mismatch: None },
            Err(error) => Self::mismatch(error),
        })
    }

    fn save_difference(&self, path: &Path) -> Result<(), Error> {
        let Some(comparison) = &self.comparison else { return Ok(()) };
        make_folder_for(path)?;
        Ok(save_picture(path, comparison.size, &comparison.picture())?)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.comparison {
            Some(found) if self.agrees && found.differing_pixels > 0 => {
                write!(out, "{found}: within the tolerance")
            }
            Some(found) => write!(out, "{found}"),
            None => write!(out, "{}", self.mismatch.as_deref().unwrap_or_default()),
        }
    }
}

/// Compares two pictures, and writes the [picture](Comparison::picture) of their `difference`.
/// Pictures of different sizes disagree.
pub fn compare_files(
    first: &Path,
    second: &Path,
    tolerance: &Tolerance,
    difference: Option<&Path>,
) -> Result<Verdict, Error> {
    tolerance.validate()?;
    if let Some(path) = difference {
        OutputFormat::from_path(path, OutputFormat::PICTURES).map_err(Error::usage)?;
        Guard::new([first, second]).claim(path)?;
    }
    let verdict = Verdict::new(first, second, tolerance)?;
    if let Some(path) = difference {
        verdict.save_difference(path)?;
    }
    Ok(verdict)
}

/// Compares the pictures of the same name in and below two folders, one pair with each step. A picture
/// without a partner disagrees. For each pair that disagrees, the folder `differences` gets a picture.
pub fn compare_folders<'a>(
    first: &'a Path,
    second: &'a Path,
    tolerance: &'a Tolerance,
    differences: Option<&'a Path>,
) -> Result<impl Iterator<Item = (PathBuf, Result<Verdict, Error>)> + 'a, Error> {
    tolerance.validate()?;
    require(first.is_dir() && second.is_dir(), "a folder can be compared only with another folder")?;
    let listed = [pictures_in(first, differences)?, pictures_in(second, differences)?];
    let names: Vec<_> = listed[0].union(&listed[1]).cloned().collect();
    if names.is_empty() {
        return Err(Error::folder(first, "there are no pictures in either folder"));
    }
    let mut guard = Guard::new(names.iter().flat_map(|name| [first.join(name), second.join(name)]));
    let mut judge = move |name: &PathBuf| {
        if let Some(side) = listed.iter().position(|names| !names.contains(name)) {
            return Ok(Verdict::mismatch(format_args!("missing from {}", [first, second][side].display())));
        }
        let verdict = Verdict::new(&first.join(name), &second.join(name), tolerance)?;
        if let Some(folder) = differences.filter(|_| !verdict.agrees) {
            let path = folder.join(name).with_added_extension("difference.png");
            guard.claim(&path)?;
            verdict.save_difference(&path)?;
        }
        Ok(verdict)
    };
    Ok(names.into_iter().map(move |name| (name.clone(), judge(&name))))
}

fn pictures_in(folder: &Path, skipped: Option<&Path>) -> Result<BTreeSet<PathBuf>, Error> {
    let skipped = skipped.map(identity);
    let mut names = BTreeSet::new();
    require(skipped != Some(identity(folder)), "the differences need a folder of their own")?;
    let is_wanted = |entry: &DirEntry| !entry.file_type().is_dir() || skipped != Some(identity(entry.path()));
    for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted) {
        let path = entry.map_err(|error| Error::folder(folder, error))?.into_path();
        if is_readable_image(&path) && !path.is_dir() {
            names.extend(path.strip_prefix(folder).map(Path::to_owned));
        }
    }
    Ok(names)
}
