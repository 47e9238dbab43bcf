//! PLY, as text or binary in either byte order.

mod colors;
mod faces;
mod header;
mod parts;
mod table;
mod values;
mod vertices;

use rastrum_scene::Model;

use self::faces::{Edges, Faces};
use self::header::{Encoding, Header};
use self::table::Table;
use self::values::{Binary, Unlined, Values};
use self::vertices::Vertices;
use crate::Cause;
use crate::assembly::add_object;
use crate::context::Context;
use crate::format::without_bom;
use crate::text::{self, Fault, Words};

pub(crate) fn read(bytes: &[u8], context: &Context) -> Result<Model, Cause> {
    // Decoding would damage binary rows, and only a file of text can be UTF-16.
    let is_utf16 = matches!(bytes, [0xfe, 0xff, ..] | [0xff, 0xfe, ..]);
    let decoded = is_utf16.then(|| text::decode(bytes, context)).transpose()?;
    let bytes = decoded.as_deref().map_or(without_bom(bytes), str::as_bytes);

    let header = Header::parse(bytes, context).map_err(|fault| fault.located(bytes))?;
    let rows = &bytes[header.end..];
    match header.encoding {
        Encoding::Text => read_text(&header, bytes, context),
        Encoding::LittleEndian => {
            Body::locate(&header, Binary::<false>(rows), context)?.read(Fault::into_cause)
        }
        Encoding::BigEndian => Body::locate(&header, Binary::<true>(rows), context)?.read(Fault::into_cause),
    }
}

/// Nearly every file has a line for each row. Line breaks are disregarded where that fails, and the numbers
/// then fill the rows exactly; in any other case a missing number would shift all that follow.
fn read_text(header: &Header, text: &[u8], context: &Context) -> Result<Model, Cause> {
    let words = Words::new(text, header.end);
    let located = |fault: Fault| fault.located(text);
    let unlined = || {
        let body = Body::locate(header, Unlined(words), context).ok()?;
        body.is_whole.then(|| body.read(located))
    };
    match Body::locate(header, words, context) {
        Ok(body) if body.is_whole => match body.read(located) {
            Err(cause @ Cause::Invalid(_)) => unlined().unwrap_or(Err(cause)),
            outcome => outcome,
        },
        by_lines => unlined().unwrap_or_else(|| by_lines?.read(located)),
    }
}

/// The rows of a file, found but not yet read.
struct Body<'a, V> {
    header: &'a Header,
    context: &'a Context<'a>,
    tables: Vec<Table<'a, V>>,
    /// Whether nothing follows them.
    is_whole: bool,
}

impl<'a, V: Values<'a>> Body<'a, V> {
    fn locate(header: &'a Header, mut values: V, context: &'a Context) -> Result<Self, Cause> {
        let tables = header.elements.iter().map(|element| Table::locate(element, &mut values, context));
        let tables = tables.collect::<Result<_, _>>()?;
        values.start_row();
        Ok(Self { header, context, tables, is_whole: values.remaining().iter().all(|&byte| byte <= b' ') })
    }

    fn table(&self, name: &str) -> Option<&Table<'a, V>> {
        self.tables.iter().find(|table| table.element.name == name && table.element.rows > 0)
    }

    fn read(&self, explain: impl Fn(Fault) -> Cause + Copy) -> Result<Model, Cause> {
        let context = self.context;
        if !self.is_whole {
            context.warn("the file goes on after the rows that its header announces");
        }

        let vertices = self.table("vertex").map(|table| Vertices::read(table, context));
        let (vertices, origin) = vertices.transpose().map_err(explain)?.unwrap_or_default();
        let count = vertices.positions.len();
        let faces = match (self.table("face"), self.table("tristrips")) {
            (Some(faces), strips) => {
                if strips.is_some() {
                    context.warn("the file has both faces and triangle strips, and the strips are left out");
                }
                Faces::read(faces, &vertices.positions, context)
            }
            (None, Some(strips)) => Faces::read_strips(strips, count, context),
            (None, None) => Ok(Faces::default()),
        };
        let faces = faces.map_err(explain)?;
        let edges = self.table("edge").map(|table| Edges::read(table, count, context));
        let edges = edges.transpose().map_err(explain)?.unwrap_or_default();

        let mut model = Model::default();
        if count > 0 {
            let parts = parts::assemble(vertices, faces, edges, &self.header.textures, context)?;
            add_object(&mut model, "", parts, origin, context)?;
        }
        Ok(model)
    }
}
