//! Finds and reads MTL files, and the images that they name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rastrum_shading::Material;

use super::map::{file_name, unescaped};
use super::material::{Definition, Slot};
use crate::Cause;
use crate::context::Context;
use crate::images::ImageSource;
use crate::text::{self, Words};

/// The materials of these libraries whose names are `used`. What is missing is a warning.
pub(super) fn materials(
    libraries: Vec<&str>,
    used: &BTreeSet<&str>,
    model_size: impl FnOnce() -> f64,
    context: &Context,
) -> Result<BTreeMap<String, Arc<Material>>, Cause> {
    let mut definitions = BTreeMap::new();
    let mut is_complete = !libraries.is_empty();
    let (mut names_seen, mut paths_seen) = (BTreeSet::new(), BTreeSet::new());
    for name in libraries.into_iter().flat_map(library_names).filter(|&name| names_seen.insert(name)) {
        let outcome = context.assets.find(&unescaped(name), None).and_then(|path| {
            if paths_seen.insert(path.clone()) {
                let bytes = context.read_asset(name, &path)?;
                parse(&text::decode(&bytes), &path, used, &mut definitions, context);
            }
            Ok(())
        });
        if let Err(Cause::Asset { reason, .. }) = outcome {
            context.warn(format_args!("material library \"{name}\" is left out: {reason}"));
            is_complete = false;
        } else {
            outcome?;
        }
    }
    // Blender writes these two for faces that have no material.
    let is_placeholder = |name: &str| ["", "(null)", "None"].contains(&name);
    for name in
        used.iter().filter(|&&name| is_complete && !is_placeholder(name) && !definitions.contains_key(name))
    {
        context.warn(format_args!("material \"{name}\" is in no library, so a plain one stands in"));
    }

    read_images(&mut definitions, context)?;
    let has_bumps = definitions.values().any(|(_, definition)| definition.maps.contains_key(&Slot::Bump));
    let model_size = if has_bumps { model_size() } else { 0.0 };
    let material = |(name, (_, definition)): (String, (_, Definition))| {
        (name.clone(), Arc::new(Material { name, ..definition.material(model_size) }))
    };
    Ok(definitions.into_iter().map(material).collect())
}

/// Each material by its name, with the path of its library.
type Definitions = BTreeMap<String, (PathBuf, Definition)>;

/// Spaces part the names of libraries, but are more often within one. So a name runs up to ".mtl".
fn library_names(line: &str) -> Vec<&str> {
    let (line, mut start) = (file_name(line), 0);
    let mut names = Vec::new();
    for (at, _) in line.match_indices([' ', '\t']) {
        let before = line[start..at].trim_end_matches('"').as_bytes();
        if before.last_chunk::<4>().is_some_and(|end| end.eq_ignore_ascii_case(b".mtl")) {
            names.push(file_name(&line[start..at]));
            start = at;
        }
    }
    names.push(file_name(&line[start..]));
    names.retain(|name| !name.is_empty());
    names
}

/// Adds the used materials of one library. The first definition of a name holds.
fn parse(text: &str, path: &Path, used: &BTreeSet<&str>, definitions: &mut Definitions, context: &Context) {
    let mut words = Words::new(text.as_bytes(), 0);
    let mut current: Option<&mut Definition> = None;
    while words.start_line() {
        let (keyword, arguments) = (words.word().to_ascii_lowercase(), words.rest_of_line());
        if keyword == b"newmtl" {
            let is_wanted = used.contains(arguments.as_str()) && !definitions.contains_key(&arguments);
            current = is_wanted
                .then(|| &mut definitions.entry(arguments).or_insert((path.into(), Definition::default())).1);
        } else if let Some(definition) = &mut current
            && !definition.read(&keyword, &arguments)
        {
            let statement = text::quoted(&[&keyword[..], b" ", arguments.as_bytes()].concat());
            context.warn(format_args!("the material statement {statement} is left out"));
        }
    }
}

fn read_images(definitions: &mut Definitions, context: &Context) -> Result<(), Cause> {
    let requests = definitions.values().flat_map(|(library, definition)| {
        let from = library.parent();
        definition
            .maps
            .iter()
            .map(move |(slot, map)| (ImageSource::File { name: &map.file, from }, slot.color_space()))
    });
    let textures = context.textures(&requests.collect::<Vec<_>>())?;
    let maps = definitions.values_mut().flat_map(|(_, definition)| definition.maps.values_mut());
    maps.zip(textures).for_each(|(map, texture)| map.texture = texture);
    Ok(())
}
