//! Runs a material at one fragment, with no rasteriser.

use rastrum_math::nalgebra::{Isometry3, Point3};
use rastrum_math::{
    Barycentrics, Corners, Floats, Packet, Rgb, Rgba, Simd, SimdLevel, SurfaceVaryings, Vec2, Vec3, Vec4,
    dispatch,
};
use rastrum_shading::{
    FragmentBatch, Light, Lighting, Material, MaterialShader, Pass, PlacedLight, ShaderScratch,
};

use crate::oracle::{Direction, narrow};

/// One light of intensity 1.
pub fn lit_from(toward: Direction) -> Lighting {
    let mut lighting = Lighting::new(&Isometry3::identity(), false);
    let light = Light::directional(toward, Rgb::WHITE).unwrap();
    lighting.lights.push(PlacedLight::new(&light, &Point3::origin(), None));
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

    fn set_corners<S: Simd>(&self, _: S, corners: &mut Corners) {
        for (corner, [u, v]) in [[0.0, 0.0], [0.004, 0.001], [0.0, 0.004]].into_iter().enumerate() {
            let (local, uv) = (Vec3::new(u, -v, 0.0), Vec2::new(u + 0.5, v + 0.5).broadcast());
            let varyings = SurfaceVaryings::<Floats<S>> {
                position: (local * self.scale - narrow(self.view)).broadcast(),
                normal: Vec3::new(0.0, 0.0, 0.9).broadcast(),
                tangent: Vec4::new(1.0, 0.0, 0.0, 1.0).broadcast(),
                color: Rgba::WHITE.broadcast(),
                local: (local + 0.3).broadcast(),
                second_uv: uv,
                uv,
            };
            corners.set(0, corner, varyings);
        }
    }

    /// The colour and the filter, which every instruction set must agree on.
    pub fn run(&self, material: &Material, lighting: &Lighting) -> (Rgba, Rgb) {
        let mut corners = Box::<Corners>::default();
        dispatch!(SimdLevel::BASELINE, simd => self.set_corners(simd, &mut corners));
        let step = |x, y| Vec2::new(Packet::splat(x), Packet::splat(y));
        let packets = [Barycentrics {
            per_x: step(1.0, 0.0),
            per_y: step(0.0, 1.0),
            uniform: true,
            front_facing: if self.front_facing { u16::MAX } else { 0 },
            ..Barycentrics::default()
        }];
        let run = |simd| {
            let (mut colors, mut filters) = ([Rgba::<Packet>::default()], [Rgb::<Packet>::default()]);
            let batch = FragmentBatch {
                toward_eye: None,
                varyings: &corners,
                packets: &packets,
                lighting,
                pass: self.pass,
                colors: &mut colors,
                filters: &mut filters,
            };
            MaterialShader::new(material).as_stage().shade_batch(batch, &mut ShaderScratch::new(simd));
            (colors[0].lane(0), filters[0].lane(0))
        };
        let result = run(SimdLevel::BASELINE);
        SimdLevel::available().for_each(|simd| assert_eq!(run(simd), result, "on {}", simd.name()));
        result
    }

    pub fn green(&self, material: &Material, lighting: &Lighting) -> f32 {
        self.run(material, lighting).0.g
    }
}
