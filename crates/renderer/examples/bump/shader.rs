use rastrum::shader::*;

/// Tilts the normal against the slope of a height map, and leaves the lighting to a built-in model.
pub struct Bumps {
    pub color: Rgb,
    pub heights: Texture,
    /// The height of white, as a share of the map's side on the surface.
    pub height: f32,
}

impl SimpleShader for Bumps {
    type Varyings = SurfaceVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        let at = fragment.varyings();
        let footprint = fragment.footprint(|at| at.uv);

        // The slopes along u and v, by central differences over two texels.
        let texel = 1.0 / self.heights.size()[0] as f32;
        let mut slopes = [Floats::from(0.0); 2];
        for (slope, step) in slopes.iter_mut().zip([Vec2::new(texel, 0.0), Vec2::new(0.0, texel)]) {
            let ahead = fragment.sample_at(
                &self.heights,
                &Sampler::default(),
                footprint.moved_to(at.uv + step.broadcast()),
            );
            let behind = fragment.sample_at(
                &self.heights,
                &Sampler::default(),
                footprint.moved_to(at.uv - step.broadcast()),
            );
            *slope = (ahead.r - behind.r) * (self.height / (2.0 * texel));
        }

        let normal = at.normal.normalize();
        let along_u = at.tangent.xyz().normalize();
        let along_v = along_u.cross(normal) * at.tangent.w;
        let tilted = normal - along_u * slopes[0] - along_v * slopes[1];

        let surface = Surface { normal: tilted, ..Surface::new(at.position, normal, self.color.broadcast()) };
        fragment.light(Reflectance::Pbr, surface).opaque()
    }
}
