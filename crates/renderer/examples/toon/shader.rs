use rastrum::shader::*;

/// Light in a few flat bands, a hard highlight, and ink where the surface turns away.
#[derive(Clone)]
pub struct Toon {
    pub color: Rgb,
    pub bands: f32,
}

impl SimpleShader for Toon {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        let at = fragment.varyings();
        let normal = at.normal.normalize();
        let view = fragment.lighting().view(at.position);

        let mut color = (self.color * 0.2).broadcast();
        for light in &fragment.lighting().lights {
            let light = light.arrival_with_shadow(at.position, normal);
            let cosines = Cosines::new(normal, light.direction, view);
            let band = (classic::lambert(&cosines) * self.bands + 0.7).floor() / self.bands;
            let glint = classic::blinn_phong(&cosines, 60.0.into()).smoothstep(0.45, 0.55);
            color += (self.color.broadcast() * band + glint) * light.intensity;
        }
        let ink = normal.dot(view).smoothstep(0.3, 0.36);
        (color * ink).opaque()
    }
}
