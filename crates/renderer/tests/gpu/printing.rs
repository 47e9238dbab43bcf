//! The WGSL of a user's shader. These need no adapter.

use rastrum::geometry::Transforms;
use rastrum::gpu::{fragment_wgsl, vertex_wgsl};
use rastrum::math::Projection;
use rastrum::nalgebra::{Affine3, Isometry3};
use rastrum::shader::*;
use rastrum::shading::Lighting;

#[derive(Clone)]
pub struct Bands {
    pub count: f32,
}

impl SimpleShader for Bands {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        Rgb::splat((fragment.varyings().normal.y * self.count).floor() / self.count).opaque()
    }
}

#[test]
fn a_fragment_shader_prints_with_only_what_it_reads() {
    insta::assert_snapshot!(fragment_wgsl(&Bands { count: 4.0 }, &Lighting::default(), [64, 64]).unwrap());
}

#[test]
fn a_vertex_shader_prints() {
    let projection = Projection::orthographic(2.0, 1.0, 0.0, 1.0).unwrap();
    let transforms = Transforms::new(&Isometry3::identity(), &projection, &Affine3::identity());
    insta::assert_snapshot!(vertex_wgsl(&ScreenVertexShader, &transforms).unwrap());
}
