use rastrum::shader::*;
use rastrum::{Effect, Layer};

/// Inks the pixels where one object ends, or where its surface folds.
pub fn outline(ink: Rgb) -> Effect {
    Effect::new([Layer::Color, Layer::Ids, Layer::Normals], move |[picture, ids, normals]| Outline {
        picture,
        ids,
        normals,
        ink,
    })
}

struct Outline {
    picture: Texture,
    ids: Texture,
    normals: Texture,
    ink: Rgb,
}

impl SimpleShader for Outline {
    type Varyings = ScreenVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        let exact = Sampler::new(Filter::Nearest, Wrap::Clamp);
        let here = Footprint::at(fragment.varyings().uv);
        let id = fragment.sample_at(&self.ids, &exact, here).r;
        let normal = Vec3::from(fragment.sample_at(&self.normals, &exact, here).rgb());

        let mut color = fragment.sample_at(&self.picture, &exact, here);
        for step in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]] {
            let there = here.moved_to(here.uv + (Vec2::from(step) / fragment.size()).broadcast());
            let ends = !fragment.sample_at(&self.ids, &exact, there).r.equals(id);
            let folds =
                normal.distance(fragment.sample_at(&self.normals, &exact, there).rgb().into()).greater(0.5);
            color = Rgba::select(ends | folds, self.ink.opaque().broadcast(), color);
        }
        color
    }
}
