//! Where in the pipeline each layer's values come from.

use arrayvec::ArrayVec;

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
}

/// The layers of one pass, by their source.
#[derive(Default)]
pub struct Sources {
    /// What fragment shaders give.
    pub color: Option<Layer>,
    pub seen: ArrayVec<(Layer, Seen), { Layer::ALL.len() }>,
    pub interpolated: ArrayVec<(Layer, Interpolated), { Layer::ALL.len() }>,
}

impl Sources {
    pub fn of(outputs: Outputs) -> Self {
        let mut sources = Self::default();
        for layer in outputs.layers() {
            match layer {
                Layer::Color | Layer::Linear => sources.color = Some(layer),
                Layer::Depth => sources.seen.push((layer, Seen::Depth)),
                Layer::Ids => sources.seen.push((layer, Seen::Object)),
                Layer::Triangles => sources.seen.push((layer, Seen::Primitive)),
                Layer::Normals => sources.interpolated.push((layer, Interpolated::Normal)),
                Layer::Barycentrics => sources.interpolated.push((layer, Interpolated::Weights)),
            }
        }
        sources
    }

    /// Whether anything is wanted that the Z-buffer does not hold.
    pub fn need_fragments(&self) -> bool {
        self.color.is_some() || !self.interpolated.is_empty()
    }
}
