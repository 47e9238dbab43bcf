//! What shows behind the surfaces: a colour or the environment, and the shadow on the ground.

use rastrum_math::nalgebra::Isometry3;
use rastrum_math::{Floats, Packet, Projection, Real, Rgba, Simd, Staged, Vec2, Vec3};
use rastrum_raster::{BLOCKS_ACROSS, block_pixels};
use rastrum_shading::{Environment, GroundShadow, Lighting, ShaderScratch, ToneMap, expose_all};
use rastrum_texture::{Filter, Footprint, Sampler, Texture, Wrap};

use super::rays::Rays;
use crate::{Background, Settings};

pub struct Backdrop<'a> {
    /// With premultiplied alpha.
    color: Rgba,
    encoded: [u8; 4],
    sky: Option<(&'a Environment, Rays, u32)>,
    ground: Option<(&'a Texture, Rays)>,
    exposure: f32,
}

impl<'a> Backdrop<'a> {
    pub fn new(
        pose: &Isometry3<f64>,
        projection: &Projection,
        size: [u32; 2],
        settings: &Settings,
        lighting: &'a Lighting,
        ground: Option<&'a GroundShadow>,
    ) -> Self {
        let color = match settings.background {
            Background::Color(color) => (color.rgb() * color.a.min(1.0)).with_alpha(color.a.min(1.0)),
            Background::Environment => Rgba::TRANSPARENT,
        };
        let sky =
            lighting.environment.as_ref().filter(|_| settings.background == Background::Environment).map(
                |environment| {
                    let pixels_per_right_angle = f64::from(size[1]) * projection.matrix().m22;
                    let resolution =
                        if projection.is_orthographic() { u32::MAX } else { pixels_per_right_angle as u32 };
                    (environment, Rays::new(projection, size, |point| pose.rotation * point), resolution)
                },
            );
        let ground = ground.map(|ground| {
            (ground.texture(), Rays::new(projection, size, |point| ground.locate(&(pose * point))))
        });
        Self { color, encoded: color.unpremultiplied().to_srgb8(), sky, ground, exposure: settings.exposure }
    }

    /// The colour, with premultiplied alpha, if it is the same everywhere.
    #[inline(always)]
    pub fn plain(&self) -> Option<Rgba> {
        (self.sky.is_none() && self.ground.is_none()).then_some(self.color)
    }

    /// The [`plain`](Self::plain) colour as a pixel.
    #[inline(always)]
    pub fn encoded(&self) -> Option<[u8; 4]> {
        self.plain().map(|_| self.encoded)
    }

    /// Fills in a row of blocks, with premultiplied alpha. Without a tone map, light stays linear.
    #[inline(always)]
    pub fn paint<S: Simd>(
        &self,
        _: S,
        origin: [i32; 2],
        first_block: usize,
        tone_map: Option<ToneMap>,
        scratch: &mut ShaderScratch,
        colors: &mut [Rgba<Packet>; BLOCKS_ACROSS],
    ) {
        let mut pixels = Staged::new();
        for block in first_block..first_block + BLOCKS_ACROSS {
            let [x, y] = block_pixels::<S>(block);
            pixels.push([x.to_float(), y.to_float()]);
        }
        let (lookups, texels) = scratch.lookups();
        colors.fill(self.color.broadcast::<Floats<S>>().store());
        if let Some((environment, rays, resolution)) = self.sky {
            let (mut directions, [_, toward]) = (Staged::new(), rays.in_tile(origin, 1.0));
            for pixel in &pixels {
                directions.push(environment.to_map(Vec3::from(toward.times(*pixel))).store());
            }
            lookups.sample_environment(environment.light.map(), &directions, resolution, colors);
            match tone_map {
                Some(tone_map) => tone_map.apply_all(S::LEVEL, self.exposure * environment.intensity, colors),
                None => expose_all(S::LEVEL, self.exposure * environment.intensity, colors),
            }
            colors.iter_mut().for_each(|color| color.a = Packet::splat(1.0));
        }
        if let Some((texture, rays)) = self.ground {
            let (mut places, [from, toward]) = (Staged::new(), rays.in_tile(origin, 1.0));
            for pixel in &pixels {
                let (origin, direction) = (Vec3::from(from.times(*pixel)), Vec3::from(toward.times(*pixel)));
                let (hit, still) =
                    (origin - direction * (origin.z / direction.z), Vec2::splat(Floats::from(0.0)));
                let uv = Vec2::select(
                    origin.z.greater(0.0) & direction.z.less(0.0),
                    Vec2::new(hit.x, hit.y),
                    still,
                );
                places.push(Footprint { uv, per_x: still, per_y: still }.store());
            }
            lookups.sample(texture, &Sampler::new(Filter::Bilinear, Wrap::Clamp), &places, texels);
            for (color, shadow) in colors.iter_mut().zip(texels) {
                *color = (shadow.load::<S>() + color.load() * shadow.a.load().complement()).store();
            }
        }
    }
}
