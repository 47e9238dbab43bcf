//! Listing, for each tile, the clusters that may show in it.

use rastrum_geometry::{CLUSTER_SIZE, ClusterBalls, Topology, prefetch_bounds, prefetch_positions};
use rastrum_math::{CurvedLens, LANES, Triangles, prefetch_all, set_bits};
use rastrum_raster::{CurvedTriangles, PixelRect, ScreenTriangles, ordered_bits};

use super::Drawing;
use super::list::DrawList;
use crate::Error;
use crate::plan::Draw;

pub const CLUSTERS_PER_JOB: usize = 32;

/// A cluster over more tiles than this is set up once, here. A smaller one is set up by each tile
/// that finds it unhidden, which keeps it in the cache and spares hidden ones the work.
const FEW_TILES: usize = 4;

/// The bit of [`Entry::order`] that puts translucent clusters last.
pub const TRANSLUCENT: u64 = 1 << 63;

/// A cluster in a tile's list.
#[derive(Clone, Copy)]
pub struct Entry {
    /// Its number in the scene.
    in_scene: u32,
    is_translucent: bool,
    pub nearest: f32,
    /// Its number in its mesh.
    pub cluster: u32,
    /// Its place in [`Bins::draws`].
    pub draw: u32,
    pub rect: PixelRect,
    /// Its part of [`Bins::triangles`]; empty if it is not set up yet.
    pub packets: [u32; 2],
    pub needs_clipping: bool,
}

/// What one thread has binned.
#[derive(Default)]
pub struct Bins {
    pub tiles: Vec<Vec<Entry>>,
    pub draws: Vec<Draw>,
    pub triangles: Vec<ScreenTriangles>,
    /// The pixels that the last job's large clusters cover.
    pub covered_pixels: u64,
    /// In all tiles together.
    pub entry_count: usize,
    scratch: Vec<Triangles>,
    curved: Vec<CurvedTriangles>,
    touched: Vec<usize>,
}

impl Bins {
    pub fn clear(&mut self, drawing: &Drawing) {
        self.tiles.resize_with(self.tiles.len().max(drawing.tile_count()), Vec::new);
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
    pub fn add(&mut self, drawing: &Drawing, list: &DrawList, job: usize) -> Result<(), Error> {
        self.covered_pixels = 0;
        let mut next = job * CLUSTERS_PER_JOB;
        let end = list.cluster_count().min(next + CLUSTERS_PER_JOB);
        let group_at = |cluster: usize| list.group_of((cluster * CLUSTER_SIZE) as i32);
        let objects = &drawing.scene.objects[group_at(next).index..=group_at(end - 1).index];
        prefetch_bounds(objects.iter().map(|object| &*object.mesh));
        while next < end {
            let object = group_at(next);
            if let Some(later) = drawing.scene.objects.get(object.index + 2) {
                later.appearance.prefetch();
            }
            let own = object.ids.start as usize / CLUSTER_SIZE..object.ids.end as usize / CLUSTER_SIZE;
            let groups = (next - own.start).div_ceil(LANES)..(end.min(own.end) - own.start).div_ceil(LANES);
            if !groups.is_empty()
                && let Some(draw) = drawing.culler.draw(object.index, object.ids.start)?
            {
                self.draws.push(draw);
                groups.for_each(|group| self.add_group(drawing, &draw, group));
            }
            next = own.end;
        }
        Ok(())
    }

    pub fn draw_of(&self, entry: &Entry) -> &Draw {
        &self.draws[entry.draw as usize]
    }

    /// None, unless it is set up.
    pub fn triangles_of(&self, entry: &Entry) -> &[ScreenTriangles] {
        &self.triangles[entry.packets[0] as usize..entry.packets[1] as usize]
    }

    /// Asks for the triangles of an entry, ahead of their use.
    pub fn prefetch_triangles(&self, drawing: &Drawing, entry: &Entry) {
        match entry.is_set_up() {
            true => prefetch_all(self.triangles_of(entry)),
            false => prefetch_all(
                drawing.culler.mesh(self.draw_of(entry)).clusters().triangles(entry.cluster as usize),
            ),
        }
    }

    /// The same for their corners.
    pub fn prefetch_positions(&self, drawing: &Drawing, entry: &Entry) {
        if !entry.is_set_up() {
            prefetch_positions(drawing.culler.mesh(self.draw_of(entry)), entry.cluster as usize);
        }
    }

    fn add_group(&mut self, drawing: &Drawing, draw: &Draw, group: usize) {
        let first = group * LANES;
        if let Some(lens) = drawing.culler.lens(draw)
            && let Some(balls) = drawing.culler.balls(draw, group)
        {
            return self.add_balls(drawing, draw, lens, first, &balls);
        }
        let Some(extents) = drawing.culler.clusters(draw, group) else {
            let end = drawing.culler.mesh(draw).clusters().len().min(first + LANES);
            return (first..end).for_each(|cluster| self.set_up(drawing, draw, cluster));
        };
        let is_surface = drawing.culler.mesh(draw).topology() == Topology::Triangles;
        for lane in set_bits(extents.visible) {
            let cluster = first + lane;
            let rect = drawing.rasterizer.pixel_rect(extents.min.lane(lane), extents.max.lane(lane));
            let [columns, rows] = rect.tiles();
            if columns.len() * rows.len() > FEW_TILES {
                self.set_up(drawing, draw, cluster);
                continue;
            }
            // Points and lines are widened after their corners are placed.
            let needs_clipping = extents.inside >> lane & 1 == 0 || !is_surface;
            let entry = Entry { nearest: extents.nearest[lane], rect, needs_clipping, ..self.entry(cluster) };
            self.entry_count += columns.len() * rows.len();
            for row in rows {
                self.tiles[row * drawing.tiles_across()..][columns.clone()]
                    .iter_mut()
                    .for_each(|tile| tile.push(entry));
            }
        }
    }

    fn add_balls(
        &mut self,
        drawing: &Drawing,
        draw: &Draw,
        lens: &CurvedLens,
        first: usize,
        balls: &ClusterBalls,
    ) {
        for lane in set_bits(balls.visible) {
            let center = balls.center.lane(lane);
            let radius = balls.radius[lane];
            drawing.cones.list_touched(drawing.rasterizer.simd, center, radius, &mut self.touched);
            if self.touched.len() > FEW_TILES {
                self.set_up(drawing, draw, first + lane);
                continue;
            }
            let nearest = (lens.depth(center) - radius).max(0.0).recip();
            let entry = Entry { nearest, ..self.entry(first + lane) };
            self.touched.iter().for_each(|&tile| self.tiles[tile].push(entry));
            self.entry_count += self.touched.len();
        }
    }

    /// That of a cluster of the last draw, of which nothing is known yet.
    fn entry(&self, cluster: usize) -> Entry {
        let draw = self.draws.last().expect("a draw is being binned");
        let in_scene = draw.first_id as usize / CLUSTER_SIZE + cluster;
        Entry {
            in_scene: in_scene as u32,
            is_translucent: !draw.traits.transparency.hides_objects(),
            nearest: f32::INFINITY,
            cluster: cluster as u32,
            draw: self.draws.len() as u32 - 1,
            rect: PixelRect::ALL,
            packets: [0; 2],
            needs_clipping: true,
        }
    }

    fn set_up(&mut self, drawing: &Drawing, draw: &Draw, cluster: usize) {
        let start = self.triangles.len();
        let simd = drawing.rasterizer.simd;
        let triangles = drawing.culler.mesh(draw).clusters().triangles(cluster);
        let entry = self.entry(cluster);
        if let Some(lens) = drawing.culler.lens(draw) {
            // Each tile sets these up again, since keeping all of a scene's would fill the memory.
            let nearest = drawing.set_up_curved(draw, lens, triangles, &mut self.scratch, &mut self.curved);
            return drawing.cones.for_each_touched(simd, &self.curved, &mut |tile| {
                self.tiles[tile].push(Entry { nearest, ..entry });
                self.entry_count += 1;
            });
        }

        let nearest =
            drawing.set_up(draw, triangles, entry.needs_clipping, &mut self.scratch, &mut self.triangles);
        let Some(rect) = ScreenTriangles::pixel_rect(simd, &self.triangles[start..]) else { return };
        self.covered_pixels += ScreenTriangles::covered_pixels(simd, &self.triangles[start..]);
        let packets = [start as u32, self.triangles.len() as u32];
        let entry = Entry { nearest, rect, packets, ..entry };
        ScreenTriangles::for_each_tile(simd, &self.triangles[start..], |[column, row]| {
            self.tiles[row * drawing.tiles_across() + column].push(entry);
            self.entry_count += 1;
        });
    }
}

impl Entry {
    pub fn is_set_up(&self) -> bool {
        self.packets[0] != self.packets[1]
    }

    /// Sorts opaque clusters first and near ones first. No two in a tile have the same key, so the
    /// order does not depend on which thread binned what.
    pub fn order(&self) -> u64 {
        let farness = i32::MAX.abs_diff(ordered_bits(self.nearest));
        let kind = if self.is_translucent { TRANSLUCENT } else { 0 };
        kind | u64::from(farness) << 31 | u64::from(self.in_scene)
    }
}
