//! STL as text.

use std::borrow::Cow;

use rastrum_math::nalgebra::{Point3, Vector3};

use crate::Cause;
use crate::assembly::{narrowed, origin_for};
use crate::context::Context;
use crate::costs::{Meter, charge_part};
use crate::text::{self, Fault, Words, quoted};

/// A name, the corners of triangles, and the point that those are measured from.
pub(super) type Solid<'a> = (Cow<'a, str>, Vec<Point3<f32>>, Vector3<f64>);

/// Corners, and the name of the solid that they start, if they do.
#[derive(Default)]
struct Piece<'a> {
    name: Option<Cow<'a, str>>,
    corners: Vec<Point3<f64>>,
}

/// The solids that have facets.
pub(super) fn solids<'a>(text: &'a [u8], context: &Context) -> Result<Vec<Solid<'a>>, Cause> {
    let chunks = text::chunks(text, |mut line| line.word().eq_ignore_ascii_case(b"facet"));
    let parsed = text::parse_all(&chunks, context, |&words| parse(words, context))
        .map_err(|fault| fault.located(text))?;
    if !parsed.last().is_some_and(|&(_, is_ended)| is_ended) {
        context.warn("\"endsolid\" is missing, so the file may be cut short");
    }
    let pieces: Vec<_> = parsed.into_iter().flat_map(|(pieces, _)| pieces).collect();
    let solid = |pieces: &[Piece<'a>]| {
        let corners = || pieces.iter().flat_map(|piece| &piece.corners).copied();
        let count = pieces.iter().map(|piece| piece.corners.len()).sum();
        let origin = origin_for(corners().collect());
        charge_part(context)?;
        let mut narrow = context.reserve(count)?;
        narrow.extend(corners().map(|corner| narrowed(corner, &origin)));
        Ok((pieces[0].name.clone().unwrap_or_default(), narrow, origin))
    };
    let has_facets = |pieces: &&[Piece]| pieces.iter().any(|piece| !piece.corners.is_empty());
    pieces.chunk_by(|_, next| next.name.is_none()).filter(has_facets).map(solid).collect()
}

/// Reads whole facets, and tells whether the last line ends a solid.
fn parse<'a>(mut words: Words<'a>, context: &Context) -> Result<(Vec<Piece<'a>>, bool), Fault> {
    let mut pieces = Vec::new();
    let mut piece = Piece::default();
    let mut all_corners = 0;
    let mut open_corners = 0;
    let mut is_ended = false;

    // Twice the size, since vectors double.
    let mut meter = Meter::default();
    let mut read_meter = |pieces: usize, corners: usize| {
        let bytes = 2 * (pieces * size_of::<Piece>() + corners * size_of::<Point3<f64>>());
        meter.read(bytes, context).map_err(Fault::of_file)
    };
    while words.start_line() {
        let keyword = words.word();
        let is = |known: &[u8]| keyword.eq_ignore_ascii_case(known);
        is_ended = is(b"endsolid") || is(b"end");
        if is(b"vertex") {
            piece.corners.push(words.numbers()?.into());
            open_corners += 1;
            all_corners += 1;
            if all_corners % Meter::STRIDE == 0 {
                read_meter(pieces.len(), all_corners)?;
            }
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
    read_meter(pieces.len(), all_corners)?;
    Ok((pieces, is_ended))
}
