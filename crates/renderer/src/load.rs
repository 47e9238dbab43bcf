//! The short way from a file to a scene.

use std::path::Path;

use rastrum_io::LoadOptions;
use rastrum_scene::{Pose, Scene};

use crate::Error;

/// Reads a model in its rest pose. [`rastrum_io::load`] has options, warnings and animation.
///
/// ```no_run
/// let scene = rastrum::load("helmet.glb")?;
/// let settings = rastrum::Settings::default();
/// let camera = rastrum::Camera::framing(&scene, settings.size)?;
/// rastrum::Renderer::new().render(&scene, &camera, &settings)?.save("helmet.png")?;
/// # Ok::<(), rastrum::Error>(())
/// ```
pub fn load(path: impl AsRef<Path>) -> Result<Scene, Error> {
    Ok(rastrum_io::load(path, &LoadOptions::default())?.model.pose(&Pose::default())?)
}
