//! Running the shaders over a tile's fragments, batch by batch.

use rastrum_geometry::{PlainVertexShader, Primitives, Topology, assemble};
use rastrum_math::{
    BATCH, Barycentrics, Corners, Floats, LANES, Mask, Matrix, Packet, PlainVaryings, Real, Rgb, Rgba, Simd,
    Staged, Triangles, Vec2, Vec3, Vec4, dispatch, varyings,
};
use rastrum_raster::{Blending, Locator, PackedFragments, Shaded, Tile, edge_distance};
use rastrum_shading::{FragmentBatch, FragmentStage, ShaderScratch, Transparency};

use super::Pass;
use super::draw::Draw;
use crate::Frequency;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// To learn which fragments are discarded.
    Coverage,
    /// For the pass's colour, normals and barycentrics.
    Outputs,
}

varyings! {
    /// What shading leaves at a vertex or a face.
    struct Lit<R> { color: Rgba<R>, filter: Rgb<R> }
}

#[derive(Default)]
pub struct Shader {
    pub shaded: Shaded,
    /// In the order of `shaded`'s colours.
    pub normals: Vec<Vec4<Packet>>,
    pub barycentrics: Vec<Vec4<Packet>>,
    pub scratch: ShaderScratch,
    /// For the tile in hand.
    toward_eye: Option<Matrix<3, 3>>,
    batch: Locator,
    primitives: Vec<Primitives>,
    clip_space: Vec<Triangles>,
    varyings: Corners,
    lit: Corners<7>,
}

fn grow<T: Default + Clone>(values: &mut Vec<T>, wanted: bool, len: usize) {
    if wanted && values.len() < len {
        values.resize(len, T::default());
    }
}

impl Shader {
    /// Whether the pass wants anything that the Z-buffer does not hold.
    pub fn has_work(pass: &Pass) -> bool {
        pass.outputs.any_color() || pass.outputs.normals || pass.outputs.barycentrics
    }

    pub fn run<'a>(
        &mut self,
        pass: &Pass,
        purpose: Purpose,
        tile: &Tile,
        fragments: &PackedFragments,
        draw_of: impl Fn(usize) -> &'a Draw,
    ) {
        let (len, simd) = (fragments.packet_count(), pass.rasterizer.simd);
        self.scratch.set_simd(simd);
        self.scratch.lookups().0.set_visit(pass.visit);
        grow(&mut self.shaded.colors, true, len);
        grow(&mut self.shaded.filters, true, len);
        grow(&mut self.shaded.places, true, len);
        grow(&mut self.normals, pass.outputs.normals, len);
        grow(&mut self.barycentrics, pass.outputs.barycentrics, len);
        self.toward_eye = Some(pass.rays.in_tile(tile.origin(), -1.0)[1]);
        let mut next = 0;
        self.shaded.has_filters = false;
        for (object, packets) in fragments.groups() {
            let draw = draw_of(object);
            let (input, vertex_stage) = (draw.vertex_input(pass), draw.vertex_stage(pass));
            let blending = match draw.traits.transparency {
                Transparency::Opaque => Blending::Opaque,
                Transparency::Blend => Blending::Alpha,
                Transparency::Filter => Blending::Filter,
            };
            self.shaded.has_filters |= blending == Blending::Filter;
            // Normals of users' shaders overwrite the varyings, so those cannot be kept.
            let can_keep = draw.has_standard_varyings(pass) || !pass.outputs.normals;
            for (index, chosen) in packets.chunks(BATCH).enumerate() {
                if self.batch.start(simd, fragments, chosen, draw.first_id) || index == 0 || !can_keep {
                    self.clip_space.clear();
                    assemble(simd, input.mesh, self.batch.triangles(), &mut self.primitives);
                    vertex_stage.shade_triangles(
                        simd,
                        &input,
                        &self.primitives,
                        &mut self.clip_space,
                        &mut self.varyings,
                    );
                    self.batch.set_up(
                        &pass.rasterizer,
                        tile.origin(),
                        &self.clip_space,
                        pass.settings.interpolation,
                        draw.mirrored,
                    );
                }
                self.batch.locate(simd, !draw.is_plain || pass.settings.wireframe.is_some());
                if purpose == Purpose::Coverage {
                    draw.with_fragment_stage(pass, false, |stage| {
                        self.shade(pass, stage, rastrum_shading::Pass::Coverage, None, next)
                    });
                } else {
                    self.fill_outputs(pass, draw, next);
                }
                for (&packet, place) in chosen.iter().zip(next..) {
                    self.shaded.places[packet as usize] = (place as u32, blending);
                }
                next += chosen.len();
            }
        }
    }

    fn fill_outputs(&mut self, pass: &Pass, draw: &Draw, first: usize) {
        let (settings, simd) = (pass.settings, pass.rasterizer.simd);
        let places = first..first + self.batch.fragments().len();
        if pass.outputs.any_color() {
            draw.with_fragment_stage(pass, true, |stage| match settings.frequency {
                Frequency::Phong => self.shade(pass, stage, rastrum_shading::Pass::Color, None, first),
                frequency => dispatch!(simd, simd => self.shade_corners(simd, pass, stage, frequency, first)),
            });
            let colors = &mut self.shaded.colors[places.clone()];
            let exposure = if draw.traits.tone_mapped { settings.exposure } else { 1.0 };
            match (pass.outputs.linear, draw.traits.tone_mapped) {
                (true, _) => rastrum_shading::expose_all(simd, exposure, colors),
                (false, true) => settings.tone_map.apply_all(simd, exposure, colors),
                (false, false) => rastrum_shading::ToneMap::None.apply_all(simd, exposure, colors),
            }
            let is_surface = pass.scene.objects[draw.object].mesh.topology() == Topology::Triangles;
            if let Some(ink) = settings.wireframe.filter(|_| is_surface) {
                let width = settings.line_width * pass.scale as f32;
                dispatch!(simd, simd => overlay_edges(simd, self.batch.fragments(), ink, width, colors));
            }
        }
        if pass.outputs.normals && !draw.has_standard_varyings(pass) {
            let (input, triangles) = (draw.vertex_input(pass), &self.primitives);
            PlainVertexShader::stage().shade_triangles(
                simd,
                &input,
                triangles,
                &mut self.clip_space,
                &mut self.varyings,
            );
        }
        if pass.outputs.normals || pass.outputs.barycentrics {
            dispatch!(simd, simd => self.record_geometry(simd, pass, first));
        }
    }

    /// Shades the batch's fragments, or else the given places.
    fn shade(
        &mut self,
        pass: &Pass,
        stage: &dyn FragmentStage,
        why: rastrum_shading::Pass,
        places: Option<&[Barycentrics]>,
        first: usize,
    ) {
        let packets = places.unwrap_or(self.batch.fragments());
        let colors = &mut self.shaded.colors[first..][..packets.len()];
        let has_filters = stage.stage_traits().transparency == Transparency::Filter;
        let filters = &mut self.shaded.filters[first..][..if has_filters { packets.len() } else { 0 }];
        let batch = FragmentBatch {
            varyings: &self.varyings,
            packets,
            lighting: pass.lighting,
            toward_eye: self.toward_eye.as_ref().filter(|_| places.is_none()),
            pass: why,
            colors,
            filters,
        };
        stage.shade_batch(batch, &mut self.scratch);
    }

    /// Shades each triangle at its corners or at its centroid, and interpolates the results.
    #[inline(always)]
    fn shade_corners<S: Simd>(
        &mut self,
        _: S,
        pass: &Pass,
        stage: &dyn FragmentStage,
        frequency: Frequency,
        first: usize,
    ) {
        for (corner, weights) in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].into_iter().enumerate() {
            if corner == 0 || frequency == Frequency::Gouraud {
                let weights =
                    if frequency == Frequency::Flat { Vec2::splat(1.0 / 3.0) } else { weights.into() };
                let places: Staged<Barycentrics> = self.batch.places(weights).collect();
                self.shade(pass, stage, rastrum_shading::Pass::Color, Some(&places), first);
            }
            for packet in 0..self.batch.triangles().len() {
                let (color, filter) = (
                    self.shaded.colors[first + packet].load::<S>(),
                    self.shaded.filters[first + packet].load(),
                );
                self.lit.set(packet * LANES, corner, Lit { color, filter });
            }
        }
        for (at, place) in self.batch.fragments().iter().zip(first..) {
            let Lit::<Floats<S>> { color, filter } = self.lit.interpolate(at);
            self.shaded.colors[place] = color.rgb().with_alpha(color.a.saturate()).store();
            self.shaded.filters[place] = filter.clamp(0.0, 1.0).store();
        }
    }

    #[inline(always)]
    fn record_geometry<S: Simd>(&mut self, _: S, pass: &Pass, first: usize) {
        for (at, place) in self.batch.fragments().iter().zip(first..) {
            if pass.outputs.normals {
                let normal = self.varyings.interpolate::<S, PlainVaryings<_>>(at).normal.normalize();
                self.normals[place] = Vec3::select(Mask::from_bits(at.front_facing), normal, -normal)
                    .extend(0.0.into())
                    .store();
            }
            if pass.outputs.barycentrics {
                let Vec2 { x: second, y: third } = at.weights.load::<S>();
                self.barycentrics[place] =
                    Vec4::new((second + third).complement(), second, third, 0.0.into()).store();
            }
        }
    }
}

#[inline(always)]
fn overlay_edges<S: Simd>(
    _: S,
    packets: &[Barycentrics],
    ink: Rgba,
    width: f32,
    colors: &mut [Rgba<Packet>],
) {
    for (at, color) in packets.iter().zip(colors) {
        let cover = (width / 2.0 + 0.5 - edge_distance::<S>(at)).saturate() * ink.a;
        *color = color.load().lerp(ink.rgb().with_alpha(1.0).broadcast(), cover).store();
    }
}
