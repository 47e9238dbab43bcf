//! Lists of cameras, in the transforms.json of NeRF, Instant NGP and Nerfstudio.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rastrum_io::{OptionName, without_bom};
use rastrum_math::nalgebra::Matrix4;
use rastrum_pipeline::Settings;
use rastrum_scene::{Camera, Lens};
use serde::Deserialize;
use serde_json::Value;

use super::entry::Entry;
use super::pose::{Axes, rigid};
use crate::Error;

/// The most frames in a series.
pub const MAX_VIEWS: u32 = 1_000_000;

/// How many times its size a list takes once it is parsed.
const PARSED_GROWTH: u64 = 16;

/// One entry of a list.
#[derive(Clone, Debug)]
pub struct View {
    pub camera: Camera,
    /// Seconds into the model's animation.
    pub time: Option<f64>,
}

/// The cameras of a file, for pictures of one size.
#[derive(Clone, Debug)]
pub struct CameraList {
    pub views: Vec<View>,
    pub size: [u32; 2],
}

/// What the options put in the place of a file's own.
#[derive(Clone, Copy)]
pub struct Replacements {
    pub size: Option<[u32; 2]>,
    pub axes: Option<Axes>,
    pub lens: Option<Lens>,
}

impl Entry<'_> {
    fn view(&self, size: [u32; 2], given: Replacements) -> Result<View, String> {
        let rows = self.own.get("transform_matrix").ok_or("it has no transform_matrix")?;
        let rows = Vec::<[f64; 4]>::deserialize(rows).ok().filter(|rows| matches!(rows.len(), 3 | 4));
        let rows = rows.ok_or("transform_matrix must be 3 or 4 rows of 4 numbers")?;
        let matrix = Matrix4::from_fn(|row, column| rows.get(row).unwrap_or(&[0.0, 0.0, 0.0, 1.0])[column]);
        let pose = rigid(&matrix, given.axes.unwrap_or(Axes::OpenGl))
            .map_err(|fault| format!("transform_matrix is not rigid: {fault}"))?;

        let lens = given.lens.map_or_else(|| self.lens(size), Ok)?;
        let camera =
            Camera { near: self.number("near")?, far: self.number("far")?, ..Camera::new(pose, lens) };
        camera.projection(size, [1.0, 1.0]).map_err(|error| error.to_string())?;
        Ok(View { camera, time: self.number("time")? })
    }
}

impl CameraList {
    /// Reads a file. The size is the one given, or else the file's, or else `size`.
    pub fn read(path: &Path, given: Replacements, size: [u32; 2], memory_limit: u64) -> Result<Self, Error> {
        let longest = memory_limit / PARSED_GROWTH;
        let bytes = read_up_to(path, longest).map_err(|error| error.to_string());
        bytes.and_then(|bytes| Self::parse(&bytes, given, size)).map_err(|cause| Error::file(path, cause))
    }

    fn parse(bytes: &[u8], given: Replacements, size: [u32; 2]) -> Result<Self, String> {
        let text = without_bom(bytes);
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
        let size = given.size.or(own_size).unwrap_or(size);
        Settings { size, ..Settings::default() }.validate().map_err(|error| named(0, error.to_string()))?;
        let view = |entry: Entry| match entry.size()? {
            other if other != own_size && given.size.is_none() => {
                let size = OptionName("size");
                Err(format!("its w and h differ from the first frame's; {size} draws all at one size"))
            }
            _ => entry.view(size, given),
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
        return Err(io::Error::other(format!(
            "it is too long to be parsed within the memory limit; {} raises that",
            OptionName("max_memory")
        )));
    }
    Ok(bytes)
}
