//! Finds and reads MTL files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::exporter::Habits;
use super::map::{file_name, unescaped};
use super::material::Definition;
use crate::Cause;
use crate::context::Context;
use crate::text::{self, Words};

/// The bytes of a material's tables and of what is made from them, besides its names.
const MATERIAL_COST: usize = 8192;

/// The materials that a model has a use for.
pub(super) enum Wanted<'a> {
    Named(BTreeSet<&'a str>),
    /// It has no `usemtl`, which leaves no doubt if its libraries hold just one.
    Lone,
}

/// Each material by its name, with the path of its library.
pub(super) type Definitions = BTreeMap<String, (PathBuf, Definition)>;

/// The wanted materials of the libraries that these `mtllib` lines name. What is missing is a warning.
pub(super) fn definitions<'a>(
    lines: impl Iterator<Item = &'a str>,
    wanted: &Wanted,
    model_text: &str,
    context: &Context,
) -> Result<Definitions, Cause> {
    let mut reader =
        Reader { wanted, model_text, context, paths_read: BTreeSet::new(), definitions: BTreeMap::new() };
    let mut names_seen = BTreeSet::new();
    let mut is_complete = true;
    for name in lines.flat_map(library_names).filter(|&name| names_seen.insert(name)) {
        context.charge::<[&str; 3]>(1)?;
        match reader.read(&unescaped(name)) {
            Err(Cause::Asset { reason, .. }) => {
                context.warn(format_args!("material library \"{name}\" is left out: {reason}"));
                context.note_gap();
                is_complete = false;
            }
            outcome => outcome?,
        }
    }

    // A model that asks for neither a library nor a material may have nothing to do with one beside it.
    let has_no_library = names_seen.is_empty();
    let needs_namesake = match wanted {
        Wanted::Named(_) => (has_no_library || !is_complete) && reader.undefined().next().is_some(),
        Wanted::Lone => !is_complete && reader.definitions.is_empty(),
    };
    if needs_namesake {
        reader.read_namesake()?;
    }
    if is_complete && !has_no_library {
        for name in reader.undefined() {
            context.warn(format_args!("material \"{name}\" is in no library, so a plain one stands in"));
        }
    }

    let mut definitions = reader.definitions;
    if matches!(wanted, Wanted::Lone) && definitions.len() > 1 {
        context.warn("there are several materials and no \"usemtl\" to choose one, so a plain one stands in");
        definitions.clear();
    }
    Ok(definitions)
}

/// Spaces part the names of libraries, but are more often within one. So a name runs up to ".mtl".
fn library_names(line: &str) -> impl Iterator<Item = &str> {
    let line = file_name(line);
    let ends_name = |&at: &usize| {
        let before = line[..at].trim_end_matches('"').as_bytes();
        before.last_chunk::<4>().is_some_and(|end| end.eq_ignore_ascii_case(b".mtl"))
    };
    let ends = line.match_indices([' ', '\t']).map(|(at, _)| at).filter(ends_name).chain([line.len()]);
    let mut start = 0;
    ends.map(move |end| file_name(&line[std::mem::replace(&mut start, end)..end]))
        .filter(|name| !name.is_empty())
}

struct Reader<'a> {
    wanted: &'a Wanted<'a>,
    model_text: &'a str,
    context: &'a Context<'a>,
    paths_read: BTreeSet<PathBuf>,
    definitions: Definitions,
}

impl Reader<'_> {
    /// The names in use that no library has defined so far.
    fn undefined(&self) -> impl Iterator<Item = &str> {
        let names = match self.wanted {
            Wanted::Named(names) => Some(names.iter().copied()),
            Wanted::Lone => None,
        };
        // Blender writes the last two for faces that have no material.
        let is_placeholder = |name: &str| ["", "(null)", "None"].contains(&name);
        names
            .into_iter()
            .flatten()
            .filter(move |&name| !is_placeholder(name) && !self.definitions.contains_key(name))
    }

    fn read(&mut self, name: &str) -> Result<(), Cause> {
        let path = self.context.assets.find(name, None)?;
        if self.paths_read.insert(path.clone()) {
            let bytes = self.context.read_asset(name, &path)?;
            self.parse(&text::decode(&bytes, self.context)?, &path)?;
        }
        Ok(())
    }

    /// Reads `chair.mtl` or `chair.obj.mtl` for `chair.obj`. People rename both files, but not the line within.
    fn read_namesake(&mut self) -> Result<(), Cause> {
        let Some(model) = self.context.assets.model_name() else { return Ok(()) };
        for path in [model.with_extension("mtl"), model.with_added_extension("mtl")] {
            let name = path.to_string_lossy();
            let known = self.definitions.len();
            match self.read(&name) {
                Ok(()) if self.definitions.len() > known => {
                    self.context.warn(format_args!(
                        "materials are taken from \"{name}\", which is named like the model"
                    ));
                    break;
                }
                Err(Cause::Asset { .. }) => {}
                outcome => outcome?,
            }
        }
        Ok(())
    }

    /// Adds the wanted materials of one library. The first definition of a name holds.
    fn parse(&mut self, text: &str, path: &Path) -> Result<(), Cause> {
        let habits = Habits::of(text, self.model_text);
        let mut words = Words::new(text.as_bytes(), 0);
        let mut current: Option<&mut Definition> = None;
        while words.start_line() {
            let keyword = words.word().to_ascii_lowercase();
            let arguments = words.rest_of_line();
            self.context.charge::<u8>(arguments.len())?;
            if keyword == b"newmtl" {
                let is_wanted = match self.wanted {
                    Wanted::Named(names) => names.contains(&*arguments),
                    // A second is enough to tell that the first is not alone.
                    Wanted::Lone => self.definitions.len() < 2,
                };
                current = None;
                if is_wanted && !self.definitions.contains_key(&*arguments) {
                    self.context.charge::<u8>(MATERIAL_COST + path.as_os_str().len())?;
                    let entry = self.definitions.entry(arguments.into_owned());
                    current = Some(&mut entry.or_insert((path.into(), Definition::new(habits))).1);
                }
            } else if let Some(definition) = &mut current
                && !definition.read(&keyword, &arguments)
            {
                let statement = text::quoted(&[&keyword[..], b" ", arguments.as_bytes()].concat());
                self.context.warn(format_args!("the material statement {statement} is left out"));
            }
        }
        Ok(())
    }
}
