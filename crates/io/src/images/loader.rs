//! Images that are named by the user, not by a model. One that cannot be read is an error.

use std::path::Path;

use image::DynamicImage;
use rastrum_texture::{ColorSpace, EnvironmentMap, Layout, Texture};

use super::encoded::Encoded;
use crate::assets::Assets;
use crate::context::Context;
use crate::{Cause, LoadError, LoadOptions};

/// A cube map keeps each texel as four floats with its mip levels, and once more while it is built.
const CUBE_TEXEL: u64 = 48;

/// Reads images that share one memory limit.
pub struct ImageLoader<'a>(Context<'a>);

impl<'a> ImageLoader<'a> {
    /// A loader that heeds the limits and the interrupt of `options`.
    pub fn new(options: &'a LoadOptions) -> Self {
        Self(Context::new(options, Assets::default()))
    }

    fn admit(&self, path: &Path, spaces: &[ColorSpace]) -> Result<Encoded<'static>, Cause> {
        Encoded::admit(self.0.read(path)?.into(), path, spaces, &self.0)
    }

    fn decode(&self, path: &Path, spaces: &[ColorSpace]) -> Result<DynamicImage, Cause> {
        self.admit(path, spaces)?.decode(&self.0)
    }

    /// Reads an image: PNG, JPEG, WebP, TGA, BMP, TIFF, GIF, DDS, KTX2, Radiance HDR or OpenEXR.
    pub fn image(&self, path: impl AsRef<Path>) -> Result<DynamicImage, LoadError> {
        let path = path.as_ref();
        self.decode(path, &[]).map_err(|cause| cause.in_file(path))
    }

    /// Reads an image as a texture.
    pub fn texture(&self, path: impl AsRef<Path>, space: ColorSpace) -> Result<Texture, LoadError> {
        let path = path.as_ref();
        let texture = self.decode(path, &[space]).and_then(|image| Ok(Texture::new(image, space)?));
        texture.map_err(|cause| cause.in_file(path))
    }

    /// Reads an image as a texture of colours, the way up that a picture viewer shows it.
    pub fn photograph(&self, path: impl AsRef<Path>) -> Result<Texture, LoadError> {
        let path = path.as_ref();
        let read = || -> Result<_, Cause> {
            let image = self.admit(path, &[ColorSpace::Srgb])?.decode_upright(&self.0)?;
            Ok(Texture::new(image, ColorSpace::Srgb)?)
        };
        read().map_err(|cause| cause.in_file(path))
    }

    /// Reads an image as a texture that a cube map will be made of, which is counted too.
    pub fn cube_face(&self, path: impl AsRef<Path>) -> Result<Texture, LoadError> {
        let texture = self.texture(&path, ColorSpace::Srgb)?;
        self.charge_cube(&texture).map_err(|cause| cause.in_file(path.as_ref()))?;
        Ok(texture)
    }

    /// Reads an image as the light from all directions. Without a `layout`, its shape gives one.
    pub fn environment(
        &self,
        path: impl AsRef<Path>,
        layout: Option<Layout>,
    ) -> Result<EnvironmentMap, LoadError> {
        let texture = self.texture(&path, ColorSpace::Srgb)?;
        let layout = layout.unwrap_or(Layout::of_size(texture.size()));
        let charged = if layout == Layout::Cube { self.charge_cube(&texture) } else { Ok(()) };
        let map = charged.and_then(|()| Ok(EnvironmentMap::new(texture, layout)?));
        map.map_err(|cause| cause.in_file(path.as_ref()))
    }

    fn charge_cube(&self, texture: &Texture) -> Result<(), Cause> {
        let [width, height] = texture.size().map(u64::from);
        self.0.charge_bytes(CUBE_TEXEL * width * height)
    }

    /// The bytes that have been counted against the limit.
    pub fn memory(&self) -> u64 {
        self.0.charged()
    }
}

/// [`ImageLoader::image`] within the default limits.
pub fn load_image(path: impl AsRef<Path>) -> Result<DynamicImage, LoadError> {
    ImageLoader::new(&LoadOptions::default()).image(path)
}

/// [`ImageLoader::texture`] within the default limits.
pub fn load_texture(path: impl AsRef<Path>, space: ColorSpace) -> Result<Texture, LoadError> {
    ImageLoader::new(&LoadOptions::default()).texture(path, space)
}

/// [`ImageLoader::environment`] within the default limits. The image's shape gives its [`Layout`].
pub fn load_environment(path: impl AsRef<Path>) -> Result<EnvironmentMap, LoadError> {
    ImageLoader::new(&LoadOptions::default()).environment(path, None)
}
