//! Writing the layers that tell what is seen, and not how it looks.

use rastrum_geometry::{PlainVertexShader, Topology};
use rastrum_math::{
    Corners, Floats, Ints, Mask, Packet, PlainVaryings, Real, Simd, Triangles, Vec4, dispatch,
};
use rastrum_raster::{BLOCKS_ACROSS, NOTHING, Shaded, interleave, write_rows};
use rastrum_shading::facing_normal;

use super::Drawing;
use super::list::DrawList;
use super::located::Located;
use super::sources::{Interpolated, Seen};
use super::targets::TileRows;
use super::tile::Visible;
use crate::Layer;
use crate::plan::Draw;

/// Writes the layers that the Z-buffer tells by itself.
pub fn write_seen(drawing: &Drawing, list: &DrawList, visible: &Visible, rows: &mut TileRows) {
    if !drawing.sources.seen.is_empty() {
        dispatch!(drawing.rasterizer.simd, simd => write_seen_with(simd, drawing, list, visible, rows));
    }
}

#[inline(always)]
fn write_seen_with<S: Simd>(
    _: S,
    drawing: &Drawing,
    list: &DrawList,
    visible: &Visible,
    rows: &mut TileRows,
) {
    let samples = drawing.rasterizer.samples.count();
    let identifies = drawing.sources.seen.iter().any(|&(_, seen)| seen != Seen::Depth);
    let [mut depths, mut objects, mut primitives] = [[[Packet::default()]; BLOCKS_ACROSS]; 3];
    for row in 0..BLOCKS_ACROSS {
        for column in 0..BLOCKS_ACROSS {
            // The last sample is the pixel's centre.
            let block = row * BLOCKS_ACROSS + column;
            let nearest = visible.translucent.nearest::<S>(&visible.tile, block, samples - 1);
            let drawn = nearest.ids.load::<S>().less(NOTHING);
            depths[column] = [drawing.projection.distance(nearest.depth.load::<S>()).masked(drawn).store()];
            if identifies {
                let (object, primitive) = identify::<S>(drawing, list, &nearest.ids, drawn.bits());
                objects[column] = [Floats::from_bits(object).store()];
                primitives[column] = [Floats::from_bits(primitive).store()];
            }
        }
        for &(layer, seen) in &drawing.sources.seen {
            let blocks = match seen {
                Seen::Depth => &depths,
                Seen::Object => &objects,
                Seen::Primitive => &primitives,
            };
            write_rows(rows.from(layer, 4 * row), blocks);
        }
    }
}

/// The object's ID, and 1 + the primitive's number, for the `waiting` lanes.
#[inline(always)]
fn identify<S: Simd>(
    drawing: &Drawing,
    list: &DrawList,
    ids: &Packet<i32>,
    mut waiting: u16,
) -> (Ints<S>, Ints<S>) {
    let mut objects = Ints::from(0);
    let mut primitives = Ints::from(0);
    while waiting != 0 {
        let group = list.group_of(ids[waiting.trailing_zeros() as usize]);
        let object = &drawing.scene.objects[group.index];
        let ids = ids.load::<S>();
        let members = ids.at_least(group.ids.start) & ids.less(group.ids.end);
        let primitive = (ids - group.ids.start) >> usize::from(object.mesh.topology() != Topology::Triangles);
        let number = match object.mesh.primitive_numbers() {
            None => primitive,
            Some(numbers) => {
                let own = primitive.store();
                Packet::from_fn(|lane| numbers.get(own[lane] as usize).map_or(0, |&number| number as i32))
                    .load()
            }
        };
        objects = Ints::select(members, object.id.cast_signed().into(), objects);
        primitives = Ints::select(members, number + list.first_numbers[group.index] as i32 + 1, primitives);
        waiting &= !members.bits();
    }
    (objects, primitives)
}

/// Works out the layers that are interpolated across triangles.
#[derive(Default)]
pub struct Interpolator {
    /// For each layer, its values in the order of shading.
    values: [Vec<Vec4<Packet>>; Layer::ALL.len()],
    /// The mesh's own positions and normals, where a user's vertex shader passes on something else.
    plain: Corners,
    clip_space: Vec<Triangles>,
    row: [[Packet; 3]; BLOCKS_ACROSS],
}

impl Interpolator {
    /// Makes room for so many packets.
    pub fn begin(&mut self, drawing: &Drawing, packets: usize) {
        for &(layer, _) in &drawing.sources.interpolated {
            let values = &mut self.values[layer as usize];
            values.resize(values.len().max(packets), Vec4::default());
        }
    }

    /// Keeps the values of a batch, from the place `first` on.
    pub fn record(&mut self, drawing: &Drawing, draw: &Draw, located: &Located, first: usize) {
        let simd = drawing.rasterizer.simd;
        for &(layer, source) in &drawing.sources.interpolated {
            let mut varyings = &located.varyings;
            if source == Interpolated::Normal && drawing.culler.object(draw).appearance.material().is_none() {
                let input = drawing.culler.vertex_input(draw);
                self.clip_space.clear();
                PlainVertexShader::stage().shade_triangles(
                    simd,
                    &input,
                    &located.primitives,
                    &mut self.clip_space,
                    &mut self.plain,
                );
                varyings = &self.plain;
            }
            let values = &mut self.values[layer as usize][first..];
            dispatch!(simd, simd => interpolate(simd, source, located, varyings, values));
        }
    }

    /// Writes the nearest fragments' values for the row of blocks that starts at `first`.
    pub fn write_row(
        &mut self,
        drawing: &Drawing,
        visible: &Visible,
        shaded: &Shaded,
        first: usize,
        rows: &mut TileRows,
    ) {
        for &(layer, _) in &drawing.sources.interpolated {
            dispatch!(drawing.rasterizer.simd, simd => self.collect(simd, layer, visible, shaded, first));
            write_rows(rows.from(layer, first / BLOCKS_ACROSS * 4), &self.row);
        }
    }

    #[inline(always)]
    fn collect<S: Simd>(&mut self, _: S, layer: Layer, visible: &Visible, shaded: &Shaded, first: usize) {
        let Visible { tile, translucent, fragments } = visible;
        for (block, pixels) in (first..).zip(&mut self.row) {
            let nearest =
                fragments.nearest::<S>(tile, translucent, block, shaded, &self.values[layer as usize]);
            *pixels = interleave::<S, 3>(nearest.xyz().store().to_array());
        }
    }
}

#[inline(always)]
fn interpolate<S: Simd>(
    _: S,
    source: Interpolated,
    located: &Located,
    varyings: &Corners,
    values: &mut [Vec4<Packet>],
) {
    for (at, value) in located.locator.fragments().iter().zip(values) {
        let vector = match source {
            Interpolated::Normal => facing_normal(
                varyings.interpolate::<S, PlainVaryings<_>>(at).normal,
                Mask::from_bits(at.front_facing),
            ),
            Interpolated::Weights => at.all_weights(),
        };
        *value = vector.extend(0.0.into()).store();
    }
}
