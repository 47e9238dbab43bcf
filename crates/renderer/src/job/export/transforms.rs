//! The transforms.json that goes with a series' files.

use std::path::{Component, Path, PathBuf};

use rastrum_io::OutputFormat;
use serde_json::{Map, Value};

use super::Export;
use super::destinations::{Content, Target, is_stream};
use super::guard::identity;
use crate::Layer;
use crate::job::Series;
use crate::job::views::describe;

fn key(content: Content) -> &'static str {
    match content {
        Content::Picture(Layer::Depth) => "depth_picture_file_path",
        _ => match content.layer() {
            Layer::Color => "file_path",
            Layer::Depth => "depth_file_path",
            Layer::Normals => "normals_file_path",
            Layer::Ids => "ids_file_path",
            Layer::Triangles => "triangles_file_path",
            Layer::Barycentrics => "barycentrics_file_path",
        },
    }
}

/// The way from a folder to a file, with forward slashes.
fn relative(folder: &Path, file: &Path) -> String {
    let shared =
        folder.components().zip(file.components()).take_while(|(ours, theirs)| ours == theirs).count();
    let steps =
        folder.components().skip(shared).map(|_| Component::ParentDir).chain(file.components().skip(shared));
    steps.map(|step| step.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

impl Export {
    /// The document, for a file at `path`. What all frames share stands once, at the top.
    pub(super) fn transforms_json(&self, path: &Path, series: &Series, count: usize) -> Value {
        let folder: PathBuf = identity(path).parent().unwrap_or(path).into();
        let describe = |index: usize| describe(&series.cameras[index], series.settings().size);
        let first_lens = describe(0).1;
        let is_shared = (1..count).all(|index| describe(index).1 == first_lens);
        let stills = || self.stills().filter(|target| !is_stream(&target.path));
        let frame = |index: usize| {
            let (matrix, lens) = describe(index);
            let mut entry = if is_shared { Map::new() } else { lens };
            entry.insert("transform_matrix".into(), matrix);
            if let Some(time) = series.times.get(index).copied().or(series.plan.options.time) {
                entry.insert("time".into(), time.into());
            }
            for target in stills() {
                let file = identity(&self.still_path(target, index));
                entry.entry(key(target.content)).or_insert(relative(&folder, &file).into());
            }
            Value::from(entry)
        };
        let frames = (0..count).map(frame).collect();
        let mut document = if is_shared { first_lens } else { Map::new() };
        document.insert("frames".into(), frames);
        let is_scaled = |target: &Target| {
            (target.content, target.format) == (Content::Values(Layer::Depth), OutputFormat::Png)
        };
        if stills().any(is_scaled) {
            document.insert("integer_depth_scale".into(), (1.0 / self.depth_scale).into());
        }
        document.into()
    }
}
