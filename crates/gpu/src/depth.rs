//! Between nearness, which has no bounds, and the hardware's depth, which runs from 0 far to 1 near.

use rastrum_math::trace::{self, Port, Traced};
use rastrum_math::{DepthRange, Mask, Real, Vec3, Vec4};
use rastrum_pipeline::PassPicture;
use rastrum_pipeline::plan::Draw;

use crate::GpuError;
use crate::functions::Lane;

/// An orthographic range is this share of its length wider than the objects.
const MARGIN: f32 = 0.01;

#[derive(Clone, Copy)]
pub struct DepthScale {
    range: DepthRange,
    /// Whether the near plane cuts the box of any mesh, in perspective.
    crosses_near_plane: bool,
}

impl DepthScale {
    pub fn new(picture: &PassPicture, draws: &[Draw]) -> Result<Self, GpuError> {
        let crosses = |draw| {
            let is_too_near =
                corners(picture, draw).map(|corner| corner.z > corner.w * draw.volume.depth.near);
            is_too_near.contains(&true) && is_too_near.contains(&false)
        };
        let crosses_near_plane = !picture.projection.is_orthographic() && draws.iter().any(crosses);
        Ok(Self { range: Self::range(picture, draws)?, crosses_near_plane })
    }

    /// In perspective, the planes cost a float no precision. Otherwise they are drawn in to the objects.
    fn range(picture: &PassPicture, draws: &[Draw]) -> Result<DepthRange, GpuError> {
        let planes = picture.projection.depth_range();
        let clipped = || draws.iter().filter(|draw| draw.volume.depth != DepthRange::ALL);
        if !picture.projection.is_orthographic() {
            return Ok(planes);
        }
        if clipped().any(|draw| picture.culler.vertex_stage(draw).moves_vertices()) {
            let what = "a vertex shader's moved vertices in an orthographic view with no far plane";
            return if planes.far > f32::MIN { Ok(planes) } else { Err(GpuError::Unsupported(what)) };
        }

        let mut near = f32::MIN;
        let mut far = f32::MAX;
        let nearnesses = clipped().flat_map(|draw| corners(picture, draw)).map(|corner| corner.z);
        for nearness in nearnesses.filter(|nearness| nearness.is_finite()) {
            near = near.max(nearness);
            far = far.min(nearness);
        }
        let margin = ((near - far).max(near.abs()) * MARGIN).max(f32::MIN_POSITIVE.sqrt());
        let fitted = DepthRange { near: planes.near.min(near + margin), far: planes.far.max(far - margin) };
        // With nothing between the planes, any range that holds no object will do.
        let empty = DepthRange { near: planes.near, far: planes.far.max(planes.near - f32::MAX.sqrt()) };
        Ok(if far <= near && fitted.far < fitted.near { fitted } else { empty })
    }

    /// What a draw holds of it, for [`PlacingScale`].
    pub fn words(self) -> [u32; 3] {
        [
            self.range.far.to_bits(),
            (self.range.near - self.range.far).to_bits(),
            self.crosses_near_plane.into(),
        ]
    }

    pub fn to_nearness<R: Real>(self, depth: R) -> R {
        depth * (self.range.near - self.range.far) + self.range.far
    }
}

/// The scale as the vertex stage reads it from ports, so that its recording serves any camera.
#[derive(Clone, Copy)]
pub struct PlacingScale {
    far: Lane,
    length: Lane,
    pub crosses_near_plane: Mask<Traced>,
}

impl PlacingScale {
    pub fn read() -> Self {
        Self {
            far: trace::input(Port::new("far_nearness")),
            length: trace::input(Port::new("nearness_range")),
            crosses_near_plane: trace::input(Port::new("crosses_near_plane")),
        }
    }

    /// The hardware's `z` of a point in clip space.
    pub fn to_hardware(self, z: Lane, w: Lane) -> Lane {
        (z - w * self.far) / self.length
    }

    /// The same for what the planes do not clip. It stays in front of the cleared buffer.
    pub fn to_hardware_unclipped(self, z: Lane, w: Lane) -> Lane {
        self.to_hardware(z, w).clamp(w * 1e-20, w)
    }
}

/// Those of the box round a draw's mesh, in clip space.
fn corners(picture: &PassPicture, draw: &Draw) -> [Vec4; 8] {
    let input = picture.culler.vertex_input(draw);
    input
        .mesh
        .clusters()
        .bounds()
        .corners()
        .map(|corner| input.transforms.clip(Vec3::from(corner.cast::<f32>())))
}
