//! STL, as text or binary. Stored normals are often wrong, so they are not read, and shading is flat.

mod colors;
mod text;

use std::sync::Arc;

use rastrum_geometry::{Mesh, MeshError, Topology};
use rastrum_math::Axis;
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_scene::{Model, Part};
use rastrum_shading::Material;
use rayon::prelude::*;

use self::colors::Convention;
use crate::Cause;
use crate::assembly::{add_object, default_material};
use crate::context::Context;
use crate::costs::charge_part;
use crate::text::{decode, to_utf8};

/// 80 bytes of anything, and the number of facets.
const HEADER: usize = 84;
/// A normal, three vertices and two spare bytes.
const FACET: usize = 50;

pub(crate) fn read(bytes: &[u8], context: &Context) -> Result<Model, Cause> {
    let mut model = Model { up: Axis::Z, ..Model::default() };
    if is_text(bytes) {
        let material = Arc::new(default_material(false));
        for (name, corners, origin) in text::solids(decode(bytes, context)?.as_bytes(), context)? {
            let part = Part::new(mesh(corners, context)?, material.clone());
            add_object(&mut model, &name, vec![part], origin, context)?;
        }
    } else {
        let facets = facets(bytes, context)?;
        if !facets.is_empty() {
            charge_part(context)?;
            let mesh = mesh(corners(facets, context)?, context)?;
            let part = painted(mesh, &bytes[..HEADER - 4], facets, context)?;
            add_object(&mut model, "", vec![part], Vector3::zeros(), context)?;
        }
    }
    Ok(model)
}

fn mesh(corners: Vec<Point3<f32>>, context: &Context) -> Result<Mesh, Cause> {
    let count = u32::try_from(corners.len()).map_err(|_| MeshError::TooLarge)?;
    Ok(Mesh::new(Topology::Triangles, corners, context.collect(0..count)?)?)
}

fn announced_facets(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.first_chunk::<HEADER>()?.last_chunk()?) as usize)
}

/// Many binary files start with "solid" too. Their size gives them away, or else the NULs that follow.
fn is_text(bytes: &[u8]) -> bool {
    let start = to_utf8(&bytes[..bytes.len().min(4 * HEADER)]);
    let has_binary_size =
        announced_facets(bytes).is_some_and(|count| count.checked_mul(FACET) == Some(bytes.len() - HEADER));
    let has_facet = || start.to_ascii_lowercase().contains("facet normal");
    !has_binary_size && (!start.contains('\0') || has_facet())
}

fn facets<'a>(bytes: &'a [u8], context: &Context) -> Result<&'a [[u8; FACET]], Cause> {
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
    Ok(facets)
}

fn corners(facets: &[[u8; FACET]], context: &Context) -> Result<Vec<Point3<f32>>, Cause> {
    let mut corners = context.reserve(3 * facets.len())?;
    corners.par_extend((0..3 * facets.len()).into_par_iter().with_min_len(1 << 16).map(|corner| {
        let numbers = &facets[corner / 3].as_chunks().0[3 * (corner % 3 + 1)..];
        Point3::from([0, 1, 2].map(|axis| f32::from_le_bytes(numbers[axis])))
    }));
    Ok(corners)
}

/// The mesh in the colours of its facets. If they all have the same, that is its material's.
fn painted(mesh: Mesh, header: &[u8], facets: &[[u8; FACET]], context: &Context) -> Result<Part, Cause> {
    let spare = |&[.., low, high]: &[u8; FACET]| u16::from_le_bytes([low, high]);
    let first = spare(&facets[0]);
    let is_uniform = facets.par_iter().with_min_len(1 << 16).all(|facet| spare(facet) == first);
    let telling = if is_uniform { &facets[..1] } else { facets };
    let convention = Convention::of(header, telling.iter().map(spare));

    let plain = default_material(false);
    let color = |facet| convention.color(spare(facet)).unwrap_or(plain.base_color.factor);
    let first_color = color(&facets[0]);
    if telling.iter().all(|facet| color(facet) == first_color) {
        return Ok(Part::new(mesh, Material { base_color: first_color.into(), ..plain }));
    }

    let mut colors = context.reserve(3 * facets.len())?;
    colors.extend(facets.iter().flat_map(|facet| [Vector3::from(color(facet).to_array()).push(1.0); 3]));
    Ok(Part::new(mesh.with_colors(colors)?, default_material(true)))
}
