//! Lists of cameras, in the transforms.json of NeRF, Instant NGP and Nerfstudio.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rastrum_math::nalgebra::Matrix4;
use serde::Deserialize;
use serde_json::Value;

use super::MAX_VIEWS;
use super::pose::rigid;
use crate::job::{Axes, Options};
use crate::{Camera, Error, Settings};

/// How many times its size a list takes once it is parsed.
const PARSED_GROWTH: u64 = 16;

/// One entry of a list.
#[derive(Debug)]
pub struct View {
    pub camera: Camera,
    /// Seconds into the model's animation.
    pub time: Option<f64>,
}

/// The cameras of a file, for pictures of one size.
#[derive(Debug)]
pub struct CameraList {
    pub views: Vec<View>,
    pub size: [u32; 2],
}

/// An entry, which takes what it lacks from the top of the file.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub own: &'a Value,
    pub shared: &'a Value,
}

impl Entry<'_> {
    pub fn get(&self, key: &str) -> Option<&Value> {
        [self.own, self.shared].into_iter().find_map(|place| place.get(key).filter(|value| !value.is_null()))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, String> {
        self.get(key).map(|value| value.as_f64().ok_or_else(|| format!("{key} must be a number"))).transpose()
    }

    pub fn size(&self) -> Result<Option<[u32; 2]>, String> {
        let (Some(width), Some(height)) = (self.number("w")?, self.number("h")?) else { return Ok(None) };
        let size = [width, height].map(|side| side.round() as u32);
        if size.contains(&0) { Err("w and h must be at least 1".into()) } else { Ok(Some(size)) }
    }

    fn view(&self, size: [u32; 2], options: &Options) -> Result<View, String> {
        let rows = self.own.get("transform_matrix").ok_or("it has no transform_matrix")?;
        let rows = Vec::<[f64; 4]>::deserialize(rows).ok().filter(|rows| matches!(rows.len(), 3 | 4));
        let rows = rows.ok_or("transform_matrix must be 3 or 4 rows of 4 numbers")?;
        let matrix = Matrix4::from_fn(|row, column| rows.get(row).unwrap_or(&[0.0, 0.0, 0.0, 1.0])[column]);
        let pose = rigid(&matrix, options.axes.unwrap_or(Axes::OpenGl))
            .map_err(|fault| format!("transform_matrix is not rigid: {fault}"))?;

        let lens = options.lens().map_or_else(|| self.lens(size), Ok)?;
        let camera =
            Camera { near: self.number("near")?, far: self.number("far")?, ..Camera::new(pose, lens) };
        camera.projection(size, [1.0, 1.0]).map_err(|error| error.to_string())?;
        Ok(View { camera, time: self.number("time")? })
    }
}

impl CameraList {
    /// Reads a file. The size is that of the options, or else the file's, or else `size`.
    pub fn read(path: &Path, options: &Options, size: [u32; 2]) -> Result<Self, Error> {
        let longest = options.load_options().limits.memory / PARSED_GROWTH;
        let bytes = read_up_to(path, longest).map_err(|error| error.to_string());
        bytes.and_then(|bytes| Self::parse(&bytes, options, size)).map_err(|cause| Error::file(path, cause))
    }

    fn parse(bytes: &[u8], options: &Options, size: [u32; 2]) -> Result<Self, String> {
        let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
        let shared: &Value = &serde_json::from_slice(text).map_err(|error| format!("not JSON: {error}"))?;
        let frames =
            shared["frames"].as_array().filter(|frames| (1..=MAX_VIEWS as usize).contains(&frames.len()));
        let frames =
            frames.ok_or_else(|| format!("\"frames\" must be a list of 1 to {MAX_VIEWS} cameras"))?;
        let entries = || frames.iter().map(|own| Entry { own, shared });
        let named = |index: usize, fault: String| match frames[index]["file_path"].as_str() {
            Some(name) => format!("frames[{index}] ({name}): {fault}"),
            None => format!("frames[{index}]: {fault}"),
        };
        let own_size = Entry { own: &frames[0], shared }.size().map_err(|fault| named(0, fault))?;
        let size = options.size.or(own_size).unwrap_or(size);
        Settings { size, ..Settings::default() }.validate().map_err(|error| named(0, error.to_string()))?;
        let view = |entry: Entry| match entry.size()? {
            other if other != own_size && options.size.is_none() => {
                Err("its w and h differ from the first frame's; --size draws all at one size".into())
            }
            _ => entry.view(size, options),
        };
        let views =
            entries().enumerate().map(|(index, entry)| view(entry).map_err(|fault| named(index, fault)));
        Ok(Self { views: views.collect::<Result<_, _>>()?, size })
    }
}

fn read_up_to(path: &Path, longest: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(longest + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > longest {
        return Err(io::Error::other(
            "it is too long to be parsed within the memory limit; --max-memory raises that",
        ));
    }
    Ok(bytes)
}
