//! Primitives compressed with `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointAttribute, PointIndex};
use gltf::json::accessor::ComponentType;
use gltf::json::mesh::Primitive;

use super::accessor::{Array, Elements, Layout};
use super::buffers::Data;
use super::item;
use super::mesh::Compressed;
use super::vertices::Vertices;
use crate::Cause;

/// About what the decoder holds for one triangle while it works.
type Connectivity = [u32; 16];

fn damaged(problem: impl std::fmt::Display) -> Cause {
    Cause::invalid(problem).within("damaged Draco data")
}

/// The vertices and the triangles. Attributes that the stream lacks come from their accessors.
pub fn decompress(
    data: &Data,
    primitive: &Primitive,
    compressed: &Compressed,
    uv_sets: [u32; 2],
) -> Result<(Vertices, Option<Vec<u32>>), Cause> {
    let allowed = data.allowance.min(data.context.options.limits.memory);
    let limits = DecodeLimits::default()
        .with_max_decoded_bytes(allowed)
        .with_max_points(allowed / size_of::<[f32; 3]>() as u64)
        .with_max_faces(allowed / size_of::<Connectivity>() as u64);
    let stream = data.view(compressed.buffer_view)?;
    // Charged first, so that no stream is decoded once the allowance is spent.
    data.charge::<u8>(stream.len())?;
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new().decode(&mut DecoderBuffer::new(stream).with_limits(limits), &mut mesh).map_err(
        |error| {
            if error.kind() == ErrorKind::LimitExceeded { data.overdrawn() } else { damaged(error) }
        },
    )?;
    data.charge::<u8>((0..mesh.num_attributes()).map(|id| mesh.attribute(id).buffer().data_size()).sum())?;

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
