//! The short way from a file and to a file.

use std::path::Path;

use rastrum_io::{LoadOptions, OutputFormat};
use rastrum_scene::{Pose, Scene};

use crate::{Error, Frame};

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

impl Frame {
    /// Writes the colour picture in the format that the extension names. An EXR file gets the
    /// linear colour, if that was rendered.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        if !self.linear.is_empty()
            && OutputFormat::from_path(&path, OutputFormat::PICTURES)? == OutputFormat::Exr
        {
            return Ok(rastrum_io::save(path, |file| {
                rastrum_io::write_linear_exr(file, self.size, self.linear.as_flattened())
            })?);
        }
        let picture = self.picture().ok_or(Error::NotRendered("colour"))?;
        Ok(rastrum_io::save_picture(path, self.size, &picture)?)
    }
}
