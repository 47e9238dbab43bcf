//! Options that have been checked, with the files that they name in memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rastrum_io::{Format, ImageLoader, LoadError, LoadOptions, Loaded};
use rastrum_math::nalgebra::Point3;
use rastrum_shading::{AlphaMode, EnvironmentLight};

use super::environment::read_environment_with;
use super::views::CameraList;
use super::{Options, Series, Subject};
use crate::edits::Edits;
use crate::{Camera, Error, Interrupt, Outputs, Settings, Surroundings};

/// What holds where the options say nothing.
#[derive(Clone, Debug, Default)]
pub struct Preset {
    /// The look.
    pub settings: Settings,
    /// A camera, and the point that it turns about. Without one, the scene is framed.
    pub view: Option<(Camera, Point3<f64>)>,
}

/// How to draw, for any number of models.
#[derive(Debug)]
pub struct Plan {
    pub(super) options: Options,
    pub(super) settings: Settings,
    pub(super) view: Option<(Camera, Point3<f64>)>,
    pub(super) edits: Edits,
    pub(super) camera_list: Option<CameraList>,
    /// Whether textures are read even if nothing drawn depends on them.
    pub(super) all_textures: bool,
    /// The bytes of the memory limit that the environment and the maps take.
    pub(super) image_memory: u64,
}

impl Plan {
    /// Checks the options, and then reads the environment, maps and cameras that they name. What is
    /// wrong with the options themselves is an [`Error::Usage`].
    pub fn new(options: &Options, outputs: Outputs) -> Result<Self, Error> {
        Self::with_preset(options, outputs, Preset::default())
    }

    /// The same, with other defaults.
    pub fn with_preset(options: &Options, outputs: Outputs, preset: Preset) -> Result<Self, Error> {
        let mut settings = options.settings(Settings { outputs, ..preset.settings });
        options.validate(&settings)?;
        let read_list = |path: &PathBuf| CameraList::read(path, options, settings.size);
        let camera_list = options.cameras.as_ref().map(read_list).transpose()?;
        settings.size = camera_list.as_ref().map_or(settings.size, |list| list.size);
        let all_textures = outputs.color || outputs.linear;
        let load_options = options.load_options();
        let images = ImageLoader::new(&load_options);
        if all_textures && !options.environment_files().is_empty() {
            let map =
                read_environment_with(&images, options.environment_files(), options.environment_layout)?;
            settings.environment = Surroundings::Map(Arc::new(EnvironmentLight::new(map)?));
        }
        let edits = options.edits(&images)?;
        Ok(Self {
            options: options.clone(),
            settings,
            view: preset.view,
            edits,
            camera_list,
            all_textures,
            image_memory: images.memory(),
        })
    }

    /// The same plan, whose loads and frames stop when the flag is raised.
    pub fn with_interrupt(mut self, interrupt: Interrupt) -> Self {
        self.settings.interrupt = interrupt;
        self
    }

    /// How frames are drawn. A [`Series`] fits the size of points to its scene, and the shape of the
    /// picture to a camera of the file's.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Reads a model, and meanwhile prepares the light. For ground truth alone it skips the textures
    /// of a model that has no cut-outs.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Loaded, Error> {
        self.load_within(path.as_ref(), &self.options.load_options())
    }

    /// The same for a model in memory. Errors call it `name`, whose extension may give its format.
    pub fn load_bytes(&self, bytes: &[u8], name: &str) -> Result<Loaded, Error> {
        let options = self.options.load_options();
        self.load_with(name.as_ref(), &options, |options| rastrum_io::load_bytes(bytes, None, name, options))
    }

    pub(super) fn load_within(&self, path: &Path, options: &LoadOptions) -> Result<Loaded, Error> {
        self.load_with(path, options, |options| rastrum_io::load(path, options))
    }

    fn load_with(
        &self,
        name: &Path,
        options: &LoadOptions,
        load: impl Fn(&LoadOptions) -> Result<Loaded, LoadError> + Sync,
    ) -> Result<Loaded, Error> {
        let interrupt = self.settings.interrupt.clone();
        let options = &LoadOptions { memory_in_use: self.image_memory, interrupt, ..options.clone() };
        // Only in glTF is it plain without the images whether alpha counts.
        if !self.all_textures && Format::from_path(name) == Some(Format::Gltf) {
            let bare = load(&LoadOptions { textures: false, ..options.clone() })?;
            if bare.model.materials.iter().all(|material| material.alpha_mode == AlphaMode::Opaque) {
                return Ok(bare);
            }
        }
        Ok(rayon::join(|| load(options), || self.warm_up()).0?)
    }

    fn warm_up(&self) {
        if self.settings.outputs.any_color() && matches!(self.settings.environment, Surroundings::Studio) {
            EnvironmentLight::studio();
        }
    }

    /// Poses and edits a model or a scene, and places the cameras. Given a [`Loaded`], it leaves the
    /// frames only the memory that reading has left.
    pub fn series<'a>(&'a self, subject: impl Into<Subject<'a>>) -> Result<Series<'a>, Error> {
        Series::new(self, subject.into(), self.options.load_options().limits.memory)
    }

    /// Whether a camera of the model may change the size in the settings.
    pub(super) fn takes_shape_from_model(&self) -> bool {
        self.options.camera.is_some() && self.options.size.is_none()
    }

    /// The number of frames, if the options ask for a series of them.
    pub(super) fn frame_count(&self) -> Option<usize> {
        let Options { turntable, views, frames, .. } = self.options;
        let listed = self.camera_list.as_ref().map(|list| list.views.len());
        listed.or(turntable.or(views).or(frames).map(|count| count as usize))
    }
}
