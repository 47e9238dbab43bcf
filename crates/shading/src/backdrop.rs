//! What shows behind the surfaces: a colour, an image or the environment, and the shadow on the ground.

use rastrum_math::nalgebra::Isometry3;
use rastrum_math::trace::Shared;
use rastrum_math::{Packet, Projection, Rays, Real, Rgb, Rgba, Simd, Staged, Vec2, dispatch_or_trace};
use rastrum_texture::Texture;

use crate::blocking::GroundRays;
use crate::plate::Plate;
use crate::{Blockers, Environment, Ground, ShaderScratch, ToneMap, expose_all};

/// What one camera sees where it sees no surface.
#[derive(Debug)]
pub struct Backdrop<'a> {
    pose: Isometry3<f64>,
    projection: Projection,
    size: [u32; 2],
    /// With premultiplied alpha.
    color: Rgba,
    encoded: [u8; 4],
    sky: Option<Sky<'a>>,
    plate: Option<Plate<'a>>,
    ground: Option<(GroundRays, &'a Blockers)>,
}

#[derive(Debug)]
struct Sky<'a> {
    environment: &'a Environment,
    rays: Rays,
    /// How many pixels span a right angle.
    resolution: u32,
    exposure: f32,
    tone_map: Option<ToneMap>,
}

impl<'a> Backdrop<'a> {
    /// One colour, with straight alpha, for a picture of `size` pixels.
    pub fn new(pose: &Isometry3<f64>, projection: &Projection, size: [u32; 2], color: Rgba) -> Self {
        let color = color.premultiplied();
        let encoded = color.unpremultiplied().to_srgb8();
        Self {
            pose: *pose,
            projection: *projection,
            size,
            color,
            encoded,
            sky: None,
            plate: None,
            ground: None,
        }
    }

    /// Shows an environment in place of the colour. Without a tone map, its light stays linear.
    pub fn show_sky(&mut self, environment: &'a Environment, exposure: f32, tone_map: Option<ToneMap>) {
        let pixels_per_right_angle = f64::from(self.size[1]) * self.projection.zoom();
        let resolution =
            if self.projection.is_orthographic() { u32::MAX } else { pixels_per_right_angle as u32 };
        let rays = Rays::new(&self.projection, self.size, |point| self.pose.rotation * point);
        self.sky = Some(Sky { environment, rays, resolution, exposure, tone_map });
    }

    /// Shows an image in place of the colour, stretched over a picture that has `size` pixels in the end.
    pub fn show_image(&mut self, image: &'a Texture, size: [u32; 2]) {
        self.plate = Some(Plate::new(image, size, self.size));
    }

    /// Darkens it as far as `blockers` keep light from the ground.
    pub fn show_ground(&mut self, ground: &Ground, blockers: &'a Blockers) {
        self.ground = Some((ground.rays(self.size), blockers));
    }

    /// The large tables that it reads, for a GPU to copy.
    pub fn tables(&self) -> Vec<Shared<'a>> {
        self.ground.map(|(_, blockers)| blockers.tables()).unwrap_or_default()
    }

    /// The colour, with premultiplied alpha, if it is the same everywhere.
    #[inline(always)]
    pub fn plain(&self) -> Option<Rgba> {
        (self.sky.is_none() && self.plate.is_none() && self.ground.is_none()).then_some(self.color)
    }

    /// The [`plain`](Self::plain) colour as a pixel.
    #[inline(always)]
    pub fn encoded(&self) -> Option<[u8; 4]> {
        self.plain().map(|_| self.encoded)
    }

    /// Writes the colours, with premultiplied alpha, of a batch of pixels that are counted from the pixel `corner`.
    pub fn paint(
        &self,
        corner: [i32; 2],
        pixels: &[Vec2<Packet>],
        scratch: &mut ShaderScratch,
        colors: &mut [Rgba<Packet>],
    ) {
        match (&self.sky, &self.plate) {
            (Some(sky), _) => {
                dispatch_or_trace!(scratch.simd, simd => sky.paint(simd, corner, pixels, scratch, colors))
            }
            (_, Some(plate)) => {
                dispatch_or_trace!(scratch.simd, simd => plate.paint(simd, corner, pixels, scratch, colors))
            }
            _ => colors.fill(self.color.to_packet()),
        }
        if let Some((ground, blockers)) = &self.ground {
            dispatch_or_trace!(scratch.simd, simd => darken(simd, ground, blockers, corner, pixels, colors));
        }
    }
}

#[inline(always)]
fn darken<S: Simd>(
    _: S,
    ground: &GroundRays,
    blockers: &Blockers,
    corner: [i32; 2],
    pixels: &[Vec2<Packet>],
    colors: &mut [Rgba<Packet>],
) {
    let corner = Vec2::from(corner.map(|at| at as f32)).broadcast();
    for (pixel, color) in pixels.iter().zip(colors) {
        let darkness = ground.darkness::<S>(pixel.load() + corner, blockers);
        *color = color.load().lerp(Rgb::BLACK.opaque().broadcast(), darkness).store();
    }
}

impl Sky<'_> {
    #[inline(always)]
    fn paint<S: Simd>(
        &self,
        _: S,
        corner: [i32; 2],
        pixels: &[Vec2<Packet>],
        scratch: &mut ShaderScratch,
        colors: &mut [Rgba<Packet>],
    ) {
        let rays = self.rays.from_corner(corner);
        let mut directions = Staged::new();
        let mut shown = Staged::new();
        for pixel in pixels {
            let direction = rays.direction(pixel.load::<S>());
            directions.push(self.environment.to_map(direction).store());
            shown.push(direction.dot(direction).greater(0.0));
        }
        scratch.lookups().0.sample_environment(
            self.environment.light.map(),
            &directions,
            self.resolution,
            colors,
        );

        let exposure = self.exposure * self.environment.intensity;
        match self.tone_map {
            Some(tone_map) => tone_map.apply_all(S::LEVEL, exposure, colors),
            None => expose_all(S::LEVEL, exposure, colors),
        }
        // Round the circle of a fisheye, the picture is black.
        for (color, shown) in colors.iter_mut().zip(shown) {
            *color = Rgb::select(shown, color.load::<S>().rgb(), Rgb::BLACK.broadcast()).opaque().store();
        }
    }
}
