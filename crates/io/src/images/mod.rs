//! Decodes images into textures.

#[cfg(feature = "basis")]
mod basis;
mod dds;
mod encoded;
mod frames;
mod loader;
mod watched;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use image::DynamicImage;
use rastrum_texture::{ColorSpace, Texture};
use rayon::prelude::*;

use self::encoded::Encoded;
pub use self::loader::{ImageLoader, load_environment, load_image, load_texture};
use crate::Cause;
use crate::context::Context;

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

impl<'a> Job<'a> {
    fn name(&self) -> &'a str {
        let (ImageSource::File { name, .. } | ImageSource::Embedded { name, .. }) = self.source;
        name
    }

    /// The colour spaces that are asked for, once each.
    fn spaces(&self) -> Vec<ColorSpace> {
        let is_wanted = |space: &ColorSpace| self.requests.iter().any(|request| request.1 == *space);
        [ColorSpace::Srgb, ColorSpace::Linear].into_iter().filter(is_wanted).collect()
    }

    /// Reads the image's bytes, and charges all that will be made of them.
    fn admit(&self, identity: &Identity, context: &Context) -> Result<Encoded<'a>, Cause> {
        let (bytes, path) = match (identity, self.source) {
            (Identity::File(path), _) => (Cow::from(context.read_asset(self.name(), path)?), path.as_path()),
            (_, ImageSource::Embedded { name, bytes }) => (Cow::from(bytes), Path::new(name)),
            (_, ImageSource::File { .. }) => unreachable!("files are identified by their paths"),
        };
        Encoded::admit(bytes, path, &self.spaces(), context)
    }

    /// Charges the textures of an image whose pixels an edit has made larger. The image itself fits in
    /// what was charged for the smaller textures.
    fn charge_widened(&self, image: &DynamicImage, context: &Context) -> Result<(), Cause> {
        let size = [image.width(), image.height()];
        for space in self.spaces() {
            context.charge_bytes(Texture::memory_needed(size, image.color(), space)?)?;
        }
        Ok(())
    }

    /// Answers the requests, with one texture per colour space.
    fn serve(&self, image: DynamicImage) -> Result<Vec<(usize, Texture)>, Cause> {
        let spaces = self.spaces();
        let mut served = Vec::new();
        for (image, &space) in std::iter::repeat_n(image, spaces.len()).zip(&spaces) {
            let texture = Texture::new(image, space)?;
            let requests = self.requests.iter().filter(|request| request.1 == space);
            served.extend(requests.map(|request| (request.0, texture.clone())));
        }
        Ok(served)
    }
}

impl Context<'_> {
    /// A texture for each request, decoded in parallel and once per image. One that cannot be had is
    /// `None`, with a warning; only the memory limit and an interrupt are errors.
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
            self.check_interrupt()?;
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

        // All are charged before any is decoded, so that a model that does not fit is refused at once.
        let jobs = Vec::from_iter(jobs);
        let admitted = jobs.par_iter().filter_map(|(identity, job)| {
            let image = self.or_warn(job.name(), job.admit(identity, self)).transpose()?;
            Some(image.map(|image| (job, image)))
        });
        let mut admitted: Vec<_> = admitted.collect::<Result<_, _>>()?;

        // The largest go first, so that no core is left with a long job at the end.
        admitted.sort_by_key(|(_, image)| Reverse(image.bytes.len()));
        let decode = |job: &Job, encoded: Encoded| {
            let image = encoded.decode(self)?;
            let pixel = image.color().bytes_per_pixel();
            let image = edit(job.name(), image);
            if image.color().bytes_per_pixel() > pixel {
                job.charge_widened(&image, self)?;
            }
            Ok(image)
        };
        // Mip levels wait for a core that has no image left to decode.
        let (sender, receiver) = mpsc::channel();
        rayon::scope(|scope| {
            admitted.into_iter().par_bridge().try_for_each(|(job, encoded)| {
                if let Some(image) = self.or_warn(job.name(), decode(job, encoded))? {
                    let sender = &sender;
                    scope.spawn(move |_| _ = sender.send(self.or_warn(job.name(), job.serve(image))));
                }
                Ok::<_, Cause>(())
            })
        })?;
        let served: Vec<_> = receiver.try_iter().collect::<Result<_, _>>()?;

        let mut textures = vec![None; requests.len()];
        for (index, texture) in served.into_iter().flatten().flatten() {
            textures[index] = Some(texture);
        }
        Ok(textures)
    }

    /// An image within a model, from which one texture of colours will be made. It fails as a texture does.
    pub fn embedded_image(&self, name: &str, bytes: &[u8]) -> Result<Option<DynamicImage>, Cause> {
        let admitted = Encoded::admit(bytes.into(), name.as_ref(), &[ColorSpace::Srgb], self);
        self.or_warn(name, admitted.and_then(|image| image.decode(self)))
    }

    /// Turns the failure to get a texture into a warning.
    pub fn or_warn<T>(&self, name: &str, result: Result<T, Cause>) -> Result<Option<T>, Cause> {
        match result {
            Ok(value) => return Ok(Some(value)),
            Err(cause @ (Cause::Memory(_) | Cause::Interrupted)) => return Err(cause),
            Err(Cause::Asset { reason, .. }) => {
                self.warn(format_args!("texture \"{name}\" is left out: {reason}"))
            }
            Err(cause) => self.warn(format_args!("texture \"{name}\" is left out: {cause}")),
        }
        self.note_gap();
        Ok(None)
    }
}
