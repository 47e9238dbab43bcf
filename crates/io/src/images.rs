//! Decodes images into textures.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use rastrum_texture::{ColorSpace, EnvironmentMap, Layout, MAX_TEXTURE_SIDE, Texture, TextureError};
use rayon::prelude::*;

use crate::assets::Assets;
use crate::context::Context;
use crate::{Cause, LoadError, LoadOptions};

/// Where a model has an image.
#[derive(Clone, Copy)]
pub(crate) enum ImageSource<'a> {
    /// In a file that it names, which is looked for in the folder `from` first.
    File { name: &'a str, from: Option<&'a Path> },
    /// Within itself.
    Embedded { name: &'a str, bytes: &'a [u8] },
}

/// What makes two sources the same image.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    File(PathBuf),
    Memory { address: usize, length: usize },
}

/// One image, and the requests that wait for it.
struct Job<'a> {
    source: ImageSource<'a>,
    requests: Vec<(usize, ColorSpace)>,
}

impl Context<'_> {
    /// A texture for each request, decoded in parallel and once per image. One that cannot be had is
    /// `None`, with a warning; only the memory limit is an error.
    pub fn textures(&self, requests: &[(ImageSource, ColorSpace)]) -> Result<Vec<Option<Texture>>, Cause> {
        self.edited_textures(requests, |_, image| image)
    }

    /// As [`textures`](Self::textures), with each image changed by `edit`, which is told its name.
    pub fn edited_textures(
        &self,
        requests: &[(ImageSource, ColorSpace)],
        edit: impl Fn(&str, DynamicImage) -> DynamicImage + Sync,
    ) -> Result<Vec<Option<Texture>>, Cause> {
        let mut jobs = BTreeMap::new();
        for (index, &(source, space)) in requests.iter().enumerate().filter(|_| self.options.textures) {
            let identity = match source {
                ImageSource::Embedded { bytes, .. } => {
                    Some(Identity::Memory { address: bytes.as_ptr().addr(), length: bytes.len() })
                }
                ImageSource::File { name, from } => {
                    self.or_warn(name, self.assets.find_image(name, from))?.map(Identity::File)
                }
            };
            if let Some(identity) = identity {
                jobs.entry(identity)
                    .or_insert(Job { source, requests: Vec::new() })
                    .requests
                    .push((index, space));
            }
        }
        // The largest go first, so that no core is left with a long job at the end.
        let mut jobs: Vec<_> = jobs.into_iter().collect();
        jobs.sort_by_cached_key(|(identity, _)| match identity {
            Identity::File(path) => Reverse(path.metadata().map_or(0, |metadata| metadata.len())),
            Identity::Memory { length, .. } => Reverse(*length as u64),
        });
        let run = |(identity, job): &(Identity, Job)| {
            let (ImageSource::File { name, .. } | ImageSource::Embedded { name, .. }) = job.source;
            let image = match (identity, job.source) {
                (Identity::File(path), _) => {
                    self.read_asset(name, path).and_then(|bytes| self.decode(&bytes, path))
                }
                (_, ImageSource::Embedded { bytes, .. }) => self.decode(bytes, Path::new(name)),
                (_, ImageSource::File { .. }) => unreachable!("files are identified by their paths"),
            };
            self.or_warn(name, image.and_then(|image| self.serve(edit(name, image), &job.requests)))
        };
        let served: Vec<_> = jobs.iter().par_bridge().map(run).collect::<Result<_, _>>()?;
        let mut textures = vec![None; requests.len()];
        for (index, texture) in served.into_iter().flatten().flatten() {
            textures[index] = Some(texture);
        }
        Ok(textures)
    }

    /// Turns the failure to get a texture into a warning.
    pub fn or_warn<T>(&self, name: &str, result: Result<T, Cause>) -> Result<Option<T>, Cause> {
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(cause @ Cause::Memory(_)) => return Err(cause),
            Err(Cause::Asset { reason, .. }) => {
                self.warn(format_args!("texture \"{name}\" is left out: {reason}"))
            }
            Err(cause) => self.warn(format_args!("texture \"{name}\" is left out: {cause}")),
        }
        Ok(None)
    }

    /// Answers requests for one image, with one texture per colour space.
    fn serve(
        &self,
        image: DynamicImage,
        requests: &[(usize, ColorSpace)],
    ) -> Result<Vec<(usize, Texture)>, Cause> {
        let first = requests[0].1;
        let other = requests.iter().find(|request| request.1 != first);
        let other = other.map(|request| self.texture(image.clone(), request.1)).transpose()?;
        let texture = self.texture(image, first)?;
        let pick = |space| other.as_ref().filter(|_| space != first).unwrap_or(&texture).clone();
        Ok(requests.iter().map(|&(index, space)| (index, pick(space))).collect())
    }

    fn texture(&self, image: DynamicImage, space: ColorSpace) -> Result<Texture, Cause> {
        let texel = match (image.color().bytes_per_pixel() / image.color().channel_count(), space) {
            (1, ColorSpace::Linear) => 4,
            (1 | 2, _) => 8,
            _ => 16,
        };
        self.charge::<u8>(image.width() as usize * image.height() as usize * texel / 3 * 4)?;
        Ok(Texture::new(image, space)?)
    }

    /// Checks and charges the size that an image's header claims.
    pub fn admit_image(&self, [width, height]: [u32; 2], bytes_per_pixel: usize) -> Result<(), Cause> {
        if width.min(height) == 0 || width.max(height) > MAX_TEXTURE_SIDE {
            return Err(TextureError::Size(width, height).into());
        }
        self.charge::<u8>((width as usize * height as usize).saturating_mul(bytes_per_pixel))
    }

    /// The content decides the format, since names are often wrong; TGA alone has no signature.
    fn decode(&self, bytes: &[u8], name: &Path) -> Result<DynamicImage, Cause> {
        #[cfg(feature = "basis")]
        if bytes.starts_with(crate::basis::SIGNATURE) {
            return crate::basis::decode(bytes, self);
        }
        let format =
            image::guess_format(bytes).or_else(|error| ImageFormat::from_path(name).map_err(|_| error))?;
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        let mut limits = image::Limits::no_limits();
        limits.max_alloc = Some(self.options.limits.memory);
        reader.limits(limits);
        let decoder = reader.into_decoder()?;
        self.admit_image(decoder.dimensions().into(), decoder.color_type().bytes_per_pixel().into())?;
        Ok(DynamicImage::from_decoder(decoder)?)
    }
}

/// Reads an image: PNG, JPEG, WebP, TGA, BMP, TIFF, GIF, Radiance HDR or OpenEXR.
pub fn load_image(path: impl AsRef<Path>) -> Result<DynamicImage, LoadError> {
    let (path, options) = (path.as_ref(), LoadOptions::default());
    let context = Context::new(&options, Assets::default());
    context.read(path).and_then(|bytes| context.decode(&bytes, path)).map_err(|cause| cause.in_file(path))
}

/// Reads an image as a texture. See [`load_image`] for the formats.
pub fn load_texture(path: impl AsRef<Path>, space: ColorSpace) -> Result<Texture, LoadError> {
    Texture::new(load_image(&path)?, space).map_err(|error| Cause::from(error).in_file(path.as_ref()))
}

/// Reads an image as the light from all directions. Its shape gives its [`Layout`].
pub fn load_environment(path: impl AsRef<Path>) -> Result<EnvironmentMap, LoadError> {
    let texture = load_texture(&path, ColorSpace::Srgb)?;
    let layout = Layout::of_size(texture.size());
    EnvironmentMap::new(texture, layout).map_err(|error| Cause::from(error).in_file(path.as_ref()))
}
