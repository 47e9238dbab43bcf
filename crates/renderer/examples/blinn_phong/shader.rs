use rastrum::shader::*;

/// Blinn-Phong with ka = kd, in short loops that each do one step for the whole batch.
pub struct BlinnPhong {
    pub kd: Rgb,
    pub ks: Rgb,
    pub exponent: f32,
}

impl FragmentShader for BlinnPhong {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn shade<S: Simd>(&self, fragments: &mut Fragments<S, Self>) {
        let lighting = fragments.lighting();
        let mut points = Staged::new();
        let mut facets = Staged::new();
        for packet in fragments.packets() {
            let at = fragments.varyings(packet);
            let view = fragments.toward_eye(packet).unwrap_or(lighting.toward_eye(at.position));
            points.push((at.position, at.normal.renormalize(), view.normalize()));
            fragments.set_color(packet, (self.kd * lighting.ambient).with_alpha(1.0).broadcast());
        }
        if lighting.has_shadows() {
            for packet in fragments.packets() {
                facets.push(fragments.facet(packet, |at| [at.position, at.normal]));
            }
        }
        for light in &lighting.lights {
            let mut arrivals = Staged::new();
            for (packet, &(position, normal, view)) in points.iter().enumerate() {
                let arrival = light.arrival(position);
                let share = light.visibility_on(facets.get(packet), position, normal);
                arrivals.push((Cosines::new(normal, arrival.direction, view), arrival.intensity * share));
            }
            for (packet, (cosines, intensity)) in arrivals.iter().enumerate() {
                let diffuse = self.kd.broadcast() * classic::lambert(cosines);
                let highlight = self.ks.broadcast() * classic::blinn_phong(cosines, self.exponent.into());
                fragments.add_light(packet, (diffuse + highlight) * *intensity);
            }
        }
    }
}
