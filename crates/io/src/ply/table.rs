//! Reads the wanted columns of an element, on all threads.

use super::header::{Element, Scalar};
use super::values::Values;
use crate::Cause;
use crate::context::Context;
use crate::text::{self, Fault, quoted};

/// The rows that one thread reads at a time.
const RUN: usize = 4096;
/// The runs that are read together. Two such waves are all the extra memory.
const WAVE: usize = 32;

/// The longest list that is not charged for as it is read. A wave of these takes little.
const SHORT_LIST: usize = 8;

/// The names under which files store each wanted value and each wanted list.
pub(super) struct Columns<const VALUES: usize, const LISTS: usize> {
    pub values: [&'static [&'static str]; VALUES],
    pub lists: [&'static [&'static str]; LISTS],
}

/// One row's values and lists, in the order of the [`Columns`]. Those that it lacks are NaN or empty.
pub(super) struct Row<const VALUES: usize, const LISTS: usize> {
    pub values: [f64; VALUES],
    pub lists: [Vec<f64>; LISTS],
}

/// An element whose rows are known to be in the file.
pub(super) struct Table<'a, V> {
    pub element: &'a Element,
    /// Where each run starts, and how many rows it has.
    runs: Vec<(V, usize)>,
}

impl<'a, V: Values<'a>> Table<'a, V> {
    /// Finds the rows of an element, and moves `values` past them.
    pub fn locate(element: &'a Element, values: &mut V, context: &Context) -> Result<Self, Cause> {
        let mut runs = Vec::new();
        let rows = if element.properties.is_empty() { 0 } else { element.rows };
        for first in (0..rows).step_by(RUN) {
            context.check_interrupt()?;
            let length = RUN.min(rows - first);
            runs.push((*values, length));
            if values.leap(&element.properties, length) {
                continue;
            }

            if let Some(found) = (0..length).position(|_| !values.skip_row(&element.properties)) {
                let name = quoted(element.name.as_bytes());
                let found = first + found;
                return Err(Cause::invalid(format!(
                    "the header announces {rows} rows of {name}, but the file holds {found}"
                )));
            }
        }
        Ok(Self { element, runs })
    }

    /// The type of the value with one of these names.
    pub fn scalar(&self, names: &[&str]) -> Option<Scalar> {
        let mut values = self.element.properties.iter().filter(|property| property.length.is_none());
        Some(values.find(|property| names.contains(&property.name.as_str()))?.scalar)
    }

    /// Whether there is a list with one of these names.
    pub fn has_list(&self, names: &[&str]) -> bool {
        let mut lists = self.element.properties.iter().filter(|property| property.length.is_some());
        lists.any(|property| names.contains(&property.name.as_str()))
    }

    /// Folds the rows of each run into a `T` with `add`, and hands those to `gather` in order.
    pub fn read<T: Default + Send, const VALUES: usize, const LISTS: usize>(
        &self,
        columns: &Columns<VALUES, LISTS>,
        context: &Context,
        add: impl Fn(&mut T, &Row<VALUES, LISTS>) -> Result<(), Cause> + Sync,
        mut gather: impl FnMut(T) -> Result<(), Cause> + Send,
    ) -> Result<(), Fault> {
        let plan: Vec<_> = (self.element.properties.iter())
            .map(|property| {
                let wanted = if property.length.is_some() { &columns.lists[..] } else { &columns.values[..] };
                let slot = wanted.iter().position(|names| names.contains(&property.name.as_str()));
                (property.scalar, property.length, slot.unwrap_or(usize::MAX))
            })
            .collect();
        let read_run = |&(mut values, rows): &(V, usize)| {
            let mut row = Row { values: [f64::NAN; VALUES], lists: [const { Vec::new() }; LISTS] };
            let mut folded = T::default();
            for _ in 0..rows {
                row.fill(&plan, &mut values, context)?;
                add(&mut folded, &row).map_err(|cause| Fault::new(values.offset(), cause))?;
                values.end_row();
            }
            Ok(folded)
        };
        // One wave is gathered while the next is read. The last is empty.
        let mut results = Vec::new();
        for wave in self.runs.chunks(WAVE).chain([&[][..]]) {
            let (gathered, read) = rayon::join(
                || results.drain(..).try_for_each(&mut gather),
                || text::parse_all(wave, context, read_run),
            );
            gathered.map_err(Fault::of_file)?;
            results = read?;
        }
        Ok(())
    }
}

/// A property's type, the type of its length, and its place in a row, which is out of range if unwanted.
type Step = (Scalar, Option<Scalar>, usize);

impl<const VALUES: usize, const LISTS: usize> Row<VALUES, LISTS> {
    #[inline(always)]
    fn fill<'a>(
        &mut self,
        plan: &[Step],
        values: &mut impl Values<'a>,
        context: &Context,
    ) -> Result<(), Fault> {
        values.start_row();
        for &(scalar, length, slot) in plan {
            let Some(length) = length else {
                let value = values.next(scalar)?;
                if let Some(wanted) = self.values.get_mut(slot) {
                    *wanted = value;
                }
                continue;
            };
            let length = values.length(length)?;
            let Some(list) = self.lists.get_mut(slot) else {
                (0..length).try_for_each(|_| values.next(scalar).map(drop))?;
                continue;
            };
            // One strip can hold a whole mesh.
            if length > SHORT_LIST {
                context.charge::<(f64, [u32; 3])>(length).map_err(Fault::of_file)?;
            }
            list.clear();
            for _ in 0..length {
                list.push(values.next(scalar)?);
            }
        }
        Ok(())
    }
}
