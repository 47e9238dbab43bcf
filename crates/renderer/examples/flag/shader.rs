use rastrum::shader::*;

varyings! {
    pub struct Cloth<R> { normal: Vec3<R>, uv: Vec2<R> }
}

/// Sends waves along a sheet that faces +z. They grow from nothing at the pole, where u = 0.
pub struct Wind {
    pub time: f32,
}

impl VertexShader for Wind {
    type Varyings = Cloth;

    #[inline(always)]
    fn shade<R: Real>(&self, vertex: Vertex<R>, transforms: &Transforms) -> (Vec4<R>, Cloth<R>) {
        let Vertex { position: Vec3 { x, y, .. }, uv, .. } = vertex;
        let phase = x * 5.0 + y * 2.0 - self.time;
        let height = uv.x * 0.22;
        let slope = height * phase.cos();
        let normal = transforms.normal(Vec3::new(slope * -5.0, slope * -2.0, 1.0.into()));
        (transforms.clip(Vec3::new(x, y, height * phase.sin())), Cloth { normal, uv })
    }
}

/// A picture on both sides of the cloth, with a swallowtail cut out.
pub struct Banner {
    pub picture: Texture,
    pub sun: Vec3,
}

impl FragmentShader for Banner {
    type Varyings = Cloth;
    const TRAITS: Traits = Traits { discards: true, double_sided: true, ..Traits::DEFAULT };

    #[inline(always)]
    fn shade<S: Simd>(&self, fragments: &mut Fragments<S, Self>) {
        let colors = fragments.sample(&self.picture, &Sampler::default(), |at| at.uv);
        for packet in fragments.packets() {
            let Cloth { normal, uv } = fragments.varyings(packet);
            fragments.discard_below(packet, (uv.y - 0.5).abs() * 0.5 + 0.75 - uv.x, 0.0);
            let light = normal.normalize().dot(self.sun.broadcast()).abs() * 0.8 + 0.2;
            fragments.set_color(packet, colors[packet] * light);
        }
    }
}
