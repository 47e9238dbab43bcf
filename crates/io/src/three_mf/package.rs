//! The zip archive that holds the parts of a 3MF file.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use memchr::memmem;
use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use crate::Cause;
use crate::allowance::Allowance;
use crate::panics::contained;
use crate::text::Fault;
use crate::xml::{self, Tree};

/// What the archive and our table keep of an entry, besides its name.
const ENTRY: usize = 1024;
/// A part is unpacked in pieces of this many bytes, with a look at the interrupt between them.
const PIECE: u64 = 4 << 20;

/// The same for all ways to write the name of a part.
pub(super) fn part_name(path: &str) -> String {
    let path = percent_decode_str(path).decode_utf8_lossy().replace('\\', "/");
    path.trim_start_matches("./").trim_start_matches('/').to_lowercase()
}

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The index of each entry, by its [`part_name`].
    entries: BTreeMap<String, usize>,
    pub allowance: &'a Allowance<'a>,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8], allowance: &'a Allowance) -> Result<Self, Cause> {
        allowance.charge::<[u8; ENTRY]>(memmem::find_iter(bytes, b"PK\x01\x02").count())?;
        let unreadable =
            |error| Cause::invalid(error).within("it is not a whole zip archive, as 3MF files are");
        let archive = contained("zip", || ZipArchive::new(Cursor::new(bytes)).map_err(unreadable))?;

        let names = archive.file_names().enumerate();
        let entries = names.filter_map(|(index, name)| Some((part_name(&name.ok()?), index))).collect();
        Ok(Self { archive, entries, allowance })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    /// Unpacks a part. It gets no more room than its entry declares, which is charged first.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, Cause> {
        let missing = || Cause::invalid(format_args!("the archive has no part \"{name}\""));
        let index = *self.entries.get(name).ok_or_else(missing)?;
        let context = self.allowance.context;

        let unpack = || {
            let mut archive = self.archive.clone();
            let entry = archive.by_index(index).map_err(Cause::invalid)?;
            let size = usize::try_from(entry.size()).unwrap_or(usize::MAX);
            // Entries may overlap, so the packed bytes are work too.
            self.allowance.spend::<u8>(usize::try_from(entry.compressed_size()).unwrap_or(usize::MAX))?;
            self.allowance.spend::<u8>(size)?;
            let mut bytes = context.reserve(size)?;

            let mut entry = entry.take(size as u64 + 1);
            while entry.by_ref().take(PIECE).read_to_end(&mut bytes).map_err(Cause::invalid)? > 0 {
                context.check_interrupt()?;
            }
            if bytes.len() != size {
                return Err(Cause::invalid("its size is not the one that the archive declares"));
            }
            Ok(bytes)
        };
        contained("zip", unpack).map_err(|cause| cause.within(name))
    }

    /// Reads a part of XML as text. A fault is told with the part and the line.
    pub fn read_text<T>(&self, name: &str, read: impl FnOnce(&str) -> Result<T, Fault>) -> Result<T, Cause> {
        let bytes = self.read(name)?;
        let text = xml::decode(&bytes, self.allowance.context)?;
        read(&text).map_err(|fault| fault.located(text.as_bytes()).within(name))
    }

    /// The name of the part that holds the build.
    pub fn root(&self) -> Result<String, Cause> {
        const RELATIONSHIPS: &str = "_rels/.rels";
        let target = |text: &str| {
            let tree = Tree::parse(text, "Relationships", self.allowance.context)?;
            let mut all = tree.root().children();
            let model = all.find(|one| one.attribute("Type").is_some_and(|kind| kind.ends_with("/3dmodel")));
            Ok(model.and_then(|model| model.attribute("Target")).map(|target| part_name(&target)))
        };
        let named = if self.has(RELATIONSHIPS) { self.read_text(RELATIONSHIPS, target)? } else { None };
        Ok(named.unwrap_or_else(|| "3d/3dmodel.model".into()))
    }
}
