//! Telling whether two pictures agree, and by how much they do not.
//!
//! ```
//! use image::{Rgba, RgbaImage};
//! use rastrum_compare::{Comparison, Tolerance};
//!
//! let old = RgbaImage::from_pixel(8, 8, Rgba([200, 100, 50, 255]));
//! let mut new = old.clone();
//! new[(3, 3)][3] = 252;
//! let comparison = Comparison::new(&old.into(), &new.into())?;
//! assert_eq!((comparison.differing_pixels, comparison.max_difference), (1, 3.0));
//! assert!(!comparison.is_within(&Tolerance::default()));
//! assert!(comparison.is_within(&Tolerance { max_difference: Some(3.0), ..Tolerance::default() }));
//! # Ok::<(), rastrum_compare::Error>(())
//! ```

mod comparison;
mod error;
mod files;
mod tolerance;

pub use comparison::Comparison;
pub use error::Error;
pub use files::{Verdict, compare_files, compare_folders};
pub use tolerance::Tolerance;
