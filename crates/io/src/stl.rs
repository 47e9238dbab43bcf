//! STL, as text or binary. Stored normals are often wrong, so they are not read, and shading is flat.

use std::sync::Arc;

use rastrum_geometry::{Mesh, MeshError, Topology};
use rastrum_math::Axis;
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_scene::{Model, Part};
use rayon::prelude::*;

use crate::Cause;
use crate::assembly::{add_object, default_material, narrowed, origin_for};
use crate::context::Context;
use crate::text::{self, Fault, Words, quoted};

/// 80 bytes of anything, and the number of facets.
const HEADER: usize = 84;
/// A normal, three vertices and two spare bytes.
const FACET: usize = 50;

/// A name, the corners of triangles, and the point that those are measured from.
type Solid = (String, Vec<Point3<f32>>, Vector3<f64>);

pub(crate) fn read(bytes: &[u8], context: &Context) -> Result<Model, Cause> {
    let solids = if is_text(bytes) {
        read_text(text::decode(bytes).as_bytes(), context)?
    } else {
        vec![(String::new(), read_binary(bytes, context)?, Vector3::zeros())]
    };
    let material = Arc::new(default_material(false));
    let mut model = Model { up: Axis::Z, ..Model::default() };
    for (name, corners, origin) in solids.into_iter().filter(|solid| !solid.1.is_empty()) {
        let mut indices = context.reserve(corners.len())?;
        indices.extend(0..u32::try_from(corners.len()).map_err(|_| MeshError::TooLarge)?);
        let mesh = Mesh::new(Topology::Triangles, corners, indices)?;
        add_object(&mut model, &name, vec![Part::new(mesh, material.clone())], origin);
    }
    Ok(model)
}

fn announced_facets(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.first_chunk::<HEADER>()?.last_chunk()?) as usize)
}

/// Many binary files start with "solid" too. Their size gives them away, or else the NULs that follow.
fn is_text(bytes: &[u8]) -> bool {
    let start = text::decode(&bytes[..bytes.len().min(4 * HEADER)]);
    let has_binary_size =
        announced_facets(bytes).is_some_and(|count| count.checked_mul(FACET) == Some(bytes.len() - HEADER));
    let has_facet = || start.to_ascii_lowercase().contains("facet normal");
    !has_binary_size && (!start.contains('\0') || has_facet())
}

fn read_binary(bytes: &[u8], context: &Context) -> Result<Vec<Point3<f32>>, Cause> {
    let announced =
        announced_facets(bytes).ok_or_else(|| Cause::invalid("the file ends within its header"))?;
    let (all, spare) = bytes[HEADER..].as_chunks::<FACET>();
    let present = all.len();
    if announced > present {
        return Err(Cause::invalid(format!(
            "the header announces {announced} triangles, but the file holds {present}"
        )));
    }
    // A program that writes as it goes may never come back to fill in the count.
    let facets = if announced == 0 && spare.is_empty() { all } else { &all[..announced] };
    if announced < present {
        let read = facets.len();
        context.warn(format_args!(
            "the header announces {announced} triangles, the file has room for {present}, and {read} are read"
        ));
    }
    let mut corners = context.reserve(3 * facets.len())?;
    corners.par_extend((0..3 * facets.len()).into_par_iter().with_min_len(1 << 16).map(|corner| {
        let numbers = &facets[corner / 3].as_chunks().0[3 * (corner % 3 + 1)..];
        Point3::from([0, 1, 2].map(|axis| f32::from_le_bytes(numbers[axis])))
    }));
    Ok(corners)
}

/// Corners, and the name of the solid that they start, if they do.
#[derive(Default)]
struct Piece {
    name: Option<String>,
    corners: Vec<Point3<f64>>,
}

fn read_text(text: &[u8], context: &Context) -> Result<Vec<Solid>, Cause> {
    let chunks = text::chunks(text, |mut line| line.word().eq_ignore_ascii_case(b"facet"));
    let parsed = text::parse_all(&chunks, |&words| parse(words)).map_err(|fault| fault.located(text))?;
    if !parsed.last().is_some_and(|&(_, is_ended)| is_ended) {
        context.warn("\"endsolid\" is missing, so the file may be cut short");
    }
    let pieces: Vec<_> = parsed.into_iter().flat_map(|(pieces, _)| pieces).collect();
    let solid = |pieces: &[Piece]| {
        let corners = || pieces.iter().flat_map(|piece| &piece.corners).copied();
        let count = pieces.iter().map(|piece| piece.corners.len()).sum();
        let (mut narrow, origin) = (context.reserve(count)?, origin_for(corners().collect()));
        narrow.extend(corners().map(|corner| narrowed(corner, &origin)));
        Ok((pieces[0].name.clone().unwrap_or_default(), narrow, origin))
    };
    pieces.chunk_by(|_, next| next.name.is_none()).map(solid).collect()
}

/// Reads whole facets, and tells whether the last line ends a solid.
fn parse(mut words: Words) -> Result<(Vec<Piece>, bool), Fault> {
    let (mut pieces, mut piece) = (Vec::new(), Piece::default());
    let (mut open_corners, mut is_ended) = (0, false);
    while words.start_line() {
        let keyword = words.word();
        let is = |known: &[u8]| keyword.eq_ignore_ascii_case(known);
        is_ended = is(b"endsolid") || is(b"end");
        if is(b"vertex") {
            piece.corners.push(words.numbers()?.into());
            open_corners += 1;
        } else if is(b"endloop")
            || is(b"endfacet")
            || is(b"facet")
            || is(b"outer")
            || is_ended
            || is(b"solid")
        {
            let corners = std::mem::take(&mut open_corners);
            if corners != 3 && corners != 0 {
                return Err(words.fault(format_args!("a facet has {corners} vertices, not 3")));
            }
            if is(b"solid") {
                let next = Piece { name: Some(words.rest_of_line()), corners: Vec::new() };
                pieces.extend(
                    Some(std::mem::replace(&mut piece, next)).filter(|done| !done.corners.is_empty()),
                );
            }
        } else if !is(b"color") {
            return Err(words.fault(format_args!("{} is not a word of STL", quoted(keyword))));
        }
        words.end_line();
    }
    if open_corners != 0 {
        return Err(words.fault("a facet is cut short"));
    }
    pieces.push(piece);
    Ok((pieces, is_ended))
}
