//! One tile, from its list of clusters to its pixels.

use std::ops::Range;

use rastrum_geometry::prefetch_triangles;
use rastrum_math::Triangles;
use rastrum_raster::{
    BLOCKS, BLOCKS_ACROSS, CurvedTriangles, Cutouts, Layers, Meter, PackedFragments, ScreenTriangles, SetUp,
    Tile, TileLimits, TileMask,
};
use rastrum_shading::Pass;

use super::Drawing;
use super::bin::{Bins, TRANSLUCENT};
use super::ground_truth::write_seen;
use super::list::DrawList;
use super::picture::{Picture, write_blank};
use super::shade::TileShader;
use super::targets::TileRows;
use crate::Error;
use crate::plan::Draw;

/// Cutouts are tested once this many layers wait, so that those which pass can hide the next ones.
const CUTOUT_BACKLOG: usize = 256;
const CLUSTERS_IN_CACHE: usize = 256;

/// What binning hands on to the tiles.
#[derive(Clone, Copy)]
pub struct Binned<'a> {
    pub list: &'a DrawList,
    /// One for each thread.
    pub bins: &'a [Bins],
}

/// The thread that binned something, and its place in that thread's list.
type Place = (u32, u32);

/// What shows in a tile.
#[derive(Default)]
pub struct Visible {
    pub tile: Tile,
    pub translucent: Layers,
    /// Those of the blocks that are being shaded.
    pub fragments: PackedFragments,
}

/// One thread's memory for drawing tiles.
#[derive(Default)]
pub struct TileWorker {
    /// The tile's number in the picture.
    index: usize,
    /// The tile's clusters, each behind its key for sorting.
    entries: Vec<(u64, Place)>,
    /// For the objects in this tile, where their draws are.
    draws: Vec<Place>,
    clip_space: Vec<Triangles>,
    screen_space: Vec<ScreenTriangles>,
    curved: Vec<CurvedTriangles>,
    cutouts: Cutouts,
    visible: Visible,
    shader: Box<TileShader>,
    picture: Box<Picture>,
    pub masks: Vec<TileMask>,
}

impl TileWorker {
    pub fn draw(
        &mut self,
        drawing: &Drawing,
        binned: Binned,
        limits: &TileLimits,
        position: [usize; 2],
        rows: &mut TileRows,
    ) -> Result<(), Error> {
        self.index = position[1] * drawing.tiles_across() + position[0];
        self.collect_entries(binned);
        if self.entries.is_empty() && write_blank(drawing, rows) {
            return Ok(());
        }
        rows.prefetch();
        let draws = self.entries.iter().map(|&(_, (thread, place))| {
            let bins = &binned.bins[thread as usize];
            &bins.draws[bins.tiles[self.index][place as usize].draw as usize]
        });
        let meshes_are_small = binned.list.cluster_count() < 4 * drawing.scene.objects.len();
        if meshes_are_small {
            prefetch_triangles(draws.map(|draw| drawing.culler.mesh(draw)));
        }
        self.visible.tile.reset(&drawing.rasterizer, position);
        self.visible.translucent.clear();
        self.draws.resize(drawing.scene.objects.len(), (0, 0));

        let mut meter = Meter::new(limits);
        if drawing.outputs.objects {
            return self.find_masks(drawing, binned, &mut meter);
        }
        let opaque = self.entries.partition_point(|&(order, _)| order < TRANSLUCENT);
        self.find_visible(drawing, binned, &mut meter, 0..opaque, false)?;
        self.find_visible(drawing, binned, &mut meter, opaque..self.entries.len(), true)?;
        if !self.visible.translucent.is_empty() {
            self.visible.translucent.sort(&self.visible.tile);
        }
        write_seen(drawing, binned.list, &self.visible, rows);

        if drawing.sources.need_fragments() {
            self.shade(drawing, binned, rows)?;
        }
        if meter.is_large() {
            *self = Self::default();
        }
        Ok(())
    }

    /// Lists what every thread binned for the tile, in the order of drawing.
    fn collect_entries(&mut self, binned: Binned) {
        self.entries.clear();
        for (bins, thread) in binned.bins.iter().zip(0..) {
            let entries = bins.tiles[self.index].iter().zip(0..);
            self.entries.extend(
                entries
                    .map(|(entry, place)| (entry.order(&bins.draws[entry.draw as usize]), (thread, place))),
            );
        }
        self.entries.sort_unstable_by_key(|&(order, _)| order);
    }

    /// Draws the objects of each ID into the empty tile, and keeps what they cover.
    fn find_masks(&mut self, drawing: &Drawing, binned: Binned, meter: &mut Meter) -> Result<(), Error> {
        let tile = self.index;
        let id_of = |&(_, (thread, place)): &(u64, Place)| {
            let bins = &binned.bins[thread as usize];
            drawing.culler.object(&bins.draws[bins.tiles[tile][place as usize].draw as usize]).id
        };
        self.entries.sort_by_key(id_of);

        let mut start = 0;
        while let Some(id) = self.entries.get(start).map(id_of) {
            let end = self.entries.partition_point(|entry| id_of(entry) <= id);
            self.visible.tile.clear();
            self.find_visible(drawing, binned, meter, start..end, false)?;
            self.masks.extend(TileMask::of(&self.visible.tile, id, drawing.settings.size));
            meter.keep(size_of::<TileMask>())?;
            start = end;
        }
        Ok(())
    }

    fn find_visible(
        &mut self,
        drawing: &Drawing,
        binned: Binned,
        meter: &mut Meter,
        entries: Range<usize>,
        blends: bool,
    ) -> Result<(), Error> {
        let mut hidden_in_a_row = 0_u32;
        for index in entries {
            let looks_ahead = hidden_in_a_row < 2 && binned.list.cluster_count() > CLUSTERS_IN_CACHE;
            if let Some(&(_, (thread, place))) = self.entries.get(index + 1).filter(|_| looks_ahead) {
                binned.bins[thread as usize].prefetch(drawing, self.index, place);
            }
            let (_, (thread, place)) = self.entries[index];
            let entry = &binned.bins[thread as usize].tiles[self.index][place as usize];
            if self.visible.tile.hides(&entry.rect, entry.nearest) {
                hidden_in_a_row += 1;
                // The rest are further still, so one look at the whole tile may dismiss them all.
                if hidden_in_a_row.is_multiple_of(4) && self.visible.tile.hides_all(entry.nearest) {
                    break;
                }
                continue;
            }
            hidden_in_a_row = 0;

            drawing.check_interrupt()?;
            self.rasterize(drawing, binned, meter, index)?;
            if self.cutouts.layers.len() >= CUTOUT_BACKLOG {
                self.test_cutouts(drawing, binned, blends);
            }
            if blends {
                meter.hold(self.visible.translucent.len())?;
            }
        }
        if !self.cutouts.layers.is_empty() {
            self.test_cutouts(drawing, binned, blends);
        }
        Ok(())
    }

    /// Draws one of the entries into the Z-buffer, or into the layers that suit it.
    fn rasterize(
        &mut self,
        drawing: &Drawing,
        binned: Binned,
        meter: &mut Meter,
        index: usize,
    ) -> Result<(), Error> {
        let (_, (thread, place)) = self.entries[index];
        let bins = &binned.bins[thread as usize];
        let entry = &bins.tiles[self.index][place as usize];
        let draw = &bins.draws[entry.draw as usize];
        self.draws[draw.object] = (thread, entry.draw);

        let Visible { tile, translucent, .. } = &mut self.visible;
        let cluster = || drawing.culler.mesh(draw).clusters().triangles(entry.cluster as usize);
        let triangles = if let Some(lens) = drawing.culler.lens(draw) {
            tile.look_through(&drawing.rasterizer, lens);
            drawing.set_up_curved(draw, lens, cluster(), &mut self.clip_space, &mut self.curved);
            SetUp::Curved(&self.curved)
        } else if entry.packets[0] == entry.packets[1] {
            self.screen_space.clear();
            drawing.set_up(draw, cluster(), &mut self.clip_space, &mut self.screen_space);
            SetUp::Straight(&self.screen_space)
        } else {
            SetUp::Straight(&bins.triangles[entry.packets[0] as usize..entry.packets[1] as usize])
        };

        let layers = match (draw.traits.discards, draw.traits.transparency.hides_objects()) {
            (false, true) => return Ok(meter.cover(triangles.draw(tile))?),
            (false, false) => translucent,
            (true, _) => &mut self.cutouts.layers,
        };
        let before = layers.len();
        let covered = triangles.draw_layers(tile, layers);
        Ok(meter.layer(covered, layers.len() - before)?)
    }

    fn test_cutouts(&mut self, drawing: &Drawing, binned: Binned, blends: bool) {
        let group_of = |id| binned.list.group_of(id);
        let draw_of = |object| find(&self.draws, binned.bins, object);
        let Visible { tile, translucent, fragments } = &mut self.visible;
        let mut block = 0;
        while block < BLOCKS {
            let blocks = fragments.gather(tile, &self.cutouts.layers, false, block, group_of);
            self.shader.run(drawing, Pass::Coverage, tile, fragments, draw_of);
            block = blocks.end;
            self.cutouts.discard(tile, fragments, blocks, &self.shader.colors.shaded);
        }
        self.cutouts.commit(tile, blends.then_some(translucent));
    }

    fn shade(&mut self, drawing: &Drawing, binned: Binned, rows: &mut TileRows) -> Result<(), Error> {
        let group_of = |id| binned.list.group_of(id);
        let draw_of = |object| find(&self.draws, binned.bins, object);
        let mut block = 0;
        while block < BLOCKS {
            drawing.check_interrupt()?;
            let Visible { tile, translucent, fragments } = &mut self.visible;
            let blocks = fragments.gather(tile, translucent, true, block, group_of);
            self.shader.run(drawing, Pass::Color, tile, fragments, draw_of);
            block = blocks.end;

            let TileShader { colors, interpolator, .. } = &mut *self.shader;
            for first in blocks.step_by(BLOCKS_ACROSS) {
                if drawing.sources.color.is_some() {
                    self.picture.write_row(drawing, &self.visible, colors, first, rows);
                }
                interpolator.write_row(drawing, &self.visible, &colors.shaded, first, rows);
            }
        }
        Ok(())
    }
}

fn find<'a>(places: &[Place], bins: &'a [Bins], object: usize) -> &'a Draw {
    let (thread, place) = places[object];
    &bins[thread as usize].draws[place as usize]
}
