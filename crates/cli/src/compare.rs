//! The verdicts of `compare`.

use std::path::Path;

use rastrum::compare::{Tolerance, Verdict, compare_files, compare_folders};
use rastrum::io::printable;
use serde_json::json;

use crate::arguments::{Comparing, Limits};
use crate::messages::{Failure, error, print, print_json};

/// Returns whether all pairs agree.
pub fn run(request: &Comparing) -> Result<bool, Failure> {
    let Comparing { first, second, difference, json, limits } = request;
    let Limits { max_difference, max_pixels, min_psnr, min_ssim } = *limits;
    let tolerance = Tolerance { max_difference, max_pixels, min_psnr, min_ssim };

    if !first.is_dir() && !second.is_dir() {
        let verdict = compare_files(first, second, &tolerance, difference.as_deref())?;
        tell(None, &verdict, *json)?;
        return Ok(verdict.agrees);
    }
    let mut all_agree = true;
    let mut unknown = 0;
    for (name, verdict) in compare_folders(first, second, &tolerance, difference.as_deref())? {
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
        return Err(format!("{unknown} of the pairs could not be compared").into());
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
