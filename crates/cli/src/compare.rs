//! The verdicts of `compare`.

use std::path::Path;

use rastrum::Error;
use rastrum::compare::{Verdict, compare_files, compare_folders};
use rastrum::io::printable;
use serde_json::json;

use crate::arguments::Comparing;
use crate::messages::{Failure, error, print, print_json};

/// Returns whether all pairs agree.
pub fn run(request: &Comparing) -> Result<bool, Failure> {
    let Comparing { first, second, difference, json, tolerance } = request;
    if !first.is_dir() && !second.is_dir() {
        let verdict = compare_files(first, second, &tolerance.0, difference.as_deref())?;
        tell(None, &verdict, *json)?;
        return Ok(verdict.agrees);
    }
    let mut all_agree = true;
    let mut unknown = 0;
    for (name, verdict) in compare_folders(first, second, &tolerance.0, difference.as_deref())? {
        match verdict {
            Ok(verdict) => {
                all_agree &= verdict.agrees;
                tell(Some(&name), &verdict, *json)?;
            }
            Err(failure) => {
                unknown += 1;
                error(failure);
            }
        }
    }
    if unknown > 0 {
        return Err(Error::File(format!("{unknown} of the pairs could not be compared")).into());
    }
    Ok(all_agree)
}

fn tell(name: Option<&Path>, verdict: &Verdict, json: bool) -> Result<(), Failure> {
    let line = match name {
        _ if json => {
            let mut row = json!(verdict);
            if let Some(name) = name {
                row["name"] = name.to_string_lossy().into();
            }
            return Ok(print_json(&row)?);
        }
        Some(name) => printable(format_args!("{}: {verdict}", name.display())),
        None => printable(verdict),
    };
    Ok(print(line + "\n")?)
}
