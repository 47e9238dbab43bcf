//! Numbers, colours, lights and maps as they are written on the command line.

use std::ffi::OsStr;
use std::path::PathBuf;

use rastrum_math::nalgebra::{Matrix4, Point3, Vector3};
use rastrum_math::parse_srgb_hex;
use rastrum_scene::Choice;
use rastrum_texture::Pattern;

use crate::{Background, Light, Rgb, Rgba, Surroundings};

/// What a flag can hold.
pub trait Value: Sized {
    /// Every value, if there are only a few.
    const WORDS: &[&str] = &[];

    /// Reads the value, or says what was expected.
    fn from_text(text: &str) -> Result<Self, String>;

    /// The same for text that need not be Unicode, as the names of files need not.
    fn from_os_text(text: &OsStr) -> Result<Self, String> {
        Self::from_text(text.to_str().ok_or("it is not Unicode")?)
    }
}

/// An amount of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bytes(pub u64);

/// Where image-based light comes from.
#[derive(Clone, Debug)]
pub enum EnvironmentSource {
    /// What needs no reading.
    Ready(Surroundings),
    /// An image.
    File(PathBuf),
}

/// Where a map comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum MapSource {
    /// An image, placed by the first set of texture coordinates.
    File(PathBuf),
    /// A solid texture, and the size of its features as a share of the model's longest side.
    Solid(Pattern, f32),
}

impl Value for f64 {
    fn from_text(text: &str) -> Result<Self, String> {
        text.trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .ok_or("expected a finite number".into())
    }
}

impl Value for f32 {
    fn from_text(text: &str) -> Result<Self, String> {
        Some(f64::from_text(text)? as f32).filter(|number| number.is_finite()).ok_or("it is too large".into())
    }
}

impl Value for u32 {
    fn from_text(text: &str) -> Result<Self, String> {
        text.trim().parse().map_err(|_| format!("expected a whole number from 0 to {}", u32::MAX))
    }
}

fn list<T: Value>(text: &str) -> Result<Vec<T>, String> {
    text.split(',').map(T::from_text).collect()
}

impl<const N: usize> Value for [f64; N] {
    fn from_text(text: &str) -> Result<Self, String> {
        let numbers = list(text).ok().and_then(|numbers| numbers.try_into().ok());
        numbers.ok_or_else(|| format!("expected {N} finite numbers with commas between them"))
    }
}

/// A picture's size.
impl Value for [u32; 2] {
    fn from_text(text: &str) -> Result<Self, String> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let side =
            |side| u32::from_text(side).map_err(|_| "expected WIDTHxHEIGHT, or one number for a square");
        Ok([side(width)?, side(height)?])
    }
}

impl Value for Point3<f64> {
    fn from_text(text: &str) -> Result<Self, String> {
        <[f64; 3]>::from_text(text).map(Self::from)
    }
}

impl Value for Matrix4<f64> {
    fn from_text(text: &str) -> Result<Self, String> {
        let mut numbers = list(text)?;
        if numbers.len() == 12 {
            numbers.extend([0.0, 0.0, 0.0, 1.0]);
        }
        let is_whole = numbers.len() == 16;
        is_whole.then(|| Self::from_row_slice(&numbers)).ok_or("expected 12 or 16 numbers, row by row".into())
    }
}

impl Value for Rgb {
    fn from_text(text: &str) -> Result<Self, String> {
        match (parse_srgb_hex(text), list(text).as_deref()) {
            (Some(color), _) if color.a == 1.0 => Ok(color.rgb()),
            (_, Ok(&[gray])) => Ok(Self::splat(gray)),
            (_, Ok(&[r, g, b])) => Ok(Self::new(r, g, b)),
            _ => Err("expected one number, R,G,B or #rrggbb".into()),
        }
    }
}

impl Value for Rgba {
    fn from_text(text: &str) -> Result<Self, String> {
        parse_srgb_hex(text).ok_or("expected #rrggbb or #rrggbbaa".into())
    }
}

impl Value for Background {
    fn from_text(text: &str) -> Result<Self, String> {
        match text {
            "transparent" => Ok(Self::Color(Rgba::TRANSPARENT)),
            "environment" => Ok(Self::Environment),
            _ => Rgba::from_text(text).map(Self::Color).map_err(|hex| hex + ", transparent or environment"),
        }
    }
}

impl Value for Light {
    fn from_text(text: &str) -> Result<Self, String> {
        let (point, color) = (Point3::from_text, Rgb::from_text);
        let vector = |text| <[f64; 3]>::from_text(text).map(Vector3::from);
        match text.split(':').collect::<Vec<_>>()[..] {
            ["directional", toward, intensity] => Self::directional(vector(toward)?, color(intensity)?),
            ["point", position, intensity] => Self::point(point(position)?, color(intensity)?),
            ["spot", position, axis, cone, intensity] => {
                let cone = <[f64; 2]>::from_text(cone)?.map(f64::to_radians);
                Self::spot(point(position)?, vector(axis)?, cone, color(intensity)?)
            }
            _ => Err("expected directional:X,Y,Z:I, point:X,Y,Z:I or spot:X,Y,Z:DX,DY,DZ:INNER,OUTER:I")?,
        }
        .map_err(|error| error.to_string())
    }
}

impl Value for Choice {
    fn from_text(text: &str) -> Result<Self, String> {
        Ok(text.into())
    }
}

impl Value for Bytes {
    fn from_text(text: &str) -> Result<Self, String> {
        let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let shift = match unit.to_ascii_uppercase().trim_end_matches('B').trim_end_matches('I') {
            "K" => 10,
            "M" => 20,
            "G" => 30,
            "T" => 40,
            _ => Err("expected a number and K, M, G or T, as in 512M")?,
        };
        let bytes = f64::from_text(number)? * (1_u64 << shift) as f64;
        (bytes >= 1.0).then_some(Self(bytes as u64)).ok_or("it must be above 0".into())
    }
}

impl Value for PathBuf {
    fn from_text(text: &str) -> Result<Self, String> {
        Self::from_os_text(text.as_ref())
    }

    fn from_os_text(text: &OsStr) -> Result<Self, String> {
        (!text.is_empty()).then(|| text.into()).ok_or("expected the name of a file".into())
    }
}

impl Value for EnvironmentSource {
    fn from_text(text: &str) -> Result<Self, String> {
        Self::from_os_text(text.as_ref())
    }

    fn from_os_text(text: &OsStr) -> Result<Self, String> {
        match text.to_str() {
            Some("studio") => Ok(Self::Ready(Surroundings::Studio)),
            Some("none") => Ok(Self::Ready(Surroundings::None)),
            _ => PathBuf::from_os_text(text).map(Self::File),
        }
    }
}

impl Value for MapSource {
    fn from_text(text: &str) -> Result<Self, String> {
        Self::from_os_text(text.as_ref())
    }

    fn from_os_text(text: &OsStr) -> Result<Self, String> {
        let words = text.to_string_lossy();
        let (name, size) = words.split_once(':').unwrap_or((&words, "0.2"));
        match Pattern::from_text(name) {
            Ok(pattern) => Ok(Self::Solid(pattern, f32::from_text(size)?)),
            Err(patterns) if !words.contains(['.', '/', '\\']) => Err(patterns + ", or an image file"),
            Err(_) => PathBuf::from_os_text(text).map(Self::File),
        }
    }
}
