//! PLY, as text or binary in either byte order.

mod faces;
mod header;
mod parts;
mod table;
mod values;
mod vertices;

use rastrum_scene::Model;

use self::faces::{Faces, read_edges};
use self::header::{Encoding, Header};
use self::table::Table;
use self::values::{Binary, Values};
use self::vertices::Vertices;
use crate::Cause;
use crate::assembly::add_object;
use crate::context::Context;
use crate::format::without_bom;
use crate::text::{self, Fault, Words};

pub(crate) fn read(bytes: &[u8], context: &Context) -> Result<Model, Cause> {
    // Decoding would damage binary rows, and only a file of text can be UTF-16.
    let decoded = matches!(bytes, [0xfe, 0xff, ..] | [0xff, 0xfe, ..]).then(|| text::decode(bytes));
    let bytes = decoded.as_deref().map_or(without_bom(bytes), str::as_bytes);
    let located = |fault: Fault| fault.located(bytes);
    let header = Header::parse(bytes).map_err(located)?;
    let rows = &bytes[header.end..];
    match header.encoding {
        Encoding::Text => read_rows(&header, Words::new(bytes, header.end), located, context),
        Encoding::LittleEndian => read_rows(&header, Binary::<false>(rows), Fault::into_cause, context),
        Encoding::BigEndian => read_rows(&header, Binary::<true>(rows), Fault::into_cause, context),
    }
}

fn read_rows<'a>(
    header: &'a Header,
    mut values: impl Values<'a>,
    explain: impl Fn(Fault) -> Cause + Copy,
    context: &Context,
) -> Result<Model, Cause> {
    let tables = header.elements.iter().map(|element| Table::locate(element, &mut values));
    let tables = tables.collect::<Result<Vec<_>, _>>()?;
    values.start_row();
    if values.remaining().iter().any(|&byte| byte > b' ') {
        context.warn("the file goes on after the rows that its header announces");
    }
    let table = |name: &str| tables.iter().find(|table| table.element.name == name && table.element.rows > 0);
    let mut model = Model::default();
    let (vertices, origin) = table("vertex")
        .map(|table| Vertices::read(table, context))
        .transpose()
        .map_err(explain)?
        .unwrap_or_default();
    let count = vertices.positions.len();
    let faces = match (table("face"), table("tristrips")) {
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
    let edges =
        table("edge").map_or(Ok(Vec::new()), |table| read_edges(table, count, context)).map_err(explain)?;
    if count > 0 {
        add_object(
            &mut model,
            "",
            parts::assemble(vertices, faces, edges, &header.textures, context)?,
            origin,
        );
    }
    Ok(model)
}
