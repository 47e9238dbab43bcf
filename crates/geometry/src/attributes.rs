//! Numbers of the user's own for each vertex.

use rastrum_math::nalgebra::Vector4;

use crate::mesh::Attribute;
use crate::{Mesh, MeshError};

impl Mesh {
    /// The most numbers of your own that a vertex may have.
    pub const MAX_ATTRIBUTES: usize = 4096;

    /// With `channels` numbers of your own for each vertex, vertex after vertex. A frame can interpolate them
    /// all. They fill the [slots](Self::with_attribute), four to each.
    pub fn with_attributes(mut self, channels: usize, values: &[f32]) -> Result<Self, MeshError> {
        let fits = (1..=Self::MAX_ATTRIBUTES).contains(&channels);
        MeshError::require(fits, "the number of attributes", "from 1 to 4096")?;
        let is_whole = values.len().is_multiple_of(channels);
        MeshError::require(is_whole, "the count of attributes' values", "a multiple of their number")?;

        self.attributes.clear();
        for first in (0..channels).step_by(4) {
            let four =
                |vertex: &[f32]| Vector4::from_fn(|k, _| vertex.get(first + k).copied().unwrap_or(0.0));
            self = self.with_attribute(first / 4, values.chunks_exact(channels).map(four).collect())?;
        }
        self.attribute_channels = channels;
        Ok(self)
    }

    /// With four numbers of your own for each vertex, in one slot. A vertex shader finds those of slots 0 and
    /// 1 in [`Vertex::attributes`](crate::Vertex::attributes).
    pub fn with_attribute(mut self, slot: usize, values: Vec<Vector4<f32>>) -> Result<Self, MeshError> {
        MeshError::require(slot < Self::MAX_ATTRIBUTES / 4, "an attribute's slot", "below 1024")?;
        self.attributes.resize(self.attributes.len().max(slot + 1), Attribute::ABSENT);
        self.attributes[slot] = self.per_vertex("attributes", values)?;
        self.attribute_channels = self.attribute_channels.max(4 * (slot + 1));
        Ok(self)
    }

    /// Each vertex's numbers in a slot.
    pub fn attribute(&self, slot: usize) -> Option<&[Vector4<f32>]> {
        self.attributes.get(slot)?.values()
    }

    /// All numbers of your own, as [`with_attributes`](Self::with_attributes) takes them.
    pub fn attribute_values(&self) -> Vec<f32> {
        let value = |vertex: usize, channel: usize| {
            self.attribute(channel / 4).map_or(0.0, |slot| slot[vertex][channel % 4])
        };
        let of_vertex = |vertex| (0..self.attribute_channels).map(move |channel| value(vertex, channel));
        (0..self.positions().len()).flat_map(of_vertex).collect()
    }

    /// How many numbers of your own each vertex has.
    pub fn attribute_channels(&self) -> usize {
        self.attribute_channels
    }
}
