//! The buffers that a pass fills: one for each layer.

use crate::{Frame, Layer, Outputs};

pub type Targets<'a> = rastrum_raster::Canvas<'a, { Layer::ALL.len() }>;
pub type TileRows<'a> = rastrum_raster::TileRows<'a, { Layer::ALL.len() }>;

impl From<Layer> for usize {
    #[inline(always)]
    fn from(layer: Layer) -> Self {
        layer as Self
    }
}

pub fn of_frame(frame: &mut Frame, outputs: Outputs) -> Targets<'_> {
    let size = frame.size.map(|side| side as usize);
    let mut buffers = frame.bytes_mut();
    for layer in Layer::ALL.into_iter().filter(|&layer| !outputs.has(layer)) {
        buffers[layer as usize] = &mut [];
    }
    Targets { size, buffers }
}

pub fn of_depth(size: [u32; 2], depth: &mut [f32]) -> Targets<'_> {
    let mut targets = Targets { size: size.map(|side| side as usize), buffers: Default::default() };
    targets.buffers[Layer::Depth as usize] = bytemuck::cast_slice_mut(depth);
    targets
}
