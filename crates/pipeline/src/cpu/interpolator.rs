//! Writing the layers that are interpolated across triangles.

use rastrum_geometry::{PerVertex, PlainVertexShader};
use rastrum_math::{
    Barycentrics, Corners, Floats, Mask, Packet, PlainVaryings, RayField, Simd, Triangles, Vec3, Vec4,
    dispatch,
};
use rastrum_raster::{BLOCKS_ACROSS, PackedFragments, Tile, write_values};
use rastrum_scene::MotionScratch;
use rastrum_shading::facing_normal;

use super::Drawing;
use super::located::Located;
use super::sources::Interpolated;
use super::targets::TileRows;
use super::tile::Visible;
use crate::plan::{Draw, Placement};

#[derive(Default)]
pub struct Interpolator {
    /// For each source, its values in the order of shading.
    values: Vec<Vec<Vec4<Packet>>>,
    /// The mesh's own positions and normals, where a user's vertex shader passes on something else.
    plain: Corners,
    own: Corners<4>,
    clip_space: Vec<Triangles>,
    /// It is large, and few frames need it.
    motion: Option<MotionScratch>,
    row: [Vec4<Packet>; BLOCKS_ACROSS],
}

impl Interpolator {
    /// Makes room for so many packets.
    pub fn begin(&mut self, drawing: &Drawing, packets: usize) {
        // Nothing shrinks, since the next pass may have more sources again.
        let sources = drawing.sources.interpolated.len();
        self.values.resize_with(self.values.len().max(sources), Vec::new);
        for values in &mut self.values[..sources] {
            values.resize(values.len().max(packets), Vec4::default());
        }
    }

    /// Keeps the values of a batch, from the place `first` on.
    pub fn record(&mut self, drawing: &Drawing, draw: &Draw, located: &Located, tile: &Tile, first: usize) {
        let simd = drawing.rasterizer.simd;
        let Located { primitives, locator, clip, .. } = located;
        for (&(_, source), values) in drawing.sources.interpolated.iter().zip(&mut self.values) {
            let input = drawing.culler.vertex_input(draw);
            let values = &mut values[first..];
            let mut varyings = &located.varyings;
            match (source, drawing.motion) {
                (Interpolated::Flow, Some(motion)) => {
                    let scratch = self.motion.get_or_insert_default();
                    motion.recall(simd, draw.object, &input, locator.triangles(), scratch);
                    motion.flow(simd, clip, scratch, locator.fragments(), values);
                    continue;
                }
                (Interpolated::Position, _) if draw.placement != Placement::Unwrapped => {
                    let rays = drawing.rays.from_corner(tile.origin());
                    dispatch!(simd, simd => place_on_rays(simd, drawing, &rays, clip, locator.fragments(), values));
                    continue;
                }
                (Interpolated::Normal, _) if drawing.culler.object(draw).appearance.material().is_none() => {
                    self.clip_space.clear();
                    let stage = PlainVertexShader::stage();
                    stage.shade_triangles(simd, &input, primitives, &mut self.clip_space, &mut self.plain);
                    varyings = &self.plain;
                }
                (Interpolated::Own(which), _) => {
                    input.mesh.fill_corners(simd, which, primitives, &mut self.own)
                }
                _ => {}
            }
            let corners = (varyings, if source == Interpolated::Position { clip } else { &self.own });
            dispatch!(simd, simd => interpolate(simd, drawing, source, corners, locator.fragments(), values));
        }
    }

    /// Writes the nearest fragments' values for the row of blocks that starts at `first`.
    pub fn write_row(
        &mut self,
        drawing: &Drawing,
        visible: &Visible,
        fragments: &PackedFragments,
        first: usize,
        rows: &mut TileRows,
    ) {
        let Visible { tile, translucent } = visible;
        for (&(layer, source), values) in drawing.sources.interpolated.iter().zip(&self.values) {
            let (channel, channels) = match source {
                Interpolated::Own(PerVertex::Attribute(slot)) => {
                    (4 * slot, drawing.sources.attribute_channels)
                }
                _ => (0, layer.channels()),
            };
            fragments.nearest_in_row(tile, translucent, first, values, &mut self.row);
            let rows = rows.from(layer, first / BLOCKS_ACROSS * 4);
            write_values(drawing.rasterizer.simd, rows, &self.row, channel, channels);
        }
    }
}

/// Positions take only their depth from the triangle. In a thin one, the weights' rounding would move them off their rays.
#[inline(always)]
fn place_on_rays<S: Simd>(
    _: S,
    drawing: &Drawing,
    rays: &RayField,
    clip: &Corners<4>,
    fragments: &[Barycentrics],
    values: &mut [Vec4<Packet>],
) {
    for (at, value) in fragments.iter().zip(values) {
        let pixel = at.pixels.load::<S>();
        let depth = drawing.projection.depth(clip.interpolate::<S, Vec4<_>>(at));
        *value = (rays.point(pixel, depth) + drawing.eye.broadcast()).extend(0.0.into()).store();
    }
}

#[inline(always)]
fn interpolate<S: Simd>(
    _: S,
    drawing: &Drawing,
    source: Interpolated,
    (varyings, others): (&Corners, &Corners<4>),
    fragments: &[Barycentrics],
    values: &mut [Vec4<Packet>],
) {
    let zero = Floats::<S>::from(0.0);
    for (at, value) in fragments.iter().zip(values) {
        let vector = match (source, &drawing.to_world) {
            (Interpolated::Normal, _) => {
                let normal = varyings.interpolate::<S, PlainVaryings<_>>(at).normal;
                facing_normal(normal, Mask::from_bits(at.front_facing)).extend(zero)
            }
            (Interpolated::Weights, _) => at.all_weights().extend(zero),
            (Interpolated::Position, Some(to_world)) => {
                Vec3::from(to_world.times(others.interpolate::<S, Vec4<_>>(at).to_array())).extend(zero)
            }
            (Interpolated::Own(_), _) => others.interpolate::<S, _>(at),
            (Interpolated::Position | Interpolated::Flow, _) => unreachable!("`record` has taken these"),
        };
        *value = vector.store();
    }
}
