//! Primitives compressed with `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointAttribute, PointIndex};
use gltf::json::accessor::ComponentType;
use gltf::json::mesh::Primitive;
use gltf::json::validation::Checked;

use super::accessor::{Array, Elements, Layout};
use super::data::Data;
use super::lists::item;
use super::primitives::Compressed;
use super::vertices::Vertices;
use crate::Cause;
use crate::panics::contained;

/// About the bytes that the decoder holds for one triangle while it works…
const PER_FACE: u64 = 64;
/// …and for one point, besides its attributes.
const PER_POINT: u64 = 32;

fn damaged(problem: impl std::fmt::Display) -> Cause {
    Cause::invalid(problem).within("damaged Draco data")
}

/// The limits within which a stream decodes if it holds what the primitive's accessors say.
fn declared_limits(data: &Data, primitive: &Primitive) -> DecodeLimits {
    let accessors = &data.document.accessors;
    let attributes = || primitive.attributes.values().filter_map(|index| accessors.get(index.value()));
    let components = attributes().map(|accessor| match accessor.type_ {
        Checked::Valid(kind) => kind.multiplicity() as u64,
        Checked::Invalid => 0,
    });
    let points = attributes().map(|accessor| accessor.count.0).max().unwrap_or(0);
    let indices = primitive.indices.and_then(|index| accessors.get(index.value()));
    let corners = indices.map_or(points, |accessor| accessor.count.0);

    // Encoders add a few points where they cut a surface open.
    let with_room = |count: u64| count.saturating_add(count / 16 + 16);
    DecodeLimits::default()
        .with_max_points(with_room(points))
        .with_max_faces(with_room(corners / 3))
        .with_max_decoded_bytes(with_room(points).saturating_mul(4 * components.sum::<u64>().max(1)))
}

/// Decodes a stream within limits that are charged beforehand. They double until the stream fits.
fn decode(stream: &[u8], mut limits: DecodeLimits, data: &Data) -> Result<draco_core::Mesh, Cause> {
    loop {
        data.spend::<u8>(stream.len())?;
        let DecodeLimits { max_points, max_faces, max_decoded_bytes, .. } = limits;
        // Attributes are held twice: as they are stored, and as they are meant.
        let needed = [(max_points, PER_POINT), (max_faces, PER_FACE), (max_decoded_bytes, 2)]
            .map(|(count, bytes)| count.saturating_mul(bytes));
        if needed.iter().any(|&bytes| bytes / 2 > data.allowance.total) {
            return Err(Cause::Expansion(data.allowance.total));
        }
        needed.into_iter().try_for_each(|bytes| data.context.charge_bytes(bytes))?;

        let mut mesh = draco_core::Mesh::new();
        let mut buffer = DecoderBuffer::new(stream).with_limits(limits);
        match contained("Draco", || Ok(MeshDecoder::new().decode(&mut buffer, &mut mesh)))? {
            Ok(_) => return Ok(mesh),
            Err(error) if error.kind() != ErrorKind::LimitExceeded => return Err(damaged(error)),
            Err(_) => {}
        }

        limits = limits
            .with_max_points(2 * max_points)
            .with_max_faces(2 * max_faces)
            .with_max_decoded_bytes(2 * max_decoded_bytes);
    }
}

/// The vertices and the triangles. Attributes that the stream lacks come from their accessors.
pub fn decompress(
    data: &Data,
    primitive: &Primitive,
    compressed: &Compressed,
    uv_sets: [u32; 2],
) -> Result<(Vertices, Option<Vec<u32>>), Cause> {
    let mesh = decode(data.view(compressed.buffer_view)?, declared_limits(data, primitive), data)?;
    data.spend::<u8>((0..mesh.num_attributes()).map(|id| mesh.attribute(id).buffer().data_size()).sum())?;

    let mut decoded = BTreeMap::new();
    for (semantic, &id) in &compressed.attributes {
        let Some(accessor) = primitive.attributes.get(semantic).map(|index| index.value()) else { continue };
        let attribute = mesh
            .attribute_by_unique_id(id)
            .ok_or_else(|| damaged(format_args!("it has no attribute {id}")))?;
        let normalized = item("accessor", &data.document.accessors, accessor)?.normalized;
        decoded.insert(accessor, per_point(attribute, mesh.num_points(), normalized, data)?);
    }
    let vertices = Vertices::read(data, primitive, uv_sets, |accessor| match decoded.get(&accessor) {
        Some((bytes, layout)) => {
            Ok(Array::replaced(data, accessor, Elements::new(bytes, 0, None, mesh.num_points(), *layout)?))
        }
        None => Array::new(data, accessor),
    })?;
    let corners = mesh.faces().as_flattened();
    Ok((vertices, Some(data.collect(corners.len(), corners.iter().map(|point| point.0))?)))
}

/// An attribute's bytes for each point. Draco stores a value that points share only once.
fn per_point(
    attribute: &PointAttribute,
    points: usize,
    normalized: bool,
    data: &Data,
) -> Result<(Vec<u8>, Layout), Cause> {
    let component = match attribute.data_type() {
        DataType::Int8 => ComponentType::I8,
        DataType::Uint8 => ComponentType::U8,
        DataType::Int16 => ComponentType::I16,
        DataType::Uint16 => ComponentType::U16,
        DataType::Uint32 => ComponentType::U32,
        DataType::Float32 => ComponentType::F32,
        other => return Err(damaged(format_args!("glTF has no component type {other:?}"))),
    };
    let layout = Layout { component, width: attribute.num_components().into(), normalized };
    let mut bytes = data.collect(points.saturating_mul(layout.size()), [])?;
    for point in 0..points {
        let start =
            (attribute.mapped_index(PointIndex(point as u32)).0 as usize).saturating_mul(layout.size());
        let value = attribute.buffer().data().get(start..start.saturating_add(layout.size()));
        bytes.extend_from_slice(value.ok_or_else(|| damaged("a point has no value"))?);
    }
    Ok((bytes, layout))
}
