//! Between nearness, which has no bounds, and the hardware's depth, which runs from 0 far to 1 near.

use rastrum_math::{DepthRange, Real, Vec3};
use rastrum_pipeline::PassPicture;
use rastrum_pipeline::plan::Draw;

use crate::GpuError;

/// An orthographic range is this share of its length wider than the objects.
const MARGIN: f32 = 0.01;

#[derive(Clone, Copy)]
pub struct DepthScale(DepthRange);

impl DepthScale {
    /// In perspective, the planes cost a float no precision. Otherwise they are drawn in to the objects.
    pub fn new(picture: &PassPicture, draws: &[Draw]) -> Result<Self, GpuError> {
        let planes = picture.projection.depth_range();
        let clipped = || draws.iter().filter(|draw| draw.volume.depth != DepthRange::ALL);
        if !picture.projection.is_orthographic() {
            return Ok(Self(planes));
        }
        if clipped().any(|draw| picture.culler.vertex_stage(draw).moves_vertices()) {
            let what = "a vertex shader's moved vertices in an orthographic view with no far plane";
            return if planes.far > f32::MIN { Ok(Self(planes)) } else { Err(GpuError::Unsupported(what)) };
        }

        let mut near = f32::MIN;
        let mut far = f32::MAX;
        for input in clipped().map(|draw| picture.culler.vertex_input(draw)) {
            let corners = input.mesh.clusters().bounds().corners();
            let nearnesses = corners.map(|corner| input.transforms.clip(Vec3::from(corner.cast::<f32>())).z);
            for nearness in nearnesses.into_iter().filter(|nearness| nearness.is_finite()) {
                near = near.max(nearness);
                far = far.min(nearness);
            }
        }
        let margin = ((near - far).max(near.abs()) * MARGIN).max(f32::MIN_POSITIVE.sqrt());
        let fitted = DepthRange { near: planes.near.min(near + margin), far: planes.far.max(far - margin) };
        // With nothing between the planes, any range that holds no object will do.
        let empty = DepthRange { near: planes.near, far: planes.far.max(planes.near - f32::MAX.sqrt()) };
        Ok(Self(if far <= near && fitted.far < fitted.near { fitted } else { empty }))
    }

    /// The hardware's `z` of a point in clip space.
    pub fn to_hardware<R: Real>(self, z: R, w: R) -> R {
        (z - w * self.0.far) / (self.0.near - self.0.far)
    }

    /// The same for what the planes do not clip. It stays in front of the cleared buffer.
    pub fn to_hardware_unclipped<R: Real>(self, z: R, w: R) -> R {
        self.to_hardware(z, w).clamp(w * 1e-20, w)
    }

    pub fn to_nearness<R: Real>(self, depth: R) -> R {
        depth * (self.0.near - self.0.far) + self.0.far
    }
}
