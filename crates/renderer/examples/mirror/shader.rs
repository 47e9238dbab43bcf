use rastrum::shader::*;
use rastrum::{Axis, Background, Camera, Error, Layer, Outputs, Renderer, Scene, Settings};

/// The plane y = 0 as a mirror. It shows a picture that was taken from below it.
pub struct Mirror {
    reflection: Texture,
    tint: Rgb,
}

impl Mirror {
    /// Draws what an upright camera will see of a scene in the mirror.
    pub fn new(scene: &Scene, camera: &Camera, settings: &Settings, tint: Rgb) -> Result<Self, Error> {
        let [mut eye, mut target] = [camera.eye(), camera.eye() + camera.forward()];
        eye.y = -eye.y;
        target.y = -target.y;
        let below = Camera::look_at(eye, target, Axis::Y, camera.lens)?;

        let light_alone = Settings {
            outputs: Outputs::NONE.with(Layer::Linear),
            background: Background::Color(Rgba::TRANSPARENT),
            exposure: 1.0,
            ..settings.clone()
        };
        let reflection = Renderer::new().render(scene, &below, &light_alone)?.texture(Layer::Linear)?;
        Ok(Self { reflection, tint })
    }
}

impl SimpleShader for Mirror {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        // The other camera sees the same things upside down.
        let here = fragment.pixel() / fragment.size().broadcast();
        let flipped = Footprint::at(Vec2::new(here.x, 1.0 - here.y));
        let objects =
            fragment.sample_at(&self.reflection, &Sampler::new(Filter::Bilinear, Wrap::Clamp), flipped);

        let at = fragment.varyings();
        let mirrored = fragment.lighting().view(at.position).reflect(at.normal.normalize());
        let sky = fragment.radiance(mirrored, 0.0.into());
        ((objects.rgb() + sky * (1.0 - objects.a)) * self.tint.broadcast()).opaque()
    }
}
