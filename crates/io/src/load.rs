//! From a file to a model.

use std::path::{Path, PathBuf};

use rastrum_geometry::Mesh;
use rastrum_scene::{Model, Object};

use crate::assets::Assets;
use crate::context::Context;
use crate::{Cause, Format, LoadError, LoadOptions};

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
    if bytes.is_empty() {
        return Err(Cause::invalid("the file is empty"));
    }
    let format = format.or_else(|| Format::from_content(bytes)).ok_or(Cause::UnknownFormat)?;
    let model: Model = match format {
        Format::Gltf => crate::gltf::read(bytes, &context),

        Format::Obj => crate::obj::read(bytes, &context),
        Format::Stl => crate::stl::read(bytes, &context),
        Format::Ply => crate::ply::read(bytes, &context),
    }?;
    model.validate()?;
    admit_poses(&model, &context)?;
    let (warnings, files_read) = context.finish();
    Ok(Loaded { model, format, warnings, files_read })
}

/// Holds what a pose can make of the model to the limits, since nodes and instances multiply a mesh.
fn admit_poses(model: &Model, context: &Context) -> Result<(), Cause> {
    /// A position, a normal and a tangent.
    type MovedVertex = [f32; 10];
    let limit = context.options.limits.primitives;
    let mut primitives = 0_u64;
    for node in &model.nodes {
        let parts = node.shape.map_or(&[][..], |shape| &model.shapes[shape].parts);
        let copies = node.instances.as_ref().map_or(1, Vec::len);
        context.charge::<[Object; 2]>(parts.len().saturating_mul(copies.max(1)))?;
        for part in parts {
            primitives =
                primitives.saturating_add((part.mesh.primitive_count() as u64).saturating_mul(copies as u64));
            if node.skin.is_some() || !part.targets.is_empty() {
                context.charge::<Mesh>(1)?;
                context.charge::<MovedVertex>(part.mesh.positions().len())?;
            }
        }
    }
    if primitives > limit { Err(Cause::Primitives(limit)) } else { Ok(()) }
}
