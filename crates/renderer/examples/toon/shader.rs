use rastrum::shader::*;

/// Light in a few flat bands, a hard highlight, and ink where the surface turns away.
pub struct Toon {
    pub color: Rgb,
    pub bands: f32,
}

impl FragmentShader for Toon {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn shade<S: Simd>(&self, fragments: &mut Fragments<S, Self>) {
        let lighting = fragments.lighting();
        for packet in fragments.packets() {
            let at = fragments.varyings(packet);
            let (normal, view) = (at.normal.normalize(), lighting.view(at.position));
            let mut color = self.color.scaled(0.2).broadcast();
            for light in &lighting.lights {
                let light = light.arrival_with_shadow(at.position, normal);
                let cosines = Cosines::new(normal, light.direction, view);
                let band = (classic::lambert(&cosines) * self.bands + 0.7).floor() / self.bands;
                let glint = classic::blinn_phong(&cosines, 60.0.into()).smoothstep(0.45, 0.55);
                color = color + (self.color.broadcast() * band + glint) * light.intensity;
            }
            let ink = normal.dot(view).smoothstep(0.3, 0.36);
            fragments.set_color(packet, (color * ink).with_alpha(1.0.into()));
        }
    }
}
