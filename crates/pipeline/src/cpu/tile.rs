//! One tile, from its list of clusters to its pixels.

use std::ops::Range;

use rastrum_geometry::prefetch_triangles;
use rastrum_math::Triangles;
use rastrum_raster::{
    BLOCKS, CurvedTriangles, Cutouts, Layers, Meter, ScreenTriangles, SetUp, TILE, Tile, TileLimits,
    TileMask, TileRun,
};
use rastrum_shading::Pass;

use super::Drawing;
use super::bin::TRANSLUCENT;
use super::binned::{Binned, Place};
use super::ground_truth::write_seen;
use super::handover::Handover;
use super::locked;
use super::painter::{Painter, Subject};
use super::picture::write_blank;
use super::targets::TileRows;
use crate::{Error, Layer};

/// Cutouts are tested once this many layers wait, so that those which pass can hide the next ones.
const CUTOUT_BACKLOG: usize = 256;
const CLUSTERS_IN_CACHE: usize = 256;
const MESHES_AT_ONCE: usize = 32;

/// What shows in a tile.
#[derive(Default)]
pub struct Visible {
    pub tile: Tile,
    pub translucent: Layers,
}

/// What is kept of a tile until it is painted.
#[derive(Default)]
pub struct Found {
    /// The tile's clusters, each behind its key for sorting.
    entries: Vec<(u64, Place)>,
    pub visible: Visible,
}

/// One thread's memory for drawing tiles.
#[derive(Default)]
pub struct TileWorker {
    /// The tile's number in the picture.
    index: usize,
    found: Found,
    /// For the objects in this tile, where their draws are.
    draws: Vec<Place>,
    clip_space: Vec<Triangles>,
    screen_space: Vec<ScreenTriangles>,
    from_left: Handover,
    for_right: Handover,
    curved: Vec<CurvedTriangles>,
    cutouts: Cutouts,
    painter: Box<Painter>,
    /// For the lower part of a tile that two threads paint.
    second_painter: Option<Box<Painter>>,
    pub masks: Vec<TileMask>,
}

impl TileWorker {
    pub fn begin_pass(&mut self) {
        self.for_right.restart(None);
    }

    /// Draws the first tile of a run, or all that are blank at its start, and moves them into `front`.
    pub fn draw_next<'a>(
        &mut self,
        drawing: &Drawing,
        binned: Binned,
        limits: &TileLimits,
        run: &mut TileRun<'a, { Layer::ALL.len() }>,
        front: &mut TileRun<'a, { Layer::ALL.len() }>,
    ) -> Result<(), Error> {
        let [column, row] = run.position();
        let first = row * drawing.tiles_across() + column;
        let blank = (first..first + run.len()).take_while(|&tile| binned.is_blank(tile)).count();
        let backdrop = drawing.backdrop.plain().zip(drawing.backdrop.encoded()).filter(|_| blank > 0);

        // Long rows are filled more quickly than short ones.
        let count = if backdrop.is_some() { blank } else { 1 };
        run.split_off(count, front);
        let were_blank =
            binned.blanks.is_some_and(|blanks| blanks.replace(first..first + count, backdrop.is_some()));
        if let Some(backdrop) = backdrop {
            if !were_blank {
                write_blank(drawing, backdrop, &mut front.rows);
            }
            return Ok(());
        }
        self.draw(drawing, binned, limits, first, &mut front.rows)
    }

    /// Finds what shows in a tile, and leaves it in its [place](Binned::found_ahead) for a later `draw_next`.
    pub fn find_ahead(
        &mut self,
        drawing: &Drawing,
        binned: Binned,
        limits: &TileLimits,
        index: usize,
    ) -> Result<(), Error> {
        self.start(drawing, binned, index);
        self.find(drawing, binned, &mut Meter::new(limits))?;
        std::mem::swap(&mut self.found, &mut locked(&binned.found_ahead[index]));
        Ok(())
    }

    fn draw(
        &mut self,
        drawing: &Drawing,
        binned: Binned,
        limits: &TileLimits,
        index: usize,
        rows: &mut TileRows,
    ) -> Result<(), Error> {
        rows.prefetch();
        let mut meter = Meter::new(limits);
        // Blank tiles are not found ahead, so their places hold an earlier frame's.
        let was_found = !binned.found_ahead.is_empty() && !binned.is_blank(index);
        if was_found {
            self.resume(drawing, binned, index);
        } else {
            self.start(drawing, binned, index);
            if drawing.outputs.objects {
                return self.find_masks(drawing, binned, &mut meter);
            }
            self.find(drawing, binned, &mut meter)?;
        }
        write_seen(drawing, binned.list, &self.found.visible, rows);

        if drawing.sources.need_fragments() {
            // A thread that holds the lock of large tiles must not wait for another.
            let is_shared = !meter.is_large() && binned.is_over_a_threads_share(self.found.entries.len());
            self.paint(drawing, binned, is_shared, rows)?;
        }
        if meter.is_large() {
            *self = Self::default();
        }
        Ok(())
    }

    /// Moves to a tile, with nothing in it yet.
    fn start(&mut self, drawing: &Drawing, binned: Binned, index: usize) {
        self.index = index;
        std::mem::swap(&mut self.from_left, &mut self.for_right);
        self.from_left.open(index);
        self.for_right.restart(Some(index + 1));
        self.collect_entries(binned);

        let visible = &mut self.found.visible;
        let across = drawing.tiles_across();
        visible.tile.reset(&drawing.rasterizer, [index % across, index / across]);
        visible.translucent.clear();
        self.draws.resize(drawing.scene.objects.len(), (0, 0));
    }

    /// Moves to a tile that was found ahead, perhaps by another thread.
    fn resume(&mut self, drawing: &Drawing, binned: Binned, index: usize) {
        self.index = index;
        std::mem::swap(&mut self.found, &mut locked(&binned.found_ahead[index]));
        self.draws.resize(drawing.scene.objects.len(), (0, 0));
        for &(_, place @ (thread, _)) in &self.found.entries {
            let (bins, entry) = binned.entry(index, place);
            self.draws[bins.draw_of(entry).object] = (thread, entry.draw);
        }
    }

    /// Rasterises the opaque entries, and then the others.
    fn find(&mut self, drawing: &Drawing, binned: Binned, meter: &mut Meter) -> Result<(), Error> {
        let opaque = self.found.entries.partition_point(|&(order, _)| order < TRANSLUCENT);
        self.find_visible(drawing, binned, meter, 0..opaque, false)?;
        self.find_visible(drawing, binned, meter, opaque..self.found.entries.len(), true)?;
        let Visible { tile, translucent } = &mut self.found.visible;
        if !translucent.is_empty() {
            translucent.sort(tile);
        }
        Ok(())
    }

    /// Lists what every thread binned for the tile, in the order of drawing.
    fn collect_entries(&mut self, binned: Binned) {
        self.found.entries.clear();
        for (bins, thread) in binned.bins.iter().zip(0..) {
            let entries = bins.tiles[self.index].iter().zip(0..);
            self.found.entries.extend(entries.map(|(entry, place)| (entry.order(), (thread, place))));
        }
        self.found.entries.sort_unstable_by_key(|&(order, _)| order);
    }

    /// Draws the objects of each ID into the empty tile, and keeps what they cover.
    fn find_masks(&mut self, drawing: &Drawing, binned: Binned, meter: &mut Meter) -> Result<(), Error> {
        let tile = self.index;
        let id_of = |&(_, place): &(u64, Place)| {
            let (bins, entry) = binned.entry(tile, place);
            drawing.culler.object(bins.draw_of(entry)).id
        };
        self.found.entries.sort_by_key(id_of);

        let mut start = 0;
        while let Some(id) = self.found.entries.get(start).map(id_of) {
            let end = self.found.entries.partition_point(|entry| id_of(entry) <= id);
            self.found.visible.tile.clear();
            self.find_visible(drawing, binned, meter, start..end, false)?;
            self.masks.extend(TileMask::of(&self.found.visible.tile, id, drawing.settings.size));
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
            self.look_ahead(drawing, binned, index, hidden_in_a_row < 2);
            let (_, entry) = binned.entry(self.index, self.found.entries[index].1);
            if self.found.visible.tile.hides(&entry.rect, entry.nearest) {
                hidden_in_a_row += 1;
                // The rest are further still, so one look at the whole tile may dismiss them all.
                if hidden_in_a_row.is_multiple_of(4) && self.found.visible.tile.hides_all(entry.nearest) {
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
                meter.hold(self.found.visible.translucent.len())?;
            }
        }
        if !self.cutouts.layers.is_empty() {
            self.test_cutouts(drawing, binned, blends);
        }
        Ok(())
    }

    /// Asks for the memory of the entries from `index` on: of many small meshes at once, or else of the next
    /// clusters, if those are `likely_seen`.
    fn look_ahead(&self, drawing: &Drawing, binned: Binned, index: usize, likely_seen: bool) {
        let clusters = binned.list.cluster_count();
        if clusters <= CLUSTERS_IN_CACHE {
            return;
        }
        let later = |step: usize| {
            self.found.entries.get(index + step).map(|&(_, place)| binned.entry(self.index, place))
        };

        if clusters < 4 * drawing.scene.objects.len() {
            if index.is_multiple_of(MESHES_AT_ONCE) {
                let entries = (0..MESHES_AT_ONCE).map_while(later);
                prefetch_triangles(entries.map(|(bins, entry)| drawing.culler.mesh(bins.draw_of(entry))));
            }
        } else if likely_seen {
            // Only a cluster's triangles tell where its vertices are, so they come a step earlier.
            if let Some((bins, entry)) = later(2) {
                bins.prefetch_triangles(drawing, entry);
            }
            if let Some((bins, entry)) = later(1) {
                bins.prefetch_positions(drawing, entry);
            }
        }
    }

    /// Draws one of the entries into the Z-buffer, or into the layers that suit it.
    fn rasterize(
        &mut self,
        drawing: &Drawing,
        binned: Binned,
        meter: &mut Meter,
        index: usize,
    ) -> Result<(), Error> {
        let (key, place @ (thread, _)) = self.found.entries[index];
        let (bins, entry) = binned.entry(self.index, place);
        let draw = bins.draw_of(entry);
        self.draws[draw.object] = (thread, entry.draw);

        let Visible { tile, translucent } = &mut self.found.visible;
        let cluster = || drawing.culler.mesh(draw).clusters().triangles(entry.cluster as usize);
        let triangles = if let Some(lens) = drawing.culler.lens(draw) {
            tile.look_through(&drawing.rasterizer, lens);
            drawing.set_up_curved(draw, lens, cluster(), &mut self.clip_space, &mut self.curved);
            SetUp::Curved(&self.curved)
        } else if entry.is_set_up() {
            SetUp::Straight(bins.triangles_of(entry))
        } else {
            let column = tile.origin()[0] as usize / TILE;
            let [columns, _] = entry.rect.tiles();
            let mut set_up = |output: &mut _| {
                drawing.set_up(draw, cluster(), entry.needs_clipping, &mut self.clip_space, output);
            };
            let kept = if columns.start < column { self.from_left.find(key) } else { None };
            SetUp::Straight(if let Some(kept) = kept {
                kept
            } else if column + 1 < columns.end && self.for_right.has_room() {
                self.for_right.keep(key, set_up)
            } else {
                self.screen_space.clear();
                set_up(&mut self.screen_space);
                &self.screen_space
            })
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
        let group_of = binned.list.groups();
        let draw_of = |object: usize| binned.draw(self.draws[object]);
        let Visible { tile, translucent } = &mut self.found.visible;
        let Painter { fragments, shader, .. } = &mut *self.painter;
        let mut block = 0;
        while block < BLOCKS {
            let blocks = fragments.gather(tile, &self.cutouts.layers, false, block, group_of);
            shader.run(drawing, Pass::Coverage, tile, fragments, draw_of);
            block = blocks.end;
            self.cutouts.discard(tile, fragments, blocks, &shader.colors.shaded);
        }
        self.cutouts.commit(tile, blends.then_some(translucent));
    }

    /// Most of a small picture lies in one tile. If that `is_shared`, a thread that is idle may take half of it.
    fn paint(
        &mut self,
        drawing: &Drawing,
        binned: Binned,
        is_shared: bool,
        rows: &mut TileRows,
    ) -> Result<(), Error> {
        let subject = Subject { drawing, binned, visible: &self.found.visible, draws: &self.draws };
        let end = drawing.block_rows_in(&self.found.visible.tile);
        if !is_shared {
            return self.painter.paint(subject, 0..end, rows);
        }

        let middle = self.found.visible.middle_row().next_multiple_of(drawing.scale).min(end);
        let mut lower_rows = rows.split_off(middle / drawing.scale * 4);
        let (upper, lower) = rayon::join(
            || self.painter.paint(subject, 0..middle, rows),
            || self.second_painter.get_or_insert_default().paint(subject, middle..end, &mut lower_rows),
        );
        upper.and(lower)
    }
}

impl Visible {
    /// The row of blocks that has about as many layers of blocks above it as from it on.
    fn middle_row(&self) -> usize {
        let counts = self.translucent.in_each_row(&self.tile);
        let half = counts.iter().sum::<usize>() / 2;
        let mut above = 0;
        for (row, count) in counts.into_iter().enumerate() {
            if above + count.div_ceil(2) >= half {
                return row;
            }
            above += count;
        }
        0
    }
}
