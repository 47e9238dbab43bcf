//! Writing the layers that tell which triangle is seen, and how far away it is.

use rastrum_geometry::Topology;
use rastrum_math::{Floats, Ints, Packet, Real, Simd, dispatch};
use rastrum_raster::{BLOCKS_ACROSS, NOTHING, write_rows};

use super::Drawing;
use super::list::DrawList;
use super::sources::Seen;
use super::targets::TileRows;
use super::tile::Visible;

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
    let layers = visible.translucent.in_each_row(&visible.tile);
    for (row, &layers) in layers.iter().enumerate().take(drawing.block_rows_in(&visible.tile)) {
        if layers == 0 {
            for &(layer, _) in &drawing.sources.seen {
                write_rows(rows.from(layer, 4 * row), &[[Packet::default()]; BLOCKS_ACROSS]);
            }
            continue;
        }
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
