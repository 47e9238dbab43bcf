//! Pictures of everything around a point, in three layouts. +Y is up in all of them.

use image::Rgba32FImage;
use rastrum_math::nalgebra::Vector3;
use rastrum_math::{
    BATCH, LANES, Packet, Real, Rgba, Simd, SimdLevel, Staged, Vec2, Vec3, dispatch_or_trace,
};

use crate::layout::{lat_long_direction, lat_long_uv, sphere_direction, sphere_uv};
use crate::texture::checked_size;
use crate::{
    ColorSpace, CubeMap, Filter, Footprint, Layout, Lookups, Sampler, Texture, TextureError, Visit, Wrap,
};

/// The light that arrives from every direction.
#[derive(Clone, Debug)]
pub enum EnvironmentMap {
    /// See [`Layout::Sphere`].
    Sphere(Texture),
    /// See [`Layout::LatLong`].
    LatLong(Texture),
    /// See [`Layout::Cube`].
    Cube(CubeMap),
}

impl EnvironmentMap {
    /// Reads a texture in a layout.
    pub fn new(texture: Texture, layout: Layout) -> Result<Self, TextureError> {
        Ok(match layout {
            Layout::Sphere => Self::Sphere(texture),
            Layout::LatLong => Self::LatLong(texture),
            Layout::Cube => Self::Cube(CubeMap::from_strip(&texture)?.with_mipmaps()),
        })
    }

    /// About how many texels span a right angle: the side of an equally sharp cube.
    pub fn resolution(&self) -> u32 {
        match self {
            Self::Sphere(texture) => texture.size()[0].div_ceil(3),
            Self::LatLong(texture) => texture.size()[0].div_ceil(4),
            Self::Cube(cube) => cube.side(),
        }
    }

    /// The light from one direction. For many, [`Lookups::sample_environment`] is far faster.
    pub fn sample(&self, direction: &Vector3<f32>) -> Rgba {
        let mut color = [Rgba::<Packet>::default()];
        let directions = [Vec3::from_fn(|_| Vec3::from(*direction))];
        Lookups::new(SimdLevel::best()).sample_environment(self, &directions, u32::MAX, &mut color);
        color[0].lane(0)
    }

    /// The same light as a cube map with mip levels.
    pub fn to_cube(&self, side: u32) -> Result<CubeMap, TextureError> {
        // Each texel is read about once, which does not repay laying it out.
        let visit = Visit::unique();
        let new_radiance = || {
            let mut lookups = Lookups::new(SimdLevel::best());
            lookups.set_visit(Some(visit));
            move |directions: &[_], colors: &mut [_]| {
                lookups.sample_environment(self, directions, side, colors)
            }
        };
        Ok(CubeMap::from_directions_in_parallel(side, new_radiance)?.with_mipmaps())
    }

    /// The same light as a picture in a layout, `height` texels tall.
    pub fn to_picture(&self, layout: Layout, height: u32) -> Result<Rgba32FImage, TextureError> {
        let (width, resolution, direction): (_, _, fn(Vec2) -> Vec3) = match layout {
            Layout::Sphere => (height, height.div_ceil(3), sphere_direction),
            Layout::LatLong => (height.saturating_mul(2), height.div_ceil(2), lat_long_direction),
            Layout::Cube => return self.to_cube(height)?.strip(),
        };
        checked_size(width, height)?;

        let mut lookups = Lookups::new(SimdLevel::best());
        let mut picture = Rgba32FImage::new(width, height);
        for (y, row) in picture.as_chunks_mut().0.chunks_mut(width as usize).enumerate() {
            for (run, texels) in row.chunks_mut(LANES).enumerate() {
                let uv =
                    |x: usize| Vec2::new((x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32);
                let mut color = [Rgba::<Packet>::default()];
                let directions = [Vec3::from_fn(|lane| direction(uv(run * LANES + lane)))];
                lookups.sample_environment(self, &directions, resolution, &mut color);
                for (lane, texel) in texels.iter_mut().enumerate() {
                    *texel = color[0].lane(lane).to_array();
                }
            }
        }
        Ok(picture)
    }

    /// The same light in another layout, `height` texels tall.
    pub fn converted(&self, layout: Layout, height: u32) -> Result<Self, TextureError> {
        Self::new(Texture::new(self.to_picture(layout, height)?, ColorSpace::Linear)?, layout)
    }

    #[inline(always)]
    fn footprints<S: Simd>(
        &self,
        _: S,
        directions: &[Vec3<Packet>],
        texel: f32,
    ) -> Staged<Footprint<Packet>> {
        let mut footprints = Staged::new();
        for direction in directions {
            let uv = match self {
                Self::Sphere(_) => sphere_uv(direction.load::<S>(), 1.0 - 3.0 * texel),
                _ => lat_long_uv(direction.load::<S>()),
            };
            let per_x = Vec2::new(texel, 0.0).broadcast();
            footprints.push(Footprint { uv, per_x, per_y: per_x }.store());
        }
        footprints
    }
}

impl Lookups {
    /// Writes the light from each direction, blurred to no more than `resolution` texels to a right
    /// angle. Directions need not be unit vectors.
    pub fn sample_environment(
        &mut self,
        map: &EnvironmentMap,
        directions: &[Vec3<Packet>],
        resolution: u32,
        colors: &mut [Rgba<Packet>],
    ) {
        let shrink = (map.resolution() as f32 / resolution.max(1) as f32).max(1.0);
        let (texture, across) = match map {
            EnvironmentMap::Sphere(texture) => (texture, Wrap::Clamp),
            EnvironmentMap::LatLong(texture) => (texture, Wrap::Repeat),
            EnvironmentMap::Cube(cube) => {
                return self.sample_cube(cube, directions, &[Packet::splat(Real::log2(shrink))], colors);
            }
        };

        let sampler = Sampler { filter: Filter::Trilinear, wrap: [across, Wrap::Clamp] };
        let texel = shrink / texture.size()[0] as f32;
        for (directions, colors) in directions.chunks(BATCH).zip(colors.chunks_mut(BATCH)) {
            let footprints = dispatch_or_trace!(self.simd, simd => map.footprints(simd, directions, texel));
            self.sample(texture, &sampler, &footprints, colors);
        }
    }
}
