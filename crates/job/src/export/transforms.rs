//! The transforms.json that goes with a series' files.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use rastrum_io::{OutputFormat, identity, is_stream};
use rastrum_math::nalgebra::Vector3;
use rastrum_pipeline::Layer;
use serde_json::{Map, Value, json};

use super::Export;
use super::sink::Sink;
use super::target::{Content, Target};
use crate::Error;
use crate::json::printable_json;
use crate::options::TransformsStyle;
use crate::series::Series;
use crate::views::{LENS_KEYS, lens_keys};

/// The room around the model in Instant NGP's box, as a share of its longest side.
const BOX_MARGIN: f64 = 0.05;

/// The keys that name a frame's files, the colour's first.
pub(super) fn file_keys() -> impl Iterator<Item = &'static str> {
    let layers = Layer::ALL.into_iter().flat_map(|layer| [Content::Values(layer), Content::Picture(layer)]);
    layers.chain([Content::Objects]).map(file_key)
}

fn file_key(content: Content) -> &'static str {
    match content.layer() {
        Layer::Color | Layer::Linear => "file_path",
        Layer::Depth if content == Content::DEPTH => "depth_file_path",
        Layer::Depth => "depth_picture_file_path",
        Layer::Normals => "normals_file_path",
        Layer::Ids if content == Content::Objects => "objects_file_path",
        Layer::Ids => "ids_file_path",
        Layer::Triangles => "triangles_file_path",
        Layer::Barycentrics => "barycentrics_file_path",
        Layer::Positions => "positions_file_path",
        Layer::ObjectCoordinates => "object_coordinates_file_path",
        Layer::Uvs => "uvs_file_path",
        Layer::Flow => "flow_file_path",
        Layer::Attributes => "attributes_file_path",
    }
}

/// Whether Rastrum ever writes this key.
pub(super) fn is_own_key(key: &str) -> bool {
    let others = ["transform_matrix", "time", "depth_path", "integer_depth_scale", "aabb"];
    LENS_KEYS.contains(&key) || file_keys().any(|own| own == key) || others.contains(&key)
}

/// The folder that the names in a list start from.
pub(super) fn folder_of(list: &Path) -> PathBuf {
    identity(list).parent().unwrap_or(list).into()
}

/// The way from a folder to a file, with forward slashes.
pub(super) fn relative(folder: &Path, file: &Path) -> String {
    let file = identity(file);
    let shared =
        folder.components().zip(file.components()).take_while(|(ours, theirs)| ours == theirs).count();
    let steps =
        folder.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared));
    steps.map(|step| step.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn is_depth_png(target: &Target) -> bool {
    target.content == Content::DEPTH && target.format == OutputFormat::Png
}

impl Export {
    /// The outputs that the list may name. Of several with one key, it names the first.
    pub(super) fn listed(&self) -> impl Iterator<Item = &Target> {
        self.stills().filter(|target| !is_stream(&target.path) && self.style.reads(target))
    }

    /// Writes the list. What all frames share stands once, at the top.
    pub(super) fn write_transforms(&self, mut sink: Sink, series: &Series) -> Result<PathBuf, Error> {
        let lens = |frame: usize| lens_keys(&series.cameras[frame], series.settings().size);
        let mut top = lens(0);
        let is_shared = (1..self.count()).all(|frame| lens(frame) == top);
        if !is_shared {
            // Nerfstudio looks for the model only at the top, and NeRF for the angle.
            top.retain(|key, value| {
                ["camera_model", "camera_angle_x"].contains(&key.as_str())
                    && (1..self.count()).all(|frame| lens(frame).get(key) == Some(value))
            });
        }
        top.insert("aabb".into(), bounding_box(series)?);
        if self.listed().any(is_depth_png) {
            top.insert("integer_depth_scale".into(), (1.0 / self.depth_scale).into());
        }

        let folder = folder_of(&sink.path);
        let entries = (0..self.count()).map(|frame| {
            let mut entry = self.entry(series, frame, &folder);
            if !is_shared {
                entry.extend(lens(frame));
            }
            Value::from(entry)
        });
        let written = write_document(&mut sink, &top, entries);
        sink.blame(written)?;
        sink.commit()
    }

    /// A frame's pose, time and files.
    fn entry(&self, series: &Series, frame: usize, folder: &Path) -> Map<String, Value> {
        let mut entry = Map::new();
        let rows: [[f64; 4]; 4] = series.cameras[frame].pose.to_homogeneous().transpose().into();
        entry.insert("transform_matrix".into(), json!(rows));
        if let Some(time) = series.scenes.times.get(frame).copied().or(series.plan.staging.pose.time) {
            entry.insert("time".into(), time.into());
        }

        for target in self.listed() {
            let file = relative(folder, &self.still_path(target, frame));
            // NeRF adds the extension itself.
            let is_bare = self.style == TransformsStyle::Nerf && target.content.is_color();
            let name = file.strip_suffix(".png").filter(|_| is_bare).unwrap_or(&file);
            entry.entry(file_key(target.content)).or_insert(name.into());
            if is_depth_png(target) {
                // Instant NGP's name for it.
                entry.entry("depth_path").or_insert(name.into());
            }
        }
        entry
    }
}

/// The box that Instant NGP fits into its unit cube, outside which it learns nothing.
fn bounding_box(series: &Series) -> Result<Value, Error> {
    let bounds = series.scenes.stage()?.bounds();
    let margin = Vector3::repeat(BOX_MARGIN * bounds.size().max());
    let corners: [[f64; 3]; 2] = [(bounds.min - margin).into(), (bounds.max + margin).into()];
    Ok(json!(corners))
}

/// One entry to a line, so that a long list is never in memory as a whole.
fn write_document(
    out: &mut impl Write,
    top: &Map<String, Value>,
    entries: impl Iterator<Item = Value>,
) -> io::Result<()> {
    writeln!(out, "{{")?;
    for (key, value) in top {
        writeln!(out, "  \"{key}\": {value},")?;
    }
    write!(out, "  \"frames\": [")?;
    for (index, entry) in entries.enumerate() {
        let comma = if index == 0 { "" } else { "," };
        write!(out, "{comma}\n    {}", printable_json(&entry.to_string()))?;
    }
    writeln!(out, "\n  ]\n}}")
}
