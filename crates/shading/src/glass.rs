//! What glass does to light, and what it knows of the scene behind it.

use std::sync::Arc;

use rastrum_math::{Floats, Mask, Real, Rgb, Simd, Vec2, Vec3, gather};
use rastrum_texture::image::ColorType;
use rastrum_texture::{ColorSpace, Footprint, Texture, TextureError};

use crate::Viewpoint;

/// Snell's law: where light that leaves towards `view` came from, inside a solid with this index of refraction.
/// Both vectors are unit ones. Past the critical angle, it runs along the surface.
#[inline(always)]
pub fn refract<R: Real>(normal: Vec3<R>, view: Vec3<R>, ior: f32) -> Vec3<R> {
    let cosine = normal.dot(view);
    let across = (normal * cosine - view) / ior;
    across - normal * across.dot(across).complement().max(0.0).sqrt()
}

/// Beer's law: what is left of light after a `path`, if `color` is left of it after `distance`.
#[inline(always)]
pub fn transmittance<R: Real>(path: R, color: Rgb, distance: f32) -> Rgb<R> {
    let [r, g, b] = color.to_array().map(|share| Real::log2(share) / distance);
    Rgb::new((path * r).exp2(), (path * g).exp2(), (path * b).exp2()).clamp(0.0, 1.0)
}

/// The indices of refraction for red, green and blue, as `KHR_materials_dispersion` has them.
pub fn dispersed(ior: f32, dispersion: f32) -> [f32; 3] {
    let half_spread = (ior - 1.0) * 0.025 * dispersion;
    [ior - half_spread, ior, ior + half_spread]
}

/// About how far, in radians, a rough surface scatters the light that passes it. A facet that is tilted
/// by α turns a ray by `α · (1 − 1/ior)`.
#[inline(always)]
pub fn scattering<R: Real>(roughness: R, ior: f32) -> R {
    roughness.squared() * (1.0 - ior.recip()).abs().min(1.0)
}

/// What glass knows of the scene behind it.
#[derive(Clone, Debug, Default)]
pub enum BehindGlass {
    /// Nothing. It lets light straight through, as a thin, smooth wall does.
    #[default]
    Unknown,
    /// That scene is being drawn. The nearest glass is left out, and the rest is like a thin wall.
    Wanted(Arc<GlassFronts>),
    /// It has been drawn.
    Known(Arc<Scenery>),
}

/// The distance to the nearest glass that refracts, at each pixel.
#[derive(Debug)]
pub struct GlassFronts {
    /// The camera.
    pub viewpoint: Viewpoint,
    /// In reading order, with 0 where there is none.
    pub distances: Vec<f32>,
}

impl GlassFronts {
    /// Whether a point of glass is the nearest in its pixel.
    #[inline(always)]
    pub fn holds<S: Simd>(&self, position: Vec3<Floats<S>>) -> Mask<S> {
        let (pixel, distance) = self.viewpoint.locate(position);
        let size = self.viewpoint.size();
        let column = pixel.x.clamp(0.0, size.x - 1.0).to_int();
        let row = pixel.y.clamp(0.0, size.y - 1.0).to_int();
        let front = gather(&self.distances, row * size.x as i32 + column).load::<S>();
        front.equals(0.0) | (distance - front).less(self.viewpoint.pixel_width(distance) * 2.0)
    }
}

/// The scene without its nearest glass.
#[derive(Debug)]
pub struct Scenery {
    /// The camera.
    pub viewpoint: Viewpoint,
    /// In linear light with premultiplied alpha, on a transparent background.
    pub picture: Texture,
    /// Whether the environment is the frame's background.
    pub shows_sky: bool,
}

impl Scenery {
    /// How far behind glass things are taken to stand, as a share of the picture's height.
    const GAP: f32 = 0.25;

    /// The most bytes that it takes at some size: the fronts' distances, a float picture, and its texture.
    pub fn memory_needed(size: [u32; 2]) -> Result<u64, TextureError> {
        let pixels = u64::from(size[0]) * u64::from(size[1]);
        let buffers = pixels * (size_of::<f32>() + size_of::<[f32; 4]>()) as u64;
        Ok(buffers + Texture::memory_needed(size, ColorType::Rgba32F, ColorSpace::Linear)?)
    }

    /// The patch of the picture round `exit`, where the eye's ray leaves the glass and scatters by some angle.
    #[inline(always)]
    pub fn footprint<R: Real>(&self, exit: Vec3<R>, scattering: R) -> Footprint<R> {
        let size = self.viewpoint.size();
        let radius = scattering * (size.y * Self::GAP);
        Footprint {
            uv: self.viewpoint.locate(exit).0 / size.broadcast(),
            per_x: Vec2::new(radius / size.x, 0.0.into()),
            per_y: Vec2::new(0.0.into(), radius / size.y),
        }
    }
}
