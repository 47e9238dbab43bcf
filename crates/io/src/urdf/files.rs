//! The meshes and images that a robot names, and the package that they may lie in.

use std::path::{Path, PathBuf};

use rastrum_scene::{Pose, Scene};

use crate::assets::{ASSET_ROOT, MANIFEST};
use crate::context::Context;
use crate::xml::{self, Element, Tree};
use crate::{Cause, Format, footprint, load};

/// No real manifest has nearly so many bytes.
const LARGEST_MANIFEST: u64 = 1 << 20;

/// The package that a file's name asks for, and the path within that.
fn in_package(name: &str) -> Option<(&str, &str)> {
    let launch_file_form =
        || name.strip_prefix("file://").unwrap_or(name).strip_prefix("$(find ")?.split_once(")/");
    let rest = name.strip_prefix("package://").or(name.strip_prefix("model://"));
    rest.and_then(|rest| rest.trim_start_matches('/').split_once('/')).or_else(launch_file_form)
}

/// The name in a folder's manifest. Nothing else of that file is ever shown, not even in an error.
fn package_name(folder: &Path, context: &Context) -> Result<Option<String>, Cause> {
    let path = folder.join(MANIFEST);
    if !path.metadata().is_ok_and(|metadata| metadata.len() <= LARGEST_MANIFEST) {
        return Ok(None);
    }
    let read = || {
        let bytes = context.read(&path)?;
        let text = xml::decode(&bytes, context)?;
        let tree = Tree::parse(&text, "package", context).map_err(|fault| fault.into_cause())?;
        Ok(tree.root().child("name").map(|name| name.text().into()))
    };
    match read() {
        Err(cause @ (Cause::Memory(_) | Cause::Interrupted)) => Err(cause),
        outcome => Ok(outcome.ok().flatten()),
    }
}

/// Where a robot's files are.
pub(super) struct Files<'a> {
    /// It also allows the robot's own packages.
    pub context: Context<'a>,
    /// Those by their names, nearest first.
    packages: Vec<(String, PathBuf)>,
}

impl<'a> Files<'a> {
    pub fn new(robot: Element, context: &Context<'a>) -> Result<Self, Cause> {
        let names: Vec<_> = robot.descendants().filter_map(|element| element.attribute("filename")).collect();
        let asked: Vec<_> = names.iter().filter_map(|name| Some(in_package(name.trim())?.0)).collect();

        let mut assets = context.assets.clone();
        let mut packages = Vec::new();
        for folder in context.assets.packages().filter(|_| !asked.is_empty()) {
            if let Some(name) = package_name(folder, context)?.filter(|name| asked.contains(&name.as_str())) {
                assets.allow_package(folder);
                packages.push((name, folder.into()));
            }
        }
        Ok(Self { context: context.with_assets(assets), packages })
    }

    /// The path to look for, and the folder to try it in first. A package that is not the robot's own may
    /// be a folder of that name under the asset root.
    pub fn locate(&self, name: &str) -> (String, Option<&Path>) {
        let Some((package, path)) = in_package(name) else {
            return (name.strip_prefix("file://").unwrap_or(name).into(), None);
        };
        match self.packages.iter().find(|own| own.0 == package) {
            Some((_, folder)) => (path.trim_start_matches('/').into(), Some(folder)),
            None => (format!("{package}/{path}"), None),
        }
    }

    /// The file of a mesh, with links resolved.
    pub fn find_mesh(&self, name: &str) -> Result<PathBuf, Cause> {
        let (path, from) = self.locate(name);
        self.context.assets.find(&path, from).map_err(|cause| match (cause, in_package(name)) {
            (Cause::Asset { .. }, Some((package, _))) if from.is_none() => Cause::Asset {
                name: name.into(),
                reason: format!(
                    "no {MANIFEST} within two folders above the robot is that of \"{package}\"; {ASSET_ROOT} names a folder that holds the package"
                ),
            },
            (Cause::Asset { reason, .. }, _) => Cause::Asset { name: name.into(), reason },
            (other, _) => other,
        })
    }

    /// Reads the mesh at `path`, which the robot calls `name`.
    pub fn read_mesh(&self, name: &str, path: &Path) -> Result<Mesh, Cause> {
        let context = self.context.with_assets(self.context.assets.beside(path));
        let bytes = context.read_asset(name, path)?;
        let format = Format::from_path(name).or_else(|| Format::from_content(&bytes));
        let read = || {
            if format == Some(Format::Urdf) {
                return Err(Cause::invalid("a robot cannot be the mesh of another"));
            }
            let (model, format) = load::decode(&bytes, format, &context)?;
            model.validate()?;
            footprint::charge(&model, &context)?;
            let scale = model.unit.filter(|_| format == Format::Collada).unwrap_or(1.0);
            Ok(Mesh {
                scene: model.pose(&Pose::default())?,
                scale,
                has_materials: !model.materials.is_empty(),
            })
        };
        read().map_err(|cause| match cause {
            Cause::Invalid(_) | Cause::Unsupported(_) | Cause::UnknownFormat => {
                Cause::Asset { name: name.into(), reason: cause.to_string() }
            }
            other => other,
        })
    }
}

/// The content of a mesh's file, at rest.
pub(super) struct Mesh {
    pub scene: Scene,
    /// From its unit to the robot's.
    pub scale: f64,
    pub has_materials: bool,
}
