//! One tile, from its list of clusters to its pixels.

use rastrum_math::Triangles;
use rastrum_raster::{BLOCKS, Cutouts, Fragments, Layers, ScreenTriangles, Tile};
use rastrum_shading::Transparency;

use super::Pass;
use super::bin::Bins;
use super::draw::{Draw, DrawList};
use super::output::Output;
use super::shade::{Purpose, Shader};
use super::targets::TileRows;

/// Cutouts are tested once this many layers wait, so that those which pass can hide the next ones.
const CUTOUT_BACKLOG: usize = 256;

/// One thread's memory for drawing tiles.
#[derive(Default)]
pub struct TileWorker {
    /// The tile's clusters: the order, and the thread and place where each was binned.
    entries: Vec<(u64, u32, u32)>,
    /// For the objects in this tile, where their draws are.
    draws: Vec<(u32, u32)>,
    clip_space: Vec<Triangles>,
    screen_space: Vec<ScreenTriangles>,
    tile: Tile,
    cutouts: Cutouts,
    translucent: Layers,
    fragments: Fragments,
    shader: Box<Shader>,
    output: Box<Output>,
}

impl TileWorker {
    pub fn draw(
        &mut self,
        pass: &Pass,
        list: &DrawList,
        bins: &[Bins],
        position: [usize; 2],
        rows: &mut TileRows,
    ) {
        let index = position[1] * pass.tiles_across() + position[0];
        self.entries.clear();
        for (thread, bins) in bins.iter().enumerate() {
            let entries = bins.tiles[index].iter().zip(0..);
            self.entries.extend(
                entries.map(|(entry, place)| {
                    (entry.order(&bins.draws[entry.draw as usize]), thread as u32, place)
                }),
            );
        }
        if self.entries.is_empty() && self.output.write_blank(pass, rows) {
            return;
        }
        self.entries.sort_unstable_by_key(|entry| entry.0);
        rows.prefetch();
        self.tile.reset(&pass.rasterizer, position);
        self.translucent.clear();
        self.draws.resize(pass.scene.objects.len(), (0, 0));

        let opaque = self.entries.partition_point(|entry| entry.0 >> 63 == 0);
        self.find_visible(pass, list, bins, index, 0..opaque, false);
        self.find_visible(pass, list, bins, index, opaque..self.entries.len(), true);
        if !self.translucent.is_empty() {
            self.translucent.sort(&self.tile);
        }
        self.output.write_visibility(pass, list, &self.tile, &self.translucent, rows);

        let mut block = if Shader::has_work(pass) { 0 } else { BLOCKS };
        while block < BLOCKS {
            let blocks =
                self.fragments.gather(&self.tile, &self.translucent, true, block, |id| list.group_of(id));
            self.shader.run(pass, Purpose::Outputs, &self.tile, &self.fragments, |object| {
                find(&self.draws, bins, object)
            });
            block = blocks.end;
            self.output.write_shaded(pass, &self.tile, &self.fragments, &mut self.shader, blocks, rows);
        }
    }

    fn find_visible(
        &mut self,
        pass: &Pass,
        list: &DrawList,
        bins: &[Bins],
        tile: usize,
        entries: std::ops::Range<usize>,
        blends: bool,
    ) {
        let mut hidden_in_a_row = 0_u32;
        for index in entries {
            if let Some(&(_, thread, place)) = self.entries.get(index + 1).filter(|_| hidden_in_a_row < 2) {
                bins[thread as usize].prefetch(pass, tile, place);
            }
            let (_, thread, place) = self.entries[index];
            let binned = &bins[thread as usize];
            let entry = &binned.tiles[tile][place as usize];
            if self.tile.hides(&entry.rect, entry.nearest) {
                hidden_in_a_row += 1;
                // The rest are further still, so one look at the whole tile may dismiss them all.
                if hidden_in_a_row.is_multiple_of(4) && self.tile.hides_all(entry.nearest) {
                    break;
                }
                continue;
            }
            hidden_in_a_row = 0;
            let draw = &binned.draws[entry.draw as usize];
            self.draws[draw.object] = (thread, entry.draw);
            let mut triangles = &binned.triangles[entry.packets[0] as usize..entry.packets[1] as usize];
            if triangles.is_empty() {
                let cluster =
                    pass.scene.objects[draw.object].mesh.clusters().triangles(entry.cluster as usize);
                self.screen_space.clear();
                draw.set_up(pass, cluster, &mut self.clip_space, &mut self.screen_space);
                triangles = &self.screen_space;
            }
            match (draw.traits.discards, draw.traits.transparency) {
                (true, _) => self.cutouts.layers.draw(&self.tile, triangles),
                (false, Transparency::Opaque) => self.tile.draw(triangles),
                (false, _) => self.translucent.draw(&self.tile, triangles),
            }
            if self.cutouts.layers.len() >= CUTOUT_BACKLOG {
                self.test_cutouts(pass, list, bins, blends);
            }
        }
        if !self.cutouts.layers.is_empty() {
            self.test_cutouts(pass, list, bins, blends);
        }
    }

    fn test_cutouts(&mut self, pass: &Pass, list: &DrawList, bins: &[Bins], blends: bool) {
        let mut block = 0;
        while block < BLOCKS {
            let blocks =
                self.fragments.gather(&self.tile, &self.cutouts.layers, false, block, |id| list.group_of(id));
            self.shader.run(pass, Purpose::Coverage, &self.tile, &self.fragments, |object| {
                find(&self.draws, bins, object)
            });
            block = blocks.end;
            self.cutouts.discard(&self.tile, &self.fragments, blocks, &self.shader.shaded);
        }
        self.cutouts.commit(&mut self.tile, blends.then_some(&mut self.translucent));
    }
}

fn find<'a>(places: &[(u32, u32)], bins: &'a [Bins], object: usize) -> &'a Draw {
    let (thread, place) = places[object];
    &bins[thread as usize].draws[place as usize]
}
