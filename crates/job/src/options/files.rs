//! What the options say about reading.

use std::path::{Path, PathBuf};

use rastrum_io::LoadOptions;
use rastrum_scene::Pose;

use super::Options;
use super::sources::{BackgroundSource, EnvironmentSource, MapSource};
use super::values::Bytes;

pub fn load_options(asset_root: Option<PathBuf>, max_memory: Option<Bytes>) -> LoadOptions {
    let mut options = LoadOptions { asset_root, ..LoadOptions::default() };
    options.limits.memory = max_memory.map_or(options.limits.memory, |bytes| bytes.0);
    options
}

/// The files that the environment is read from: none, one or six.
pub fn environment_files<'a>(
    source: &'a Option<EnvironmentSource>,
    cube_faces: &'a [PathBuf],
) -> &'a [PathBuf] {
    match source {
        Some(EnvironmentSource::File(path)) => std::slice::from_ref(path),
        _ => cube_faces,
    }
}

impl Options {
    /// How a model is read.
    pub fn load_options(&self) -> LoadOptions {
        load_options(self.asset_root.clone(), self.max_memory)
    }

    /// Which scene, moment, variant and joint positions of a model are shown.
    pub fn model_pose(&self) -> Pose {
        Pose {
            scene: self.scene.clone(),
            animation: self.animation.clone(),
            time: self.time,
            variant: self.variant.clone(),
            joints: self.joints.clone().unwrap_or_default().0,
        }
    }

    pub(super) fn maps(&self) -> impl Iterator<Item = &MapSource> {
        let colors = [&self.kd_map, &self.ka_map, &self.specular_map];
        let numbers = [&self.shininess_map, &self.bump_map, &self.occlusion_map, &self.displacement_map];
        colors.into_iter().chain(numbers).flatten()
    }

    /// Every file that the options name for reading.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let maps =
            self.maps().filter_map(|map| if let MapSource::File(path) = map { Some(path) } else { None });
        let environment = environment_files(&self.environment, &self.cube_face);
        let background = match &self.background {
            Some(BackgroundSource::File(path)) => Some(path),
            _ => None,
        };
        maps.chain(&self.normal_map)
            .chain(environment)
            .chain(background)
            .chain(&self.cameras)
            .map(AsRef::as_ref)
    }
}
