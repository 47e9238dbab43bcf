//! What a path leads to.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// More links in a row than any system follows.
const MAX_LINKS: usize = 64;

/// Whether a name is `-`, which stands for a stream that the program provides.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether a name is `-`, or that of a device or a pipe.
pub fn is_stream(path: &Path) -> bool {
    is_dash(path) || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Where a file is written whose path may be a link.
pub fn end_of_links(path: &Path) -> io::Result<PathBuf> {
    let mut target = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&target) else { break };
        target.pop();
        target.push(link);
    }
    Ok(target)
}

/// The one name of a file that need not exist yet.
pub fn identity(path: &Path) -> PathBuf {
    let path = end_of_links(path).unwrap_or(path.into());
    let resolved =
        path.ancestors().find_map(|part| Some((fs::canonicalize(part).ok()?, part.components().count())));
    let (mut real, known) = resolved.unwrap_or_default();
    for component in path.components().skip(known) {
        if component == Component::ParentDir {
            real.pop();
        } else {
            real.push(component);
        }
    }
    real
}
