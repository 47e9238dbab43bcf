//! How a texture is read.

use rastrum_math::Real;

/// What lies outside 0..1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The image again, flipped each time.
    Mirror,
    /// The nearest edge.
    Clamp,
}

impl Wrap {
    /// Brings a coordinate into 0..=1, unless it clamps: that happens on the texel grid.
    #[inline(always)]
    pub(crate) fn fold<R: Real>(self, coordinate: R) -> R {
        match self {
            Self::Repeat => coordinate - coordinate.floor(),
            Self::Mirror => (coordinate - (coordinate * 0.5 + 0.5).floor() * 2.0).abs(),
            Self::Clamp => coordinate,
        }
    }
}

/// How the texels of one mip level are mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TexelFilter {
    /// The texel that the point lies in.
    Nearest,
    /// The four texels around the point.
    Linear,
}

/// How mip levels are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mipmapping {
    /// Only the full-size image is read.
    Off,
    /// The level nearest to the footprint.
    Nearest,
    /// The two levels around the footprint, mixed.
    Linear,
}

/// How a pixel's footprint becomes one colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// The nearest texel of the full-size image.
    Nearest,
    /// The 2×2 nearest texels of the full-size image.
    Bilinear,
    /// A Catmull-Rom spline through the 4×4 nearest texels of the full-size image.
    Bicubic,
    /// Bilinear in the two mip levels around the footprint's longer side.
    #[default]
    Trilinear,
    /// Trilinear for a footprint that is √3 times smaller, which blurs about as much as a pixel's own area does.
    Sharp,
    /// Up to 16 trilinear samples along the footprint's longer side, sized by its shorter side.
    Anisotropic,
    /// Any combination that OpenGL and glTF can name.
    Mixed {
        /// For a footprint of at most one texel.
        magnify: TexelFilter,
        /// For a larger footprint.
        minify: TexelFilter,
        /// The choice of level for a larger footprint.
        mipmapping: Mipmapping,
    },
}

/// A filter and what lies beyond the edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampler {
    /// The filter.
    pub filter: Filter,
    /// The wrap modes across and down.
    pub wrap: [Wrap; 2],
}

impl Sampler {
    /// The same wrap mode in both directions.
    pub const fn new(filter: Filter, wrap: Wrap) -> Self {
        Self { filter, wrap: [wrap; 2] }
    }
}
