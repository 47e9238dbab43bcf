//! Finds the files that a model names, and keeps it from reading any others.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use image::ImageFormat;

use crate::context::locked;
use crate::option_name::OptionName;
use crate::text::is_garbled;
use crate::{Cause, Format, LoadOptions, Sources};

/// How many of the last folders of a path from another machine are tried beside the model.
const FOLDERS_TRIED: usize = 4;

/// ShapeNet, Sketchfab and ROS keep a model in a folder with one of these names.
const MODEL_FOLDERS: [&str; 3] = ["models", "source", "meshes"];
/// The folders beside such a one that hold the model's images.
const IMAGE_FOLDERS: [&str; 4] = ["images", "textures", "maps", "materials"];

/// The file that makes a folder a package of ROS.
pub(crate) const MANIFEST: &str = "package.xml";
/// How far above a robot's folder its package may lie.
const PACKAGE_LEVELS: usize = 2;

pub(crate) const ASSET_ROOT: OptionName = OptionName("asset_root");

/// Why a file is not read.
#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("there is no such file")]
    Missing,
    #[error("its name is not UTF-8; save the file that names it as UTF-8")]
    Garbled,
    #[error("it lies outside the model's folder; {ASSET_ROOT} names another folder that may be read")]
    Outside,
    #[error("it is not a regular file in the model's folder or under {ASSET_ROOT}")]
    NotRegular,
    #[error("the model has no folder of its own; {ASSET_ROOT} names one that may be read")]
    NoFolder,
}

/// Where one kind of file may come from.
#[derive(Clone, Default)]
struct Reach {
    /// The folders that may be read, with links resolved.
    roots: Vec<PathBuf>,
    /// The folders that a name is tried in, in order.
    starts: Vec<PathBuf>,
}

impl Reach {
    fn allows(&self, path: &Path) -> bool {
        self.roots.iter().any(|root| path.starts_with(root))
    }
}

/// The folders that a model may read from.
#[derive(Clone, Default)]
pub(crate) struct Assets {
    model_name: Option<PathBuf>,
    own_folders: Vec<PathBuf>,
    any_file: Reach,
    meshes: Reach,
    images: Reach,
    listings: Arc<Mutex<BTreeMap<PathBuf, Listing>>>,
    pub sources: Arc<Mutex<Sources>>,
}

/// The entries of a folder by their names in lower case. Garbled names that look alike have none.
type Listing = BTreeMap<String, Option<OsString>>;

fn listing(folder: &Path) -> Listing {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    names.sort();

    let mut listing = Listing::new();
    for name in names {
        let key = name.to_string_lossy().to_lowercase();
        let is_doubtful = is_garbled(&key) && listing.contains_key(&key);
        listing.insert(key, (!is_doubtful).then_some(name));
    }
    listing
}

/// The folders of images beside a model's folder, if that has a conventional name. A link is not one.
fn image_folders(own: &Path) -> impl Iterator<Item = PathBuf> {
    let is_conventional = own
        .file_name()
        .is_some_and(|name| MODEL_FOLDERS.iter().any(|known| name.eq_ignore_ascii_case(known)));
    let spellings = |name: &str| [name.into(), name[..1].to_uppercase() + &name[1..], name.to_uppercase()];
    let names = IMAGE_FOLDERS.into_iter().filter(move |_| is_conventional).flat_map(spellings);
    let is_folder = |path: &PathBuf| path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
    names.map(|name: String| own.with_file_name(name)).filter(is_folder)
}

/// Where the names of images are tried, given the folders of images beside a model's.
fn image_starts(siblings: &[PathBuf]) -> Vec<PathBuf> {
    // The folder above is not read, but "textures/wood.png" at the end of a long path starts there.
    let mut starts: Vec<_> =
        siblings.iter().filter_map(|sibling| sibling.parent().map(Path::to_owned)).collect();
    starts.dedup();
    starts.extend_from_slice(siblings);
    // Gazebo's models name their images bare, and keep them here.
    starts
        .extend(siblings.iter().filter(|path| path.ends_with("materials")).map(|path| path.join("textures")));
    starts
}

fn has_extension(path: &Path, known: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(known))
}

/// A model, or the material library or buffer of one.
fn is_named_as_mesh(path: &Path) -> bool {
    Format::from_path(path).is_some() || has_extension(path, "mtl") || has_extension(path, "bin")
}

fn is_named_as_image(path: &Path) -> bool {
    ImageFormat::from_path(path).is_ok() || is_readable_image(path)
}

/// Whether the extension is that of a format that [`load_image`](crate::load_image) reads.
///
/// ```
/// let names = ["a.png", "a.DDS", "a.ktx2", "a.txt"];
/// assert_eq!(names.map(|name| rastrum_io::is_readable_image(name.as_ref())), [true, true, true, false]);
/// ```
pub fn is_readable_image(path: &Path) -> bool {
    ImageFormat::from_path(path).is_ok_and(|format| format.reading_enabled())
        || has_extension(path, "dds")
        || has_extension(path, "ktx2")
}

/// A path with `.` and `..` worked out, without asking the file system.
fn normalized(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    normal
}

/// The folders in and below which a model may read files, with links resolved.
pub fn readable_folders(model: &Path, options: &LoadOptions) -> Vec<PathBuf> {
    let assets = Assets::new(Some(model), options.asset_root.as_deref()).unwrap_or_default();
    let mut folders = assets.images.roots.clone();
    if Format::from_path(model).is_none_or(|format| format == Format::Urdf) {
        folders.extend(assets.packages().map(Path::to_owned));
    }
    folders
}

impl Assets {
    pub fn new(model: Option<&Path>, asset_root: Option<&Path>) -> Result<Self, Cause> {
        let mut roots: Vec<PathBuf> = Vec::new();
        if let Some(model) = model {
            roots.extend(std::path::absolute(model)?.parent().map(fs::canonicalize).transpose()?);
            // If the model is a link, its files may lie beside either end.
            roots.extend(fs::canonicalize(model).ok().as_deref().and_then(Path::parent).map(Path::to_owned));
        }
        let own_folders = roots.clone();
        let siblings: Vec<_> = roots.iter().flat_map(|own| image_folders(own)).collect();
        if let Some(root) = asset_root {
            let name = root.display().to_string();
            let failed = |error| Cause::Asset { name, reason: format!("{error} (given as {ASSET_ROOT})") };
            roots.push(fs::canonicalize(root).map_err(failed)?);
        }
        roots.dedup();

        let any_file = Reach { starts: roots.clone(), roots };
        let mut images = any_file.clone();
        images.starts.extend(image_starts(&siblings));
        images.roots.extend(siblings);

        let model_name = model.and_then(Path::file_name).map(PathBuf::from);
        Ok(Self { model_name, own_folders, meshes: any_file.clone(), any_file, images, ..Self::default() })
    }

    /// The folders with a [`MANIFEST`] that a robot may call its own package, nearest first.
    pub fn packages(&self) -> impl Iterator<Item = &Path> {
        let folders = self.own_folders.iter().flat_map(|own| own.ancestors().take(1 + PACKAGE_LEVELS));
        folders.filter(|folder| folder.join(MANIFEST).is_file())
    }

    /// Also allows the meshes and images in and below one of the [`packages`](Self::packages).
    pub fn allow_package(&mut self, package: &Path) {
        self.meshes.roots.push(package.into());
        self.images.roots.push(package.into());
    }

    /// For a mesh that the model names: the same files are allowed, but names are tried beside the mesh first.
    pub fn beside(&self, mesh: &Path) -> Self {
        let folder = mesh.parent().unwrap_or(mesh);
        let siblings: Vec<_> = image_folders(folder).collect();

        let mut assets = Self { model_name: mesh.file_name().map(PathBuf::from), ..self.clone() };
        assets.images.starts.splice(..0, image_starts(&siblings));
        for reach in [&mut assets.any_file, &mut assets.meshes, &mut assets.images] {
            reach.starts.insert(0, folder.into());
        }
        assets
    }

    /// The name of the model's file, if it came from one.
    pub fn model_name(&self) -> Option<&Path> {
        self.model_name.as_deref()
    }

    /// The regular file that `name` means, with links resolved. It is looked for in the folder `from`
    /// and then in the roots: first as written, then by ever fewer of its last components.
    pub fn find(&self, name: &str, from: Option<&Path>) -> Result<PathBuf, Cause> {
        self.find_kind(name, from, &self.meshes, is_named_as_mesh)
    }

    /// As [`find`](Self::find), for a file that is only ever decoded as an image. If it is named as one,
    /// it may also lie in a folder of images beside the model's.
    pub fn find_image(&self, name: &str, from: Option<&Path>) -> Result<PathBuf, Cause> {
        self.find_kind(name, from, &self.images, is_named_as_image)
    }

    /// Searches the `wider` reach for a file that is named as one of its kind.
    fn find_kind(
        &self,
        name: &str,
        from: Option<&Path>,
        wider: &Reach,
        is_of_kind: fn(&Path) -> bool,
    ) -> Result<PathBuf, Cause> {
        let reach = if is_of_kind(name.as_ref()) { wider } else { &self.any_file };
        let real = self.search(name, from, reach)?;
        // The name may have been that of a link to something else.
        if self.any_file.allows(&real) || is_of_kind(&real) {
            Ok(real)
        } else {
            Err(Cause::Asset { name: name.into(), reason: Refusal::Outside.to_string() })
        }
    }

    fn search(&self, name: &str, from: Option<&Path>, reach: &Reach) -> Result<PathBuf, Cause> {
        let written = name.replace('\\', "/");
        let tails: Vec<_> = written.rmatch_indices('/').take(FOLDERS_TRIED + 1).collect();
        let tails = tails.into_iter().rev().map(|(slash, _)| &written[slash + 1..]);
        let mut refusal = reach.roots.is_empty().then_some(Refusal::NoFolder);
        for (attempt, relative) in std::iter::once(written.as_str()).chain(tails).enumerate() {
            for (rank, folder) in
                from.into_iter().chain(reach.starts.iter().map(PathBuf::as_path)).enumerate()
            {
                let path = normalized(&folder.join(relative));
                if reach.allows(&path) {
                    locked(&self.sources).note(&path);
                }
                let found =
                    if reach.allows(&path) { self.respelled(&path, reach) } else { Some(path.clone()) };
                match found.and_then(|found| fs::canonicalize(found).ok()) {
                    Some(real) if reach.allows(&real) && real.is_file() => return Ok(real),
                    Some(real) if reach.allows(&path) => {
                        refusal.get_or_insert(if reach.allows(&real) {
                            Refusal::NotRegular
                        } else {
                            Refusal::Outside
                        });
                    }
                    // The message is the same whether or not something is there, so that it tells nothing.
                    _ if (attempt, rank) == (0, 0) && !reach.allows(&path) => {
                        refusal.get_or_insert(Refusal::Outside);
                    }
                    _ => {}
                }
            }
        }
        let reason = if is_garbled(name) { Refusal::Garbled } else { refusal.unwrap_or(Refusal::Missing) };
        Err(Cause::Asset { name: name.into(), reason: reason.to_string() })
    }

    /// The path within a root that exists and differs from this one at most in letter case.
    fn respelled(&self, path: &Path, reach: &Reach) -> Option<PathBuf> {
        let root = reach.roots.iter().find(|root| path.starts_with(root))?;
        let mut found = root.clone();
        for component in path.strip_prefix(root).ok()? {
            if found.join(component).exists() {
                found.push(component);
                continue;
            }
            if !reach.allows(&fs::canonicalize(&found).ok()?) {
                return Some(found);
            }
            let mut listings = locked(&self.listings);
            let listing = listings.entry(found.clone()).or_insert_with(|| listing(&found));
            found.push(listing.get(&component.to_string_lossy().to_lowercase())?.as_ref()?);
        }
        Some(found)
    }
}
