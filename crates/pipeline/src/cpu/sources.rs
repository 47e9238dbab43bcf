//! Where in the pipeline each layer's values come from.

use arrayvec::ArrayVec;
use rastrum_geometry::PerVertex;
use rastrum_scene::Scene;

use crate::{Layer, Outputs};

/// What the Z-buffer tells by itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Seen {
    Depth,
    Object,
    Primitive,
}

/// What has to be interpolated across the triangle that is seen.
#[derive(Clone, Copy, PartialEq)]
pub enum Interpolated {
    Normal,
    Weights,
    Position,
    Flow,
    Own(PerVertex),
}

/// The layers of one pass, by their source.
#[derive(Default)]
pub struct Sources {
    /// What fragment shaders give.
    pub color: Option<Layer>,
    pub seen: ArrayVec<(Layer, Seen), { Layer::ALL.len() }>,
    /// Attributes have an entry for every four.
    pub interpolated: Vec<(Layer, Interpolated)>,
    pub attribute_channels: usize,
    pub need_clip_space: bool,
}

impl Sources {
    pub fn of(outputs: Outputs, scene: &Scene) -> Self {
        let mut sources = Self { need_clip_space: outputs.positions || outputs.flow, ..Self::default() };
        for layer in outputs.layers() {
            let mut interpolate = |source| sources.interpolated.push((layer, source));
            match layer {
                Layer::Color | Layer::Linear => sources.color = Some(layer),
                Layer::Depth => sources.seen.push((layer, Seen::Depth)),
                Layer::Ids => sources.seen.push((layer, Seen::Object)),
                Layer::Triangles => sources.seen.push((layer, Seen::Primitive)),
                Layer::Normals => interpolate(Interpolated::Normal),
                Layer::Barycentrics => interpolate(Interpolated::Weights),
                Layer::Positions => interpolate(Interpolated::Position),
                Layer::ObjectCoordinates => interpolate(Interpolated::Own(PerVertex::Position)),
                Layer::Uvs => interpolate(Interpolated::Own(PerVertex::Uv)),
                Layer::Flow => interpolate(Interpolated::Flow),
                Layer::Attributes => {
                    sources.attribute_channels = scene.attribute_channels();
                    let slots = 0..sources.attribute_channels.div_ceil(4);
                    slots.for_each(|slot| interpolate(Interpolated::Own(PerVertex::Attribute(slot))));
                }
            }
        }
        sources
    }

    /// Whether anything is wanted that the Z-buffer does not hold.
    pub fn need_fragments(&self) -> bool {
        self.color.is_some() || !self.interpolated.is_empty()
    }
}
