//! Numbers, colours and lights, from text or from a program's own types.

use std::fmt::Display;
use std::path::PathBuf;

use rastrum_math::nalgebra::{Matrix4, Point3, Vector3};
use rastrum_math::{Rgb, Rgba, parse_srgb_hex};
use rastrum_scene::Choice;
use rastrum_shading::Light;

use super::given::Given;
use crate::Error;

/// What a flag can hold.
pub trait Value: Sized {
    /// Every value, if there are only a few.
    const WORDS: &[&str] = &[];

    /// Makes the value, or says what was expected.
    fn from_given(given: &Given) -> Result<Self, String>;

    /// The same, with an error that says what the value was given for.
    fn named(name: impl Display, given: &Given) -> Result<Self, Error> {
        Self::from_given(given)
            .map_err(|reason| Error::usage(format_args!("{name} cannot be {given}: {reason}")))
    }
}

/// An amount of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bytes(pub u64);

/// The intensity of a light at the camera, unless it is off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Headlight(pub Option<Rgb>);

/// OpenCV's k₁, k₂, p₁, p₂, k₃, k₄, k₅ and k₆.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coefficients(pub [f64; 8]);

/// The names of a robot's joints, each with its position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JointPositions(pub Vec<(String, f64)>);

impl Value for f64 {
    fn from_given(given: &Given) -> Result<Self, String> {
        let number = match given {
            Given::Number(number) => Some(*number),
            Given::List(items) if items.len() == 1 => Self::from_given(&items[0]).ok(),
            _ => given.text().and_then(|text| text.trim().parse().ok()),
        };
        number.filter(|number| number.is_finite()).ok_or("expected a finite number".into())
    }
}

impl Value for f32 {
    fn from_given(given: &Given) -> Result<Self, String> {
        let number = f64::from_given(given)? as f32;
        number.is_finite().then_some(number).ok_or("it is too large".into())
    }
}

impl Value for u32 {
    fn from_given(given: &Given) -> Result<Self, String> {
        // The cast drops a fraction and stops at the type's ends, so only a number that fits survives it.
        let whole = f64::from_given(given).ok().filter(|&number| f64::from(number as u32) == number);
        whole
            .map(|number| number as u32)
            .ok_or_else(|| format!("expected a whole number from 0 to {}", u32::MAX))
    }
}

fn list<T: Value>(given: &Given, separators: &[char]) -> Result<Vec<T>, String> {
    given.flat_parts(separators).iter().map(T::from_given).collect()
}

impl<const N: usize> Value for [f64; N] {
    fn from_given(given: &Given) -> Result<Self, String> {
        let numbers = list(given, &[',']).ok().and_then(|numbers| numbers.try_into().ok());
        numbers.ok_or_else(|| format!("expected {N} finite numbers with commas between them"))
    }
}

/// OpenCV gives 4, 5, 8, 12 or 14. The last six are for prisms and tilted sensors.
impl Value for Coefficients {
    fn from_given(given: &Given) -> Result<Self, String> {
        let numbers: Vec<f64> = list(given, &[','])?;
        if ![4, 5, 8, 12, 14].contains(&numbers.len()) {
            return Err("expected 4, 5 or 8 numbers with commas between them".into());
        }
        if numbers.iter().skip(8).any(|&number| number != 0.0) {
            return Err("the terms of prisms and tilted sensors cannot be drawn".into());
        }
        Ok(Self(std::array::from_fn(|index| numbers.get(index).copied().unwrap_or(0.0))))
    }
}

/// A picture's size.
impl Value for [u32; 2] {
    fn from_given(given: &Given) -> Result<Self, String> {
        match list(given, &['x', 'X', '×']).as_deref() {
            Ok(&[side]) => Ok([side, side]),
            Ok(&[width, height]) => Ok([width, height]),
            _ => Err("expected WIDTHxHEIGHT, or one number for a square".into()),
        }
    }
}

impl Value for Point3<f64> {
    fn from_given(given: &Given) -> Result<Self, String> {
        <[f64; 3]>::from_given(given).map(Self::from)
    }
}

impl Value for Matrix4<f64> {
    fn from_given(given: &Given) -> Result<Self, String> {
        let mut numbers = list(given, &[','])?;
        if numbers.len() == 12 {
            numbers.extend([0.0, 0.0, 0.0, 1.0]);
        }
        let is_whole = numbers.len() == 16;
        is_whole.then(|| Self::from_row_slice(&numbers)).ok_or("expected 12 or 16 numbers, row by row".into())
    }
}

impl Value for Rgb {
    fn from_given(given: &Given) -> Result<Self, String> {
        match (given.text().and_then(parse_srgb_hex), list(given, &[',']).as_deref()) {
            (Some(color), _) if color.a == 1.0 => Ok(color.rgb()),
            (_, Ok(&[gray])) => Ok(Self::splat(gray)),
            (_, Ok(&[r, g, b])) => Ok(Self::new(r, g, b)),
            _ => Err("expected one number, R,G,B or #rrggbb".into()),
        }
    }
}

impl Value for Rgba {
    fn from_given(given: &Given) -> Result<Self, String> {
        given.text().and_then(parse_srgb_hex).ok_or("expected #rrggbb or #rrggbbaa".into())
    }
}

impl Value for Headlight {
    fn from_given(given: &Given) -> Result<Self, String> {
        match bool::from_given(given) {
            Ok(is_on) => Ok(Self(is_on.then_some(Rgb::WHITE))),
            Err(_) => Rgb::from_given(given).map(Some).map(Self).map_err(|color| color + ", or on or off"),
        }
    }
}

impl Value for Light {
    fn from_given(given: &Given) -> Result<Self, String> {
        let point = Point3::from_given;
        let vector = |given| <[f64; 3]>::from_given(given).map(Vector3::from);
        let color = Rgb::from_given;

        let parts = given.parts(&[':']);
        match (parts.first().and_then(Given::text), &parts[..]) {
            (Some("directional"), [_, toward, intensity]) => {
                Self::directional(vector(toward)?, color(intensity)?)
            }
            (Some("point"), [_, position, intensity]) => Self::point(point(position)?, color(intensity)?),
            (Some("spot"), [_, position, axis, cone, intensity]) => {
                let cone = <[f64; 2]>::from_given(cone)?.map(f64::to_radians);
                Self::spot(point(position)?, vector(axis)?, cone, color(intensity)?)
            }
            _ => Err("expected directional:X,Y,Z:I, point:X,Y,Z:I or spot:X,Y,Z:DX,DY,DZ:INNER,OUTER:I")?,
        }
        .map_err(|error| error.to_string())
    }
}

impl Value for Choice {
    fn from_given(given: &Given) -> Result<Self, String> {
        let index = || u32::from_given(given).ok().map(|index| Self::Index(index as usize));
        given.text().map(Self::from).or_else(index).ok_or("expected a name or an index".into())
    }
}

impl Value for JointPositions {
    fn from_given(given: &Given) -> Result<Self, String> {
        let entry = |entry: &Given| match &entry.parts(&['='])[..] {
            [name, position] => Some((name.text()?.trim().into(), f64::from_given(position).ok()?)),
            _ => None,
        };
        let entries: Option<_> = given.parts(&[',']).iter().map(entry).collect();
        entries.map(Self).ok_or("expected names with finite numbers, as in elbow=0.5,wrist=-1".into())
    }
}

impl Value for Bytes {
    fn from_given(given: &Given) -> Result<Self, String> {
        let bytes = given.text().map_or_else(|| f64::from_given(given), bytes_in)?;
        (bytes >= 1.0).then_some(Self(bytes as u64)).ok_or("it must be above 0".into())
    }
}

fn bytes_in(text: &str) -> Result<f64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit.to_ascii_uppercase().trim_end_matches('B').trim_end_matches('I') {
        "K" => 10,
        "M" => 20,
        "G" => 30,
        "T" => 40,
        _ => Err("expected a number and K, M, G or T, as in 512M")?,
    };
    Ok(f64::from_given(&number.into())? * (1_u64 << shift) as f64)
}

impl Value for PathBuf {
    fn from_given(given: &Given) -> Result<Self, String> {
        match given {
            Given::Text(text) if !text.is_empty() => Ok(text.into()),
            Given::Path(path) => Ok(path.clone()),
            _ => Err("expected the name of a file".into()),
        }
    }
}
