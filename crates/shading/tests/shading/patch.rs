//! Runs a material at one fragment, with no rasteriser.

use rastrum_math::nalgebra::Isometry3;
use rastrum_math::{Rgb, Rgba, SimdLevel, SurfaceVaryings, Vec2, Vec3, Vec4};
use rastrum_shading::{Light, Lighting, Material, MaterialShader, Pass, Probe};

use crate::oracle::{Direction, narrow};

/// One light of intensity 1.
pub fn lit_from(toward: Direction) -> Lighting {
    let mut lighting = Lighting::new(&Isometry3::identity(), false);
    lighting.add(&Light::directional(toward, Rgb::WHITE).unwrap(), &Isometry3::identity());
    lighting
}

/// The middle of a unit square that faces +z, with u along x and v along −y.
#[derive(Clone, Copy)]
pub struct Patch {
    pub view: Direction,
    /// The square's side in the world.
    pub scale: f32,
    pub front_facing: bool,
    pub pass: Pass,
}

impl Patch {
    pub fn seen_from(view: Direction) -> Self {
        Self { view, scale: 1.0, front_facing: true, pass: Pass::Color }
    }

    fn at(&self, [u, v]: [f32; 2]) -> SurfaceVaryings {
        let local = Vec3::new(u, -v, 0.0);
        let uv = Vec2::new(u, v) + 0.5;
        SurfaceVaryings {
            position: local * self.scale - narrow(self.view),
            normal: Vec3::new(0.0, 0.0, 0.9),
            tangent: Vec4::new(1.0, 0.0, 0.0, 1.0),
            color: Rgba::WHITE,
            local: local + 0.3,
            second_uv: uv,
            uv,
        }
    }

    /// The colour and the filter, which every instruction set must agree on.
    pub fn run(&self, material: &Material, lighting: &Lighting) -> (Rgba, Rgb) {
        let varyings = [[0.0, 0.0], [0.004, 0.001], [0.0, 0.004]].map(|place| self.at(place));
        let run = |simd| {
            let probe = Probe { front_facing: self.front_facing, pass: self.pass, simd };
            probe.shade(MaterialShader::new(material).as_stage(), lighting, varyings)
        };
        let result = run(SimdLevel::BASELINE);
        SimdLevel::available().for_each(|simd| assert_eq!(run(simd), result, "on {}", simd.name()));
        result
    }

    pub fn green(&self, material: &Material, lighting: &Lighting) -> f32 {
        self.run(material, lighting).0.g
    }
}
