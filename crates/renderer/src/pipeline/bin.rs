//! Listing, for each tile, the clusters that may show in it.

use rastrum_geometry::{CLUSTER_SIZE, Culling, Topology};
use rastrum_math::{LANES, Triangles, prefetch_all, set_bits};
use rastrum_raster::{Cull, PixelRect, ScreenTriangles};
use rastrum_shading::Transparency;

use super::Pass;
use super::draw::{Draw, DrawList};
use crate::Error;

pub const CLUSTERS_PER_JOB: usize = 32;

/// A cluster over more tiles than this is set up once, here. A smaller one is set up by each tile
/// that finds it unhidden, which keeps it in the cache and spares hidden ones the work.
const FEW_TILES: usize = 4;

/// A cluster in a tile's list.
#[derive(Clone, Copy)]
pub struct Entry {
    pub nearest: f32,
    /// Its number in its mesh.
    pub cluster: u32,
    /// Its place in [`Bins::draws`].
    pub draw: u32,
    pub rect: PixelRect,
    /// Its part of [`Bins::triangles`]; empty if it is not set up yet.
    pub packets: [u32; 2],
}

/// What one thread has binned.
#[derive(Default)]
pub struct Bins {
    pub tiles: Vec<Vec<Entry>>,
    pub draws: Vec<Draw>,
    pub triangles: Vec<ScreenTriangles>,
    entry_count: usize,
    scratch: Vec<Triangles>,
}

impl Bins {
    pub fn clear(&mut self, pass: &Pass) {
        self.tiles.resize_with(self.tiles.len().max(pass.tile_count()), Vec::new);
        self.tiles.iter_mut().for_each(Vec::clear);
        self.draws.clear();
        self.triangles.clear();
        self.entry_count = 0;
    }

    /// About what it takes. Entries count double, since tiles copy them for sorting, and lists grow in leaps.
    pub fn bytes(&self) -> usize {
        2 * self.entry_count * size_of::<Entry>()
            + size_of_val(&self.draws[..])
            + size_of_val(&self.triangles[..])
    }

    /// Bins the groups of 16 clusters that start within one job's share of the scene.
    pub fn add(&mut self, pass: &Pass, list: &DrawList, job: usize) -> Result<(), Error> {
        let (mut next, end) =
            (job * CLUSTERS_PER_JOB, list.cluster_count().min((job + 1) * CLUSTERS_PER_JOB));
        while next < end {
            let object = list.group_of((next * CLUSTER_SIZE) as i32);
            let (first, object_end) =
                (object.ids.start as usize / CLUSTER_SIZE, object.ids.end as usize / CLUSTER_SIZE);
            let groups = (next - first).div_ceil(LANES)..(end.min(object_end) - first).div_ceil(LANES);
            if let (false, Some(draw)) = (groups.is_empty(), Draw::new(pass, &object)?) {
                self.draws.push(draw);
                groups.for_each(|group| self.add_group(pass, &draw, group));
            }
            next = object_end;
        }
        Ok(())
    }

    /// Asks for the triangles of an entry, ahead of their use.
    pub fn prefetch(&self, pass: &Pass, tile: usize, place: u32) {
        let entry = &self.tiles[tile][place as usize];
        if entry.packets[0] == entry.packets[1] {
            let mesh = &pass.scene.objects[self.draws[entry.draw as usize].object].mesh;
            prefetch_all(mesh.clusters().triangles(entry.cluster as usize));
        }
        prefetch_all(&self.triangles[entry.packets[0] as usize..entry.packets[1] as usize]);
    }

    fn add_group(&mut self, pass: &Pass, draw: &Draw, group: usize) {
        let input = draw.vertex_input(pass);
        let clusters = input.mesh.clusters();
        if draw.vertex_stage(pass).moves_vertices() {
            return (group * LANES..clusters.len().min((group + 1) * LANES))
                .for_each(|cluster| self.set_up(pass, draw, cluster));
        }
        // A pixel of slack covers rounding, and the corner of a stroke's end lies √2 radii out.
        let stroke = if input.mesh.topology() == Topology::Triangles { 0.0 } else { 1.5 };
        let margin = [0, 1].map(|axis| {
            1.0 / pass.rasterizer.size()[axis] as f32 + stroke * input.stroke_radius.to_array()[axis]
        });
        let culling = Culling { volume: pass.volume, margin, back_faces: draw.cull != Cull::None };
        let extents = clusters.cull(pass.rasterizer.simd, group, &input.transforms, &culling);
        for lane in set_bits(extents.visible) {
            let (cluster, rect) = (
                group * LANES + lane,
                pass.rasterizer.pixel_rect(extents.min.lane(lane), extents.max.lane(lane)),
            );
            let [columns, rows] = rect.tiles();
            if columns.len() * rows.len() > FEW_TILES {
                self.set_up(pass, draw, cluster);
                continue;
            }
            let draw = self.draws.len() as u32 - 1;
            let entry = Entry {
                nearest: extents.nearest[lane],
                cluster: cluster as u32,
                draw,
                rect,
                packets: [0; 2],
            };
            self.entry_count += columns.len() * rows.len();
            for row in rows {
                self.tiles[row * pass.tiles_across()..][columns.clone()]
                    .iter_mut()
                    .for_each(|tile| tile.push(entry));
            }
        }
    }

    fn set_up(&mut self, pass: &Pass, draw: &Draw, cluster: usize) {
        let (start, simd) = (self.triangles.len(), pass.rasterizer.simd);
        let triangles = pass.scene.objects[draw.object].mesh.clusters().triangles(cluster);
        let nearest = draw.set_up(pass, triangles, &mut self.scratch, &mut self.triangles);
        let Some(rect) = ScreenTriangles::pixel_rect(simd, &self.triangles[start..]) else { return };
        let packets = [start as u32, self.triangles.len() as u32];
        let entry =
            Entry { nearest, cluster: cluster as u32, draw: self.draws.len() as u32 - 1, rect, packets };
        ScreenTriangles::for_each_tile(simd, &self.triangles[start..], |[column, row]| {
            self.tiles[row * pass.tiles_across() + column].push(entry);
            self.entry_count += 1;
        });
    }
}

impl Entry {
    /// Sorts opaque clusters first and near ones first. No two in a tile have the same key, so the
    /// order does not depend on which thread binned what.
    pub fn order(&self, draw: &Draw) -> u64 {
        let bits = self.nearest.to_bits();
        let farness = if bits >> 31 == 0 { !bits & 0x7fff_ffff } else { bits };
        let cluster = draw.first_id as u64 / CLUSTER_SIZE as u64 + u64::from(self.cluster);
        u64::from(draw.traits.transparency != Transparency::Opaque) << 63 | u64::from(farness) << 31 | cluster
    }
}
