//! What a viewer shows.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rastrum_job::{Preset, models_in};
use rastrum_scene::{Model, Scene};

/// A file, a model or a scene. Clones share what is in memory.
#[derive(Clone, Debug)]
pub struct Source {
    /// What titles, messages and saved pictures call it.
    pub(crate) name: PathBuf,
    pub(crate) content: Content,
    pub(crate) preset: Option<Arc<Preset>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    /// The file that the name leads to.
    File,
    Bytes(Arc<Vec<u8>>),
    Model(Arc<Model>),
    Scene(Arc<Scene>),
}

impl Source {
    fn new(name: impl Into<PathBuf>, content: Content) -> Self {
        Self { name: name.into(), content, preset: None }
    }

    /// A file, which is read when its turn comes, and again when it changes.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::new(path, Content::File)
    }

    /// The models in and below a folder. Any other path, or a folder without models, stands for itself.
    pub fn all_at(path: &Path) -> Vec<Self> {
        let models = if path.is_dir() { models_in(path) } else { Vec::new() };
        if models.is_empty() { vec![Self::file(path)] } else { models.into_iter().map(Self::file).collect() }
    }

    /// The content of a file. The extension of `name`, if it has one, gives the format.
    pub fn bytes(name: &str, bytes: Vec<u8>) -> Self {
        Self::new(name, Content::Bytes(bytes.into()))
    }

    /// The same under another name. A file keeps its own.
    pub fn named(self, name: &str) -> Self {
        if self.path().is_some() { self } else { Self { name: name.into(), ..self } }
    }

    /// The same, with its own settings and camera where the options say nothing.
    pub fn with_preset(self, preset: Preset) -> Self {
        Self { preset: Some(preset.into()), ..self }
    }

    /// The path of a file, or the name of anything else.
    pub fn name(&self) -> &Path {
        &self.name
    }

    /// Its path, if it is a file.
    pub fn path(&self) -> Option<&Path> {
        matches!(self.content, Content::File).then_some(&self.name)
    }

    pub(crate) fn preset(&self) -> Preset {
        self.preset.as_deref().cloned().unwrap_or_default()
    }
}

impl From<Scene> for Source {
    fn from(scene: Scene) -> Self {
        Self::new("scene", Content::Scene(scene.into()))
    }
}

impl From<Model> for Source {
    fn from(model: Model) -> Self {
        Self::new("model", Content::Model(model.into()))
    }
}
