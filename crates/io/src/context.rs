//! What every reader works with: the memory budget, the model's files, and the warnings.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rastrum_geometry::Mesh;

use crate::assets::Assets;
use crate::{Cause, LoadOptions, printable};

/// More warnings than this are only counted.
const MAX_WARNINGS: usize = 100;
/// Counting them means keeping them, since repeats count once. So the count ends here.
const MAX_COUNTED: usize = 1000;

/// A file is read in pieces of this many bytes, with a look at the interrupt between them.
const PIECE: u64 = 16 << 20;

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The state of one load. Threads may share it.
pub(crate) struct Context<'a> {
    pub options: &'a LoadOptions,
    pub assets: Assets,
    /// It only grows, so whether a file fits does not depend on the order of the work.
    charged: Arc<AtomicU64>,
    /// Sorted, for the same reason.
    warnings: Arc<Mutex<BTreeSet<String>>>,
    files_read: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a LoadOptions, assets: Assets) -> Self {
        Self {
            options,
            assets,
            charged: Arc::new(options.memory_in_use.into()),
            warnings: Arc::default(),
            files_read: Arc::default(),
        }
    }

    /// The same load, with other places to find files in.
    pub fn with_assets(&self, assets: Assets) -> Self {
        Self {
            options: self.options,
            assets,
            charged: self.charged.clone(),
            warnings: self.warnings.clone(),
            files_read: self.files_read.clone(),
        }
    }

    /// Fails once the load is asked to stop. Every charge does this too.
    pub fn check_interrupt(&self) -> Result<(), Cause> {
        if self.options.interrupt.is_raised() { Err(Cause::Interrupted) } else { Ok(()) }
    }

    /// Counts `count` values against the memory limit. Call it before allocating them.
    pub fn charge<T>(&self, count: usize) -> Result<(), Cause> {
        self.charge_bytes((count as u64).saturating_mul(size_of::<T>() as u64))
    }

    /// The same for a number of bytes.
    pub fn charge_bytes(&self, bytes: u64) -> Result<(), Cause> {
        self.check_interrupt()?;
        let limit = self.options.limits.memory;
        let fits = |charged: u64| charged.checked_add(bytes).filter(|&total| total <= limit);
        self.charged
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, fits)
            .map(drop)
            .map_err(|_| Cause::Memory(limit))
    }

    /// An empty vector with room for `count` values, which are charged, and for a mesh's padding.
    pub fn reserve<T>(&self, count: usize) -> Result<Vec<T>, Cause> {
        self.charge::<T>(count)?;
        let mut values = Vec::new();
        let spare = Mesh::SPARE_BYTES.div_ceil(size_of::<T>().max(1));
        values.try_reserve_exact(count.saturating_add(spare)).map_err(io::Error::from)?;
        Ok(values)
    }

    /// The values in a vector from [`reserve`](Self::reserve).
    pub fn collect<T>(&self, values: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, Cause> {
        let mut collected = self.reserve(values.len())?;
        collected.extend(values);
        Ok(collected)
    }

    /// Adds to a list whose final length is not known, and charges its room as that grows.
    #[inline]
    pub fn push<T>(&self, values: &mut Vec<T>, value: T) -> Result<(), Cause> {
        if values.len() == values.capacity() {
            self.grow(values)?;
        }
        values.push(value);
        Ok(())
    }

    #[cold]
    fn grow<T>(&self, values: &mut Vec<T>) -> Result<(), Cause> {
        let more = values.capacity().max(4);
        self.charge::<T>(more)?;
        Ok(values.try_reserve_exact(more).map_err(io::Error::from)?)
    }

    /// Notes something that was left out or guessed. Repeats count once.
    pub fn warn(&self, message: impl Display) {
        let message = printable(message);
        let mut warnings = locked(&self.warnings);
        warnings.insert(message);
        if warnings.len() > MAX_WARNINGS + MAX_COUNTED + 1 {
            warnings.pop_last();
        }
    }

    /// Notes that a file could not be used, so that another load may give more.
    pub fn note_gap(&self) {
        locked(&self.assets.sources).has_gaps = true;
    }

    /// Reads a regular file. A path from a model must come through [`Assets::find`].
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, Cause> {
        let real = fs::canonicalize(path);
        real.iter().for_each(|real| locked(&self.assets.sources).note(real));

        // Opening a pipe would wait for a writer.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            let kind =
                if metadata.is_dir() { io::ErrorKind::IsADirectory } else { io::ErrorKind::InvalidInput };
            return Err(io::Error::new(kind, "not a regular file").into());
        }
        let mut bytes = self.reserve(usize::try_from(metadata.len()).unwrap_or(usize::MAX))?;
        locked(&self.files_read).insert(real?);
        let mut file = File::open(path)?.take(metadata.len());
        while file.by_ref().take(PIECE).read_to_end(&mut bytes)? > 0 {
            self.check_interrupt()?;
        }
        Ok(bytes)
    }

    /// Reads the file at `path`, which [`Assets::find`] found for `name`.
    pub fn read_asset(&self, name: &str, path: &Path) -> Result<Vec<u8>, Cause> {
        self.read(path).map_err(|cause| match cause {
            Cause::Io(error) => Cause::Asset { name: name.into(), reason: error.to_string() },
            other => other,
        })
    }

    /// The bytes that have been counted so far.
    pub fn charged(&self) -> u64 {
        self.charged.load(Ordering::Relaxed)
    }

    /// The warnings, and the files that were read.
    pub fn finish(self) -> (Vec<String>, Vec<PathBuf>) {
        let all = std::mem::take(&mut *locked(&self.warnings));
        let more = match all.len().saturating_sub(MAX_WARNINGS) {
            0 => None,
            count @ ..=MAX_COUNTED => Some(format!("and {count} more warnings")),
            _ => Some(format!("and over {MAX_COUNTED} more warnings")),
        };
        let files = locked(&self.files_read).iter().cloned().collect();
        (all.into_iter().take(MAX_WARNINGS).chain(more).collect(), files)
    }
}
