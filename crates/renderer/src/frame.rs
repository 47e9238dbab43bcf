//! The buffers that a render fills.

use image::ImageBuffer;
use rastrum_math::Projection;

use crate::Outputs;

/// One picture's buffers, each with the top row first. Those that were not asked for are empty.
///
/// All but the two kinds of colour are sampled at pixel centres, are never anti-aliased, and are
/// 0 where nothing is drawn. They show the nearest surface, translucent or not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// The width and height in pixels.
    pub size: [u32; 2],
    /// The projection that was used, with its near and far planes.
    pub projection: Option<Projection>,
    /// Tone-mapped sRGB with straight alpha.
    pub color: Vec<[u8; 4]>,
    /// Linear light that is not tone mapped, with premultiplied alpha.
    pub linear: Vec<[f32; 4]>,
    /// The distance along the view axis.
    pub depth: Vec<f32>,
    /// Unit normals in world space, on the side that faces the eye. Maps do not bend them.
    pub normals: Vec<[f32; 3]>,
    /// The ID of the object.
    pub ids: Vec<u32>,
    /// 1 + the number of the triangle, line or point. Consecutive objects with one ID count on.
    pub triangles: Vec<u32>,
    /// The weights of that triangle's three corners.
    pub barycentrics: Vec<[f32; 3]>,
}

impl Frame {
    /// The colour as an image, if it was rendered.
    pub fn picture(&self) -> Option<ImageBuffer<image::Rgba<u8>, &[u8]>> {
        ImageBuffer::from_raw(self.size[0], self.size[1], self.color.as_flattened())
            .filter(|_| !self.color.is_empty())
    }

    /// Sizes the buffers, and keeps the memory of those that fit already.
    pub(crate) fn resize(&mut self, size: [u32; 2], outputs: Outputs) {
        fn fit<T: bytemuck::Zeroable>(buffer: &mut Vec<T>, wanted: bool, pixels: usize) {
            let len = if wanted { pixels } else { 0 };
            if buffer.len() != len {
                // Zeroed pages come untouched, so the threads that draw them share the cost of the faults.
                *buffer = bytemuck::zeroed_vec(len);
            }
        }
        let pixels = size[0] as usize * size[1] as usize;
        self.size = size;
        fit(&mut self.color, outputs.color, pixels);
        fit(&mut self.linear, outputs.linear, pixels);
        fit(&mut self.depth, outputs.depth, pixels);
        fit(&mut self.normals, outputs.normals, pixels);
        fit(&mut self.ids, outputs.ids, pixels);
        fit(&mut self.triangles, outputs.triangles, pixels);
        fit(&mut self.barycentrics, outputs.barycentrics, pixels);
    }
}
