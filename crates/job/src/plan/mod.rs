//! Options that have been checked, with the files that they name in memory.

mod maps;
mod resolve;

use std::path::{Path, PathBuf};

use rastrum_io::{Format, LoadError, LoadOptions, Loaded};
use rastrum_math::nalgebra::Point3;
use rastrum_pipeline::{Settings, Surroundings};
use rastrum_scene::{Camera, Interrupt};
use rastrum_shading::{Albedos, AlphaMode, EnvironmentLight};

use crate::Error;
use crate::scenes::Staging;
use crate::views::Views;

/// What holds where the options say nothing.
#[derive(Clone, Debug, Default)]
pub struct Preset {
    /// The look.
    pub settings: Settings,
    /// A camera, and the point that it turns about. Without one, the scene is framed.
    pub view: Option<(Camera, Point3<f64>)>,
}

/// How to draw, for any number of models.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) load_options: LoadOptions,
    pub(crate) staging: Staging,
    pub(crate) views: Views,
    /// So many moments of the animation.
    pub(crate) frames: Option<u32>,
    pub(crate) fps: Option<f64>,
    pub(crate) settings: Settings,
    /// Whether a camera of the model may change the size in the settings.
    pub(crate) takes_shape_from_model: bool,
    /// The files that the options name.
    pub(crate) files: Vec<PathBuf>,
    /// Whether textures are read even if nothing drawn depends on them.
    pub(crate) all_textures: bool,
    /// The bytes of the memory limit that the environment and the maps take.
    pub(crate) image_memory: u64,
}

impl Plan {
    /// The same plan, whose loads and frames stop when the flag is raised.
    pub fn with_interrupt(mut self, interrupt: Interrupt) -> Self {
        self.settings.interrupt = interrupt;
        self
    }

    /// How frames are drawn. A [`Series`](crate::Series) fits the size of points to its scene, and
    /// the shape of the picture to a camera of the file's.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Reads a model, and meanwhile prepares the light. For ground truth alone it skips the textures
    /// of a model that has no cut-outs.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Loaded, Error> {
        self.load_within(path.as_ref(), &self.load_options)
    }

    /// The same for a model in memory. Errors call it `name`, whose extension may give its format.
    pub fn load_bytes(&self, bytes: &[u8], name: &str) -> Result<Loaded, Error> {
        self.load_with(name.as_ref(), &self.load_options, |options| {
            rastrum_io::load_bytes(bytes, None, name, options)
        })
    }

    pub(crate) fn load_within(&self, path: &Path, options: &LoadOptions) -> Result<Loaded, Error> {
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
        // Only glTF states whether alpha counts. Elsewhere, the images decide.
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
            Albedos::get();
        }
    }

    /// The number of frames, if the options ask for a series of them.
    pub(crate) fn frame_count(&self) -> Option<usize> {
        self.views.count().or(self.frames.map(|count| count as usize))
    }
}
