//! The tables of numbers that meshes and skins are made of.

use foldhash::HashMap;

use super::library::{Library, id_in};
use crate::context::Context;
use crate::surface::NONE;
use crate::text::{Fault, Words, quoted};
use crate::xml::Element;

/// Rows of numbers.
pub(super) struct Table {
    numbers: Vec<f64>,
    start: usize,
    stride: usize,
    /// Where in a row the values are. A parameter without a name is skipped.
    columns: Vec<usize>,
    pub rows: usize,
}

impl Table {
    /// Reads a `<source>` whose rows usually have `width` values.
    pub fn read(source: Element, width: usize, library: &Library) -> Result<Self, Fault> {
        let accessor = source.find("accessor");
        let elsewhere = || {
            accessor.map_or(Ok(None), |accessor| library.follow_attribute("float_array", accessor, "source"))
        };
        let array = match source.child("float_array").or(source.child("int_array")) {
            Some(own) => own,
            None => elsewhere()?.ok_or_else(|| source.fault("<source> has no array of numbers"))?,
        };
        let mut numbers = Vec::new();
        for number in array.numbers(array.text()) {
            library.context.push(&mut numbers, number?)?;
        }

        let setting = |name| accessor.map_or(Ok(None), |accessor| accessor.index(name));
        let parameters: Vec<_> = accessor.iter().flat_map(|accessor| accessor.all("param")).collect();
        let stride = setting("stride")?.map_or(width, |stride| stride as usize).max(1);
        let start = setting("offset")?.unwrap_or(0) as usize;
        let is_named =
            |&column: &usize| parameters[column].attribute("name").is_some_and(|name| !name.is_empty());
        let mut columns: Vec<_> = (0..parameters.len().min(stride)).filter(is_named).take(width).collect();
        // A matrix is one parameter, and some exporters name none.
        if columns.len() < 2 && width > 1 || columns.is_empty() {
            columns = (0..stride.min(width)).collect();
        }

        let needed = columns.last().map_or(0, |last| start.saturating_add(last + 1));
        let rows = numbers.len().checked_sub(needed).map_or(0, |spare| spare / stride + 1);
        Ok(Self { numbers, start, stride, columns, rows })
    }

    /// The values of a row. Those that the table lacks are taken from `missing`.
    #[inline]
    pub fn row<const N: usize>(&self, row: usize, missing: [f64; N]) -> [f64; N] {
        let mut values = missing;
        for (value, column) in values.iter_mut().zip(&self.columns) {
            *value = self.numbers[self.start + row * self.stride + column];
        }
        values
    }

    pub fn all<const N: usize>(&self, missing: [f64; N]) -> impl ExactSizeIterator<Item = [f64; N]> {
        (0..self.rows).map(move |row| self.row(row, missing))
    }
}

/// The sources of one mesh or skin. Their IDs need not be unique beyond it.
pub(super) struct Sources<'a> {
    own: HashMap<String, Element<'a>>,
    library: &'a Library<'a>,
}

impl<'a> Sources<'a> {
    pub fn of(owner: Element<'a>, library: &'a Library<'a>) -> Self {
        let own = owner.all("source").filter_map(|source| Some((source.attribute("id")?.into(), source)));
        Self { own: own.collect(), library }
    }

    /// The source that an `<input>` names.
    pub fn find(&self, input: Element) -> Result<Option<Element<'a>>, Fault> {
        let url = input.required("source")?;
        Ok(self.own.get(id_in(&url)).copied().or_else(|| self.library.peek("source", &url)))
    }

    pub fn required(&self, input: Element) -> Result<Element<'a>, Fault> {
        let url = input.required("source")?;
        self.find(input)?.ok_or_else(|| input.fault(format_args!("there is no source \"{url}\"")))
    }

    pub fn table(&self, source: Element, width: usize) -> Result<Table, Fault> {
        self.library.allowance.spend::<u8>(source.size())?;
        Table::read(source, width, self.library)
    }
}

/// The `<input>` of an element that has a meaning.
pub(super) fn input<'a>(owner: Element<'a>, semantic: &str) -> Result<Element<'a>, Fault> {
    let found =
        owner.all("input").find(|input| input.attribute("semantic").is_some_and(|own| own == semantic));
    found.ok_or_else(|| owner.fault(format_args!("<{}> has no input {semantic}", owner.name)))
}

/// How many indices each corner of an element has.
pub(super) fn indices_per_corner(owner: Element) -> Result<usize, Fault> {
    owner.all("input").try_fold(1, |most, input| Ok(most.max(offset(input)? + 1)))
}

/// Which of a corner's indices an `<input>` reads.
pub(super) fn offset(input: Element) -> Result<usize, Fault> {
    Ok(input.index("offset")?.unwrap_or(0) as usize)
}

/// Replaces `indices` with those in an element's text. A negative one is [`NONE`].
pub(super) fn read_indices(element: Element, indices: &mut Vec<u32>, context: &Context) -> Result<(), Fault> {
    indices.clear();
    let mut words = Words::new(element.text().as_bytes(), 0);
    while words.start_line() {
        let Some((index, length)) = words.leading_integer().filter(|&(_, length)| words.ends_after(length))
        else {
            return Err(element.fault(format_args!("{} is not an index", quoted(words.word()))));
        };
        words.advance(length);
        context.push(indices, index.try_into().unwrap_or(NONE))?;
    }
    Ok(())
}
