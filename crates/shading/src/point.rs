//! Running a fragment shader at one point, with no rasteriser.

use rastrum_math::{
    Barycentrics, Components, Corners, Packet, Projection, Rgb, Rgba, SimdLevel, SurfaceVaryings, Vec2, Vec4,
};

use crate::{FragmentBatch, FragmentStage, Lighting, Material, MaterialShader, Pass, Screen, ShaderScratch};

impl Material {
    /// The colour of one point of a front face, in linear light. See [`Probe::shade`].
    pub fn shade_point(&self, lighting: &Lighting, varyings: [SurfaceVaryings; 3]) -> Rgba {
        let shader = MaterialShader { vertex_colors: true, ..MaterialShader::new(self) };
        Probe::default().shade(shader.as_stage(), lighting, varyings).0
    }
}

/// Runs any shader at one point. It is for study and for tests: a batch is far faster.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// Whether the point's triangle faces the eye. By default it does.
    pub front_facing: bool,
    /// Why the shader is run; by default, for its colour.
    pub pass: Pass,
    /// The instruction set.
    pub simd: SimdLevel,
}

impl Default for Probe {
    fn default() -> Self {
        Self { front_facing: true, pass: Pass::Color, simd: SimdLevel::best() }
    }
}

impl Probe {
    /// The colour, in linear light, and the share of light that passes the surface.
    ///
    /// `varyings` are those of the point, of the pixel to its right and of the pixel below, from which
    /// textures take their mip level.
    pub fn shade<V: Components<f32>>(
        &self,
        shader: &dyn FragmentStage,
        lighting: &Lighting,
        varyings: [V; 3],
    ) -> (Rgba, Rgb) {
        // The point and its neighbours are the corners of a triangle.
        let mut corners = Corners::default();
        let mut clip = Corners::default();
        for (corner, values) in varyings.into_iter().enumerate() {
            corners.set_one(corner, values);
            clip.set_one(corner, Vec4::new(0.0, 0.0, 1.0, 1.0));
        }
        let packets = [Barycentrics {
            per_x: Vec2::new(1.0, 0.0).to_packet(),
            per_y: Vec2::new(0.0, 1.0).to_packet(),
            uniform: true,
            front_facing: if self.front_facing { u16::MAX } else { 0 },
            ..Barycentrics::default()
        }];

        let projection = Projection::perspective(1.0, 1.0, 1.0, 2.0).expect("these sizes are valid");
        let mut colors = [Rgba::<Packet>::default()];
        let mut filters = [Rgb::<Packet>::default()];
        let batch = FragmentBatch {
            varyings: &corners,
            packets: &packets,
            lighting,
            screen: Screen { size: Vec2::splat(1.0), projection: &projection, corners: &clip, tile: None },
            pass: self.pass,
            colors: &mut colors,
            filters: &mut filters,
        };
        shader.shade_batch(batch, &mut ShaderScratch::new(self.simd));
        (colors[0].lane(0), filters[0].lane(0))
    }
}
