//! Environments in images and files.

use std::path::{Path, PathBuf};

use rastrum_io::{
    Guard, ImageLoader, LoadOptions, OptionName, OutputFormat, save, save_picture, write_linear_exr,
};
use rastrum_math::Rgba;
use rastrum_texture::{CubeMap, EnvironmentMap, Layout, MAX_TEXTURE_SIDE, Texture};

use crate::Error;
use crate::error::{require, require_of};
use crate::options::flags;

/// Reads one image in a layout (or in the one that its shape suggests), or the six faces of a cube.
pub fn read_environment(files: &[PathBuf], layout: Option<Layout>) -> Result<EnvironmentMap, Error> {
    read_environment_with(&ImageLoader::new(&LoadOptions::default()), files, layout)
}

pub fn read_environment_with(
    images: &ImageLoader,
    files: &[PathBuf],
    layout: Option<Layout>,
) -> Result<EnvironmentMap, Error> {
    if let [file] = files {
        return Ok(images.environment(file, layout)?);
    }
    require(files.len() == 6, "an environment is one image, or the six faces of a cube")?;
    let faces = files.iter().map(|path| images.cube_face(path)).collect::<Result<Vec<_>, _>>()?;
    let faces = faces.as_slice().try_into().expect("there are six files");
    Ok(EnvironmentMap::Cube(CubeMap::from_faces(faces)?.with_mipmaps()))
}

/// An image in a layout, or in the one that its shape suggests.
pub fn environment_of(image: &Texture, layout: Option<Layout>) -> Result<EnvironmentMap, Error> {
    let layout = layout.unwrap_or(Layout::of_size(image.size()));
    let refusal = |fault| Error::usage(format_args!("{}: {fault}", OptionName("environment")));
    EnvironmentMap::new(image.clone(), layout).map_err(refusal)
}

flags! {
    /// A change of an environment's layout.
    pub struct Conversion {
        "Layout" {
            /// The layout of the input; told by its shape, if not given
            from: Option<Layout> = "LAYOUT",
            /// The layout of the output; a cube is six faces in a row (default: latlong)
            to: Option<Layout> = "LAYOUT",
            /// The height of the output; as sharp as the input, if not given
            height: Option<u32> = "PIXELS",
        }
    }
}

impl Conversion {
    /// Writes an environment in another layout. Only EXR keeps light that is brighter than white.
    pub fn run(&self, inputs: &[PathBuf], output: &Path) -> Result<(), Error> {
        let format = OutputFormat::from_path(output, OutputFormat::PICTURES).map_err(Error::usage)?;
        let fits = self.height.is_none_or(|height| (1..=MAX_TEXTURE_SIDE).contains(&height));
        require_of("height", fits, format_args!("must be from 1 to {MAX_TEXTURE_SIDE}"))?;
        Guard::new(inputs).claim(output)?;
        let map = read_environment(inputs, self.from)?;
        let layout = self.to.unwrap_or(Layout::LatLong);
        let right_angles = match layout {
            Layout::Cube => 1,
            Layout::LatLong => 2,
            Layout::Sphere => 3,
        };
        let picture = map.to_picture(layout, self.height.unwrap_or(right_angles * map.resolution()))?;
        let size = picture.dimensions().into();
        if format == OutputFormat::Exr {
            return Ok(save(output, |file| write_linear_exr(file, size, &picture))?);
        }
        let encoded: Vec<_> = picture.pixels().map(|texel| Rgba::from(texel.0).to_srgb8()).collect();
        Ok(save_picture(output, size, encoded.as_flattened())?)
    }
}
