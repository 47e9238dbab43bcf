//! A batch of fragments: which triangles it needs, and where each fragment lies in its own.

use rastrum_math::{
    BATCH, Barycentrics, Corners, Floats, Ints, LANES, Packet, Real, Simd, SimdLevel, Stream, Triangles,
    Vec2, Vec3, dispatch, is_counter_clockwise,
};

use crate::barycentric::planes;
use crate::fragments::Content;
use crate::grid::{BLOCKS_ACROSS, PIXELS};
use crate::{Fragments, Interpolation, Rasterizer, TILE};

/// Up to [`BATCH`] packets of fragments of one group, on their way to a fragment shader.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Triangle numbers, listed so that those of any packet lie within 16 places.
    triangles: [Packet<i32>; BATCH],
    /// The same as IDs, with room to write past the end.
    listed: Stream<i32, { (BATCH + 1) * LANES }>,
    triangle_count: usize,
    /// The triangles that face the eye.
    front_facing: [u16; BATCH],
    mirrored: bool,
    planes: Corners<3>,
    fragments: [Barycentrics; BATCH],
    len: usize,
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            triangles: [Packet::splat(0); BATCH],
            listed: Stream::default(),
            triangle_count: 0,
            front_facing: [0; BATCH],
            mirrored: false,
            planes: Corners::default(),
            fragments: [Barycentrics::default(); BATCH],
            len: 0,
        }
    }
}

impl Batch {
    /// Starts a batch with the `chosen` packets, and lists their triangles, numbered from `first_id`.
    /// Returns whether that list has anything that the last batch's did not, and so needs [`set_up`](Self::set_up).
    pub fn start(&mut self, simd: SimdLevel, fragments: &Fragments, chosen: &[u32], first_id: i32) -> bool {
        let (count, before) = (self.triangle_count, [self.triangles[0][0], self.triangles[0][1]]);
        dispatch!(simd, simd => self.list_triangles(simd, fragments, chosen, first_id));
        let is_same = |place: usize| place < count && before.get(place) == Some(&self.triangles[0][place]);
        !(self.triangle_count <= 2 && (0..self.triangle_count).all(is_same))
    }

    #[inline(always)]
    fn list_triangles<S: Simd>(&mut self, _: S, fragments: &Fragments, chosen: &[u32], first_id: i32) {
        /// A packet shares triangles with those just before it, if they are among this many.
        const RECENT: usize = 5;
        let (mut count, mut last) = (0_usize, -1);
        let listed = &mut self.listed.0;
        self.len = chosen.len();
        for (&packet, at) in chosen.iter().zip(&mut self.fragments[..self.len]) {
            let packet = match fragments.packets[packet as usize].1 {
                Content::Block { block, id } => {
                    let (column, row) =
                        (usize::from(block) % BLOCKS_ACROSS, usize::from(block) / BLOCKS_ACROSS);
                    at.pixels = Vec2::new(PIXELS[0][column].1, PIXELS[1][row].1);
                    at.uniform = true;
                    at.first = match listed[..count] {
                        [.., before, _] if before == id => count - 2,
                        _ => {
                            count += usize::from(id != last);
                            (last, listed[count - 1]) = (id, id);
                            count - 1
                        }
                    };
                    continue;
                }
                Content::Mixed(place) => &fragments.mixed[place as usize],
            };
            let (ids, lane, block) =
                (packet.ids.load::<S>(), packet.pixels.load::<S>(), packet.pixels.load::<S>() >> 2);
            let x = (block & (TILE as i32 - 4)) | (lane & 3);
            let y = ((block >> BLOCKS_ACROSS.ilog2() as usize) & !3) | (block & 3);
            at.pixels = Vec2::new(x.to_float(), y.to_float()).store();

            // Repeats are found without a branch, since no predictor could follow them.
            let (lanes, mut leader) = (Ints::<S>::lane_numbers(), Ints::<S>::lane_numbers());
            for lane in (0..LANES - 1).rev() {
                leader = Ints::select(ids.equals(packet.ids[lane]), (lane as i32).into(), leader);
            }
            let leads = leader.equals(lanes);
            let reach = RECENT.min(count).min(LANES - leads.bits().count_ones() as usize);
            let mut offsets = Ints::<S>::from(-1);
            for back in 1..=RECENT {
                let known = if back <= reach { listed[count.wrapping_sub(back)] } else { -1 };
                offsets = Ints::select(ids.equals(known), (reach as i32 - back as i32).into(), offsets);
            }
            let is_new = leads & offsets.less(0);
            let places = Floats::from_bits((lanes + reach as i32).expand(is_new)).store();
            let offsets = Ints::select(offsets.less(0), Floats::lookup(&places.0, leader).to_bits(), offsets);
            ids.compress(is_new).write(&mut listed[count..]);
            (at.offsets, at.first, at.uniform) = (offsets.store(), count - reach, false);
            count += is_new.bits().count_ones() as usize;
            last = listed[count - 1];
        }
        Ints::<S>::from(last).write(&mut listed[count..]);
        self.triangle_count = count;
        for (packet, ids) in
            self.triangles.iter_mut().zip(listed.as_chunks::<LANES>().0).take(count.div_ceil(LANES))
        {
            *packet = (Ints::<S>::from_slice(ids) - first_id).store();
        }
    }

    /// The triangles that the vertex stage has to shade for this batch.
    pub fn triangles(&self) -> &[Packet<i32>] {
        &self.triangles[..self.triangle_count.div_ceil(LANES)]
    }

    /// Takes the batch's triangles in clip space.
    ///
    /// `origin` is the tile's. With `mirrored`, clockwise triangles count as facing the eye.
    pub fn set_up(
        &mut self,
        rasterizer: &Rasterizer,
        origin: [i32; 2],
        triangles: &[Triangles],
        interpolation: Interpolation,
        mirrored: bool,
    ) {
        // Measuring from the tile keeps the products small.
        let corner = Vec2::from(origin.map(|at| at as f32 + 0.5));
        self.mirrored = mirrored;
        dispatch!(rasterizer.simd, simd => self.set_planes(simd, rasterizer.size(), corner, triangles, interpolation));
    }

    /// Works out each fragment's weights, and their derivatives if those are wanted.
    pub fn locate(&mut self, simd: SimdLevel, with_derivatives: bool) {
        dispatch!(simd, simd => self.evaluate_planes(simd, with_derivatives));
    }

    #[inline(always)]
    fn set_planes<S: Simd>(
        &mut self,
        _: S,
        size: [u32; 2],
        corner: Vec2,
        triangles: &[Triangles],
        interpolation: Interpolation,
    ) {
        for (index, packet) in triangles.iter().enumerate() {
            let planes = planes(packet.load::<S>(), size, corner, interpolation);
            self.front_facing[index] = (is_counter_clockwise(packet.load::<S>()) ^ self.mirrored).bits();
            self.planes.set_raw(index * LANES, planes);
        }
    }

    #[inline(always)]
    fn evaluate_planes<S: Simd>(&mut self, _: S, with_derivatives: bool) {
        for at in &mut self.fragments[..self.len] {
            let [second, third, sum] = self.planes.raw::<S, Vec3<Floats<S>>>(at);
            let (per_x, per_y) = (Vec2::new(second.x, third.x), Vec2::new(second.y, third.y));
            let Vec2 { x, y } = at.pixels.load::<S>();
            let denominator = sum.x * x + sum.y * y + sum.z;
            let scale = denominator.recip();
            // A pixel's centre may lie outside the triangle that covers one of its samples. Some
            // extrapolation keeps textures smooth across edges; much of it would invent colours.
            let weights = ((per_x * x + per_y * y + Vec2::new(second.z, third.z)) * scale).clamp(-1.0, 2.0);
            at.weights = weights.store();
            if with_derivatives {
                at.per_x = ((per_x - weights * sum.x) * scale).store();
                at.per_y = ((per_y - weights * sum.y) * scale).store();
            }
            at.front_facing = (denominator.less(0.0) ^ self.mirrored).bits();
        }
    }

    /// Where each packet's fragments lie.
    pub fn fragments(&self) -> &[Barycentrics] {
        &self.fragments[..self.len]
    }

    /// The same place in every triangle of the batch, 16 triangles a packet, as if they were fragments.
    pub fn places(&self, weights: Vec2) -> impl Iterator<Item = Barycentrics> {
        let step = |x, y| Vec2::new(Packet::splat(x), Packet::splat(y));
        (0..self.triangles().len()).map(move |packet| Barycentrics {
            weights: step(weights.x, weights.y),
            pixels: Vec2::default(),
            // There is no next pixel here, but bump maps need some step to take a slope over.
            per_x: step(1.0 / 256.0, 0.0),
            per_y: step(0.0, 1.0 / 256.0),
            offsets: Packet::from_fn(|lane| lane as i32),
            first: packet * LANES,
            uniform: false,
            front_facing: self.front_facing[packet],
        })
    }
}
