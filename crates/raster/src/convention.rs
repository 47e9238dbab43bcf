//! What a projection matrix puts in `z`.

use rastrum_math::DepthRange;
use rastrum_math::nalgebra::Vector4;

/// What `z/w` means in clip space, and where the near and far planes are.
///
/// ```
/// use rastrum_raster::math::nalgebra::{Perspective3, Vector4};
/// use rastrum_raster::{DepthConvention, Rasterizer, VisibilityBuffer};
///
/// let projection = Perspective3::new(1.0, 1.0, 0.1, 100.0).to_homogeneous();
/// let wall = |z| [[-9.0, -9.0], [9.0, -9.0], [0.0, 9.0]].map(|[x, y]| projection * Vector4::new(x, y, z, 1.0));
///
/// let mut buffer = VisibilityBuffer::with_convention(Rasterizer::new(64, 64)?, DepthConvention::OpenGl);
/// buffer.draw(&[wall(-5.0), wall(-2.0), wall(-8.0)]);
/// assert_eq!(buffer.sample(32, 32, 0).map(|seen| seen.id), Some(1));
/// # Ok::<(), rastrum_raster::RasterError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DepthConvention {
    /// Greater is nearer, as with [`Projection`](rastrum_math::Projection) and with reversed depth.
    /// It holds the nearness of the planes. The default has none, and draws all that is in front of the eye.
    Nearness(DepthRange),
    /// From −1 at the near plane to 1 at the far one, as with nalgebra's `Perspective3` and `Orthographic3`.
    OpenGl,
    /// From 0 at the near plane to 1 at the far one, as in Vulkan, Metal and WebGPU too.
    Direct3d,
}

impl Default for DepthConvention {
    fn default() -> Self {
        Self::Nearness(DepthRange { near: f32::MAX, far: f32::MIN })
    }
}

/// The stage itself knows only nearness. For the textbook's depth, that is `1 − z/w`: it grows
/// towards the eye, is still linear in the picture, and is finest far away, where depths crowd.
impl DepthConvention {
    /// The same point with its nearness in `z/w`.
    #[inline]
    pub(crate) fn with_nearness(self, point: Vector4<f32>) -> Vector4<f32> {
        match self {
            Self::Nearness(_) => point,
            Self::OpenGl | Self::Direct3d => Vector4::new(point.x, point.y, point.w - point.z, point.w),
        }
    }

    /// The `z/w` that a nearness stands for, and the other way round.
    pub(crate) fn convert(self, value: f32) -> f32 {
        match self {
            Self::Nearness(_) => value,
            Self::OpenGl | Self::Direct3d => 1.0 - value,
        }
    }

    /// The nearness of the near and the far plane.
    pub(crate) fn range(self) -> DepthRange {
        match self {
            Self::Nearness(range) => range,
            Self::OpenGl => DepthRange { near: 2.0, far: 0.0 },
            Self::Direct3d => DepthRange { near: 1.0, far: 0.0 },
        }
    }

    /// The error in a nearness that does not shrink with it: a depth close to 1 came rounded that coarsely.
    pub(crate) fn rounding(self) -> f32 {
        match self {
            Self::Nearness(_) => 0.0,
            Self::OpenGl | Self::Direct3d => 4.0 * f32::EPSILON,
        }
    }
}
