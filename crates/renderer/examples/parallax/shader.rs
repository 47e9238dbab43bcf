use rastrum::shader::*;

const STEPS: usize = 24;

/// Follows the eye's ray down into a relief, and shows the colour of the place where it lands.
pub struct Parallax {
    pub colors: Texture,
    /// White is the surface itself, and black lies `depth` below it.
    pub heights: Texture,
    /// As a share of the maps' side on the surface.
    pub depth: f32,
}

impl SimpleShader for Parallax {
    type Varyings = SurfaceVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        let at = fragment.varyings();
        let footprint = fragment.footprint(|at| at.uv);
        let normal = at.normal.normalize();
        let along_u = at.tangent.xyz().normalize();
        let along_v = along_u.cross(normal) * at.tangent.w;

        // How far the coordinates move while the ray sinks from white to black.
        let view = fragment.lighting().view(at.position);
        let shift =
            Vec2::new(view.dot(along_u), view.dot(along_v)) * (-self.depth / view.dot(normal).max(0.05));

        // Lanes cannot stop one by one, so all take every step, and each keeps its first landing.
        let mut landing = Floats::from(1.0);
        let mut gap_before = Floats::from(1e-6);
        for step in 0..=STEPS {
            let sunk = step as f32 / STEPS as f32;
            let ground = fragment
                .sample_at(&self.heights, &Sampler::default(), footprint.moved_to(at.uv + shift * sunk))
                .r;
            let gap = 1.0 - sunk - ground;
            let crossing = sunk - gap / (gap - gap_before) / STEPS as f32;
            landing =
                Floats::select(gap.at_most(0.0) & gap_before.greater(0.0), crossing.min(landing), landing);
            gap_before = gap;
        }

        let color = fragment.sample_at(
            &self.colors,
            &Sampler::default(),
            footprint.moved_to(at.uv + shift * landing),
        );
        fragment.light(Reflectance::Lambert, Surface::new(at.position, normal, color.rgb())).opaque()
    }
}
