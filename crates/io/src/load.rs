//! From a file to a model.

use std::path::{Path, PathBuf};

use rastrum_scene::{Model, Node, Shape};

use crate::assets::Assets;
use crate::context::{Context, locked};
use crate::{Cause, Format, LoadError, LoadOptions, Sources, footprint};

/// A model, and what happened while it was read.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The content.
    pub model: Model,
    /// The format that it was read as.
    pub format: Format,
    /// What was left out or guessed, sorted. They are safe to print, and do not repeat the model's name.
    pub warnings: Vec<String>,
    /// Every file that was opened, the model included, sorted and with links resolved.
    pub files_read: Vec<PathBuf>,
    /// The state of its files before they were read.
    pub sources: Sources,
    /// The bytes that were counted against [`Limits::memory`](crate::Limits::memory).
    pub memory: u64,
}

/// Reads a model. Its extension gives its format, or else its content does.
pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Loaded, LoadError> {
    let path = path.as_ref();
    let attempt = || {
        let context = Context::new(options, Assets::new(Some(path), options.asset_root.as_deref())?);
        read(&context.read(path)?, Format::from_path(path), context)
    };
    attempt().map_err(|cause| cause.in_file(path))
}

/// Reads a model from memory. Without a `format`, the extension of `name` gives it, or else the content.
///
/// Errors call the model `name`. It has no folder, so it reads files only from the asset root.
pub fn load_bytes(
    bytes: &[u8],
    format: Option<Format>,
    name: impl AsRef<Path>,
    options: &LoadOptions,
) -> Result<Loaded, LoadError> {
    let attempt = || {
        let context = Context::new(options, Assets::new(None, options.asset_root.as_deref())?);
        context.charge::<u8>(bytes.len())?;
        read(bytes, format.or(Format::from_path(&name)), context)
    };
    attempt().map_err(|cause| cause.in_file(name.as_ref()))
}

fn read(bytes: &[u8], format: Option<Format>, context: Context) -> Result<Loaded, Cause> {
    let (mut model, format) = decode(bytes, format, &context)?;
    model.validate()?;
    let limit = context.options.limits.primitives;
    if primitive_count(&model) > limit {
        return Err(Cause::Primitives(limit));
    }
    model.expose_lights();
    footprint::charge(&model, &context)?;

    let memory = context.charged();
    let sources = std::mem::take(&mut *locked(&context.assets.sources));
    let (warnings, files_read) = context.finish();
    Ok(Loaded { model, format, warnings, files_read, sources, memory })
}

/// The model in a file, and the format that it was read as.
pub(crate) fn decode(
    bytes: &[u8],
    format: Option<Format>,
    context: &Context,
) -> Result<(Model, Format), Cause> {
    if bytes.is_empty() {
        return Err(Cause::invalid("the file is empty"));
    }
    let format = format.or_else(|| Format::from_content(bytes)).ok_or(Cause::UnknownFormat)?;
    let model = match format {
        Format::Gltf => crate::gltf::read(bytes, context),
        Format::Obj => crate::obj::read(bytes, context),
        Format::Stl => crate::stl::read(bytes, context),
        Format::Ply => crate::ply::read(bytes, context),
        Format::ThreeMf => crate::three_mf::read(bytes, context),
        #[cfg(feature = "fbx")]
        Format::Fbx => crate::fbx::read(bytes, context),
        #[cfg(not(feature = "fbx"))]
        Format::Fbx => {
            Err(Cause::Unsupported("this build reads no FBX: it lacks the feature \"fbx\"".into()))
        }
        Format::Collada => crate::collada::read(bytes, context),
        Format::Off => crate::off::read(bytes, context),
        Format::Urdf => crate::urdf::read(bytes, context),
    }?;
    Ok((model, format))
}

/// The triangles, lines and points that a valid model draws, with every instance counted.
fn primitive_count(model: &Model) -> u64 {
    let of_shape = |shape: &Shape| shape.parts.iter().map(|part| part.mesh.primitive_count() as u64).sum();
    let by_shape: Vec<u64> = model.shapes.iter().map(of_shape).collect();
    let of_node = |node: &Node| Some(by_shape[node.shape?].saturating_mul(node.copies() as u64));
    model.nodes.iter().filter_map(of_node).fold(0, u64::saturating_add)
}
