//! Writing a tile's results into the frame.

use std::ops::Range;

use rastrum_geometry::Topology;
use rastrum_math::{Floats, Ints, Packet, Real, Rgba, Simd, Vec4, dispatch, set_bits};
use rastrum_raster::{
    BLOCKS_ACROSS, Layers, NOTHING, PackedFragments, Plane, Tile, halve_blocks, interleave, write_rows,
};

use super::Pass;
use super::draw::DrawList;
use super::shade::Shader;
use super::targets::TileRows;
use crate::Layer;

type Row<T> = [T; BLOCKS_ACROSS];

#[derive(Default)]
pub struct Output {
    backdrop: Row<Rgba<Packet>>,
    /// Rows of blocks with premultiplied alpha, kept until there are enough to shrink into one.
    pending: [Row<Rgba<Packet>>; 4],
    encoded: Row<[Packet; 1]>,
    vectors: Row<[Packet; 3]>,
    linear: Row<[Packet; 4]>,
}

impl Output {
    /// Fills a tile that nothing is drawn in, unless its backdrop needs painting.
    pub fn write_blank(&self, pass: &Pass, rows: &mut TileRows) -> bool {
        let Some((color, encoded)) = pass.backdrop.plain().zip(pass.backdrop.encoded()) else { return false };
        for row in rows.from(Layer::Color, 0) {
            if pass.outputs.linear {
                row.as_chunks_mut().0.fill(bytemuck::cast::<_, [u8; 16]>(color.to_array()));
            } else {
                row.as_chunks_mut().0.fill(encoded);
            }
        }
        for buffer in [Layer::Depth, Layer::Normals, Layer::Ids, Layer::Triangles, Layer::Barycentrics] {
            rows.from(buffer, 0).iter_mut().for_each(|row| row.fill(0));
        }
        true
    }

    /// Writes the buffers that need no shading.
    pub fn write_visibility(
        &mut self,
        pass: &Pass,
        list: &DrawList,
        tile: &Tile,
        translucent: &Layers,
        rows: &mut TileRows,
    ) {
        if pass.outputs.depth || pass.outputs.ids || pass.outputs.triangles {
            dispatch!(pass.rasterizer.simd, simd => write_visibility(simd, pass, list, tile, translucent, rows));
        }
    }

    /// Writes the colour, normals and barycentrics of some whole rows of blocks.
    pub fn write_shaded(
        &mut self,
        pass: &Pass,
        tile: &Tile,
        fragments: &PackedFragments,
        shader: &mut Shader,
        blocks: Range<usize>,
        rows: &mut TileRows,
    ) {
        for first in blocks.step_by(BLOCKS_ACROSS) {
            let simd = pass.rasterizer.simd;
            if pass.outputs.any_color() {
                if pass.backdrop.plain().is_none() {
                    let tone_map = pass.outputs.color.then_some(pass.settings.tone_map);
                    dispatch!(simd, simd => pass.backdrop.paint(simd, tile.origin(), first, tone_map, &mut shader.scratch, &mut self.backdrop));
                }
                dispatch!(simd, simd => self.write_color(simd, pass, fragments, shader, first, rows));
            }
            for (buffer, values) in
                [(Layer::Normals, &shader.normals), (Layer::Barycentrics, &shader.barycentrics)]
            {
                if let rows @ [_, ..] = rows.from(buffer, first / BLOCKS_ACROSS * 4) {
                    dispatch!(simd, simd => self.collect_vectors(simd, pass, fragments, shader, values, first));
                    write_rows(rows, &self.vectors);
                }
            }
        }
    }

    #[inline(always)]
    fn collect_vectors<S: Simd>(
        &mut self,
        _: S,
        pass: &Pass,
        fragments: &PackedFragments,
        shader: &Shader,
        values: &[Vec4<Packet>],
        first: usize,
    ) {
        let center = pass.rasterizer.samples.count() - 1;
        for (block, vectors) in (first..).zip(&mut self.vectors) {
            *vectors = interleave::<S, 3>(
                fragments.nearest::<S>(block, center, &shader.shaded, values).xyz().store().to_array(),
            );
        }
    }

    #[inline(always)]
    fn write_color<S: Simd>(
        &mut self,
        _: S,
        pass: &Pass,
        fragments: &PackedFragments,
        shader: &Shader,
        first: usize,
        rows: &mut TileRows,
    ) {
        let (row, plain) = (first / BLOCKS_ACROSS, pass.backdrop.plain());
        // Without supersampling, many blocks go straight to their pixels.
        let blank = pass.backdrop.encoded().map(f32::from_ne_bytes);
        let (is_direct, samples) = (pass.scale == 1 && pass.outputs.color, pass.rasterizer.samples);
        let mut pending = 0_u16;
        for (column, (color, encoded)) in
            self.pending[row % pass.scale].iter_mut().zip(&mut self.encoded).enumerate()
        {
            let block = first + column;
            if let Some(blank) = blank.filter(|_| is_direct && fragments.is_blank(block)) {
                *encoded = [Floats::<S>::from(blank).store()];
            } else if let Some(sole) =
                fragments.sole_colors(block, samples, &shader.shaded).filter(|_| is_direct)
            {
                *encoded = encode::<S>(sole.load().rgb().with_alpha(1.0.into()));
            } else {
                let behind = match plain {
                    Some(color) => color.broadcast(),
                    None => self.backdrop[column].load::<S>(),
                };
                *color = fragments.resolve::<S>(block, samples, &shader.shaded).over(behind).store();
                pending |= 1 << column;
            }
        }
        if !(row + 1).is_multiple_of(pass.scale) {
            return;
        }
        let (mut across, mut down) = (BLOCKS_ACROSS, pass.scale);
        while down > 1 {
            (across, down) = (across / 2, down / 2);
            for (y, x) in (0..down).flat_map(|y| (0..across).map(move |x| (y, x))) {
                let (upper, lower) = (&self.pending[2 * y], &self.pending[2 * y + 1]);
                self.pending[y][x] =
                    halve_blocks::<S>([&upper[2 * x], &upper[2 * x + 1], &lower[2 * x], &lower[2 * x + 1]]);
            }
        }
        let (colors, rows) = (&self.pending[0][..across], rows.from(Layer::Color, row / pass.scale * 4));
        if pass.outputs.linear {
            for (color, linear) in colors.iter().zip(&mut self.linear) {
                *linear = interleave::<S, 4>(color.to_array());
            }
            return write_rows(rows, &self.linear);
        }
        for column in set_bits(pending).take(across) {
            let color = colors[column].load::<S>();
            self.encoded[column] =
                encode(if color.a.equals(1.0).all() { color } else { color.unpremultiplied() });
        }
        write_rows(rows, &self.encoded);
    }
}

#[inline(always)]
fn encode<S: Simd>(color: Rgba<Floats<S>>) -> [Packet; 1] {
    [Floats::from_bits(color.to_packed_srgb8()).store()]
}

#[inline(always)]
fn write_visibility<S: Simd>(
    _: S,
    pass: &Pass,
    list: &DrawList,
    tile: &Tile,
    translucent: &Layers,
    rows: &mut TileRows,
) {
    let samples = pass.rasterizer.samples.count();
    let [mut depths, mut objects, mut primitives] = [Row::<[Packet; 1]>::default(); 3];
    for row in 0..BLOCKS_ACROSS {
        for column in 0..BLOCKS_ACROSS {
            let block = row * BLOCKS_ACROSS + column;
            let mut nearest: Plane = tile.block(block)[samples - 1];
            for layer in translucent.block(block).iter().skip(samples - 1).step_by(samples) {
                nearest.merge::<S>(layer);
            }
            let drawn = nearest.ids.load::<S>().less(NOTHING);
            depths[column] = [pass.projection.distance(nearest.depth.load::<S>()).masked(drawn).store()];
            if pass.outputs.ids || pass.outputs.triangles {
                let (object, primitive) = identify::<S>(pass, list, &nearest.ids, drawn.bits());
                (objects[column], primitives[column]) =
                    ([Floats::from_bits(object).store()], [Floats::from_bits(primitive).store()]);
            }
        }
        write_rows(rows.from(Layer::Depth, 4 * row), &depths);
        write_rows(rows.from(Layer::Ids, 4 * row), &objects);
        write_rows(rows.from(Layer::Triangles, 4 * row), &primitives);
    }
}

/// The object's ID, and 1 + the primitive's number, for the `waiting` lanes.
#[inline(always)]
fn identify<S: Simd>(
    pass: &Pass,
    list: &DrawList,
    ids: &Packet<i32>,
    mut waiting: u16,
) -> (Ints<S>, Ints<S>) {
    let (mut objects, mut primitives) = (Ints::from(0), Ints::from(0));
    while waiting != 0 {
        let group = list.group_of(ids[waiting.trailing_zeros() as usize]);
        let (object, ids) = (&pass.scene.objects[group.index], ids.load::<S>());
        let members = ids.at_least(group.ids.start) & ids.less(group.ids.end);
        let primitive = (ids - group.ids.start) >> usize::from(object.mesh.topology() != Topology::Triangles);
        let number = match object.mesh.primitive_numbers() {
            None => primitive + list.primitives_before[group.index] as i32,
            Some(numbers) => {
                let own = primitive.store();
                Packet::from_fn(|lane| numbers.get(own[lane] as usize).map_or(0, |&number| number as i32))
                    .load()
            }
        };
        objects = Ints::select(members, object.id.cast_signed().into(), objects);
        primitives = Ints::select(members, number + 1, primitives);
        waiting &= !members.bits();
    }
    (objects, primitives)
}
