//! What shows behind the surfaces: a colour or the environment, and the shadow on the ground.

use rastrum_math::nalgebra::{Isometry3, Matrix3, Point3, Vector3};
use rastrum_math::{Floats, Matrix, Packet, Projection, Real, Rgba, Simd, Staged, Vec2, Vec3};
use rastrum_raster::{BLOCKS_ACROSS, block_pixels};
use rastrum_shading::{Environment, GroundShadow, Lighting, ShaderScratch, ToneMap, expose_all};
use rastrum_texture::{Filter, Footprint, Sampler, Texture, Wrap};

use crate::{Background, Settings};

/// The ray through a pixel (x, y, 1), in some space.
#[derive(Clone, Copy)]
struct Rays {
    origin: Matrix<3, 3>,
    direction: Matrix<3, 3>,
}

pub struct Backdrop<'a> {
    /// With premultiplied alpha.
    color: Rgba,
    encoded: [u8; 4],
    sky: Option<(&'a Environment, Rays, u32)>,
    ground: Option<(&'a Texture, Rays)>,
    exposure: f32,
}

impl Rays {
    fn new(projection: &Projection, size: [u32; 2], from_view: impl Fn(Point3<f64>) -> Point3<f64>) -> Self {
        let matrix = projection.matrix();
        let on_ray = |x: f64, y: f64, distance: f64| {
            let clip =
                [(2.0 * x + 1.0) / f64::from(size[0]) - 1.0, 1.0 - (2.0 * y + 1.0) / f64::from(size[1])];
            let spread = if projection.is_orthographic() { 1.0 } else { distance };
            let [x, y] = [0, 1].map(|axis| (clip[axis] + matrix[(axis, 2)]) / matrix[(axis, axis)] * spread);
            from_view(Point3::new(x, y, -distance)).coords
        };
        let at = |distance| {
            let corner: Vector3<f64> = on_ray(0.0, 0.0, distance);
            Matrix3::from_columns(&[
                on_ray(1.0, 0.0, distance) - corner,
                on_ray(0.0, 1.0, distance) - corner,
                corner,
            ])
        };
        Self { origin: at(0.0).into(), direction: (at(1.0) - at(0.0)).into() }
    }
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
            pixels.push([(x + origin[0]).to_float(), (y + origin[1]).to_float()]);
        }
        let (lookups, texels) = scratch.lookups();
        colors.fill(self.color.broadcast::<Floats<S>>().store());
        if let Some((environment, rays, resolution)) = self.sky {
            let mut directions = Staged::new();
            for pixel in &pixels {
                directions.push(environment.to_map(Vec3::from(rays.direction.times(*pixel))).store());
            }
            lookups.sample_environment(environment.light.map(), &directions, resolution, colors);
            match tone_map {
                Some(tone_map) => tone_map.apply_all(S::LEVEL, self.exposure * environment.intensity, colors),
                None => expose_all(S::LEVEL, self.exposure * environment.intensity, colors),
            }
            colors.iter_mut().for_each(|color| color.a = Packet::splat(1.0));
        }
        if let Some((texture, rays)) = self.ground {
            let mut places = Staged::new();
            for pixel in &pixels {
                let (origin, direction) =
                    (Vec3::from(rays.origin.times(*pixel)), Vec3::from(rays.direction.times(*pixel)));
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
