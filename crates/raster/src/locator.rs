//! A batch of fragments: which triangles it needs, and where each fragment lies in its own.

use rastrum_math::{
    BATCH, Barycentrics, Corners, Floats, Ints, LANES, Packet, Real, Simd, SimdLevel, Stream, Triangles,
    Vec2, Vec3, dispatch, is_counter_clockwise,
};

use crate::barycentric::{planes, planes_of_rays};
use crate::centroid::centroid_offsets;
use crate::grid::{BLOCKS_ACROSS, PIXELS};
use crate::listing::{Listing, ROOM};
use crate::packets::{Content, FragmentPacket};
use crate::{Interpolation, PackedFragments, Rasterizer, Samples, TILE, Tile};

/// A batch counts as mixed throughout if at least one packet in this many has several triangles.
const PACKETS_PER_MIXED: usize = 8;

/// Locates fragments in their triangles, up to [`BATCH`] packets of one group at a time.
///
/// A batch goes through [`start`](Self::start), [`set_up`](Self::set_up) and [`locate`](Self::locate).
#[derive(Clone, Debug)]
pub struct Locator {
    /// Triangle numbers, listed so that those of any packet lie within 16 places.
    triangles: [Packet<i32>; BATCH],
    /// The same as IDs.
    listed: Stream<i32, ROOM>,
    triangle_count: usize,
    /// The triangles that face the eye.
    front_facing: [u16; BATCH],
    mirrored: bool,
    planes: Corners<3>,
    fragments: [Barycentrics; BATCH],
    len: usize,
}

impl Default for Locator {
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

impl Locator {
    /// A vertex or a face has no next pixel, but bump maps need some step in the weights to take a slope over.
    pub const PLACE_STEP: f32 = 1.0 / 256.0;

    /// Starts a batch with the `chosen` packets, and lists their triangles, numbered from `first_id`.
    /// Returns whether that list has anything that the last batch's did not, and so needs [`set_up`](Self::set_up).
    pub fn start(
        &mut self,
        simd: SimdLevel,
        fragments: &PackedFragments,
        chosen: &[FragmentPacket],
        first_id: i32,
    ) -> bool {
        // A large triangle, or the two of a quad, fill batch after batch. Longer lists seldom repeat.
        let first_two = [self.triangles[0][0], self.triangles[0][1]];
        let known = &first_two[..self.triangle_count.min(2)];

        dispatch!(simd, simd => self.list_triangles(simd, fragments, chosen, first_id));

        self.triangle_count > known.len()
            || known.iter().zip(&self.triangles[0][..self.triangle_count]).any(|(old, new)| old != new)
    }

    /// Tells each fragment its pixel, and its triangle's place in the list.
    #[inline(always)]
    fn list_triangles<S: Simd>(
        &mut self,
        _: S,
        fragments: &PackedFragments,
        chosen: &[FragmentPacket],
        first_id: i32,
    ) {
        self.len = chosen.len();

        // Every later step branches on `uniform`. Where that would often be mispredicted, and a permutation is one
        // instruction, it is quicker to treat all packets alike. They then forgo the shortcuts for one triangle.
        let mixed = chosen.iter().filter(|packet| matches!(packet.0, Content::Mixed(_))).count();
        let treats_alike = S::IS_ONE_REGISTER && PACKETS_PER_MIXED * mixed >= chosen.len();

        let mut listing = Listing::new(&mut self.listed.0);
        for (&packet, at) in chosen.iter().zip(&mut self.fragments[..self.len]) {
            match packet.0 {
                Content::Block { block, id } => {
                    let Vec2 { x, y } = pixels_of_block::<S>(usize::from(block));
                    x.write(&mut at.pixels.x.0);
                    y.write(&mut at.pixels.y.0);
                    at.first = listing.add_one(id);
                    at.uniform = !treats_alike;
                    if treats_alike {
                        Ints::<S>::from(0).write(&mut at.offsets.0);
                    }
                }
                Content::Mixed(place) => {
                    let mixed = &fragments.mixed[place as usize];
                    at.pixels = columns_and_rows(mixed.pixels.load::<S>()).store();
                    let (first, offsets) = listing.add_packet::<S>(&mixed.ids);
                    at.first = first;
                    at.offsets = offsets.store();
                    at.uniform = false;
                }
            }
        }
        self.triangle_count = listing.finish::<S>();

        // IDs run through the whole scene, but a mesh numbers its triangles from 0.
        let listed = self.listed.0.as_chunks::<LANES>().0;
        for (numbers, ids) in self.triangles.iter_mut().zip(listed).take(self.triangle_count.div_ceil(LANES))
        {
            *numbers = (Ints::<S>::from_slice(ids) - first_id).store();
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

    /// [`set_up`](Self::set_up) under the lens that a tile [looks through](Tile::look_through).
    pub fn set_up_curved(&mut self, tile: &Tile, triangles: &[Triangles], mirrored: bool) {
        self.mirrored = mirrored;
        dispatch!(tile.simd, simd => self.set_planes_of_rays(simd, tile, triangles));
    }

    /// [`locate`](Self::locate) under that lens.
    pub fn locate_curved(&mut self, tile: &Tile, with_derivatives: bool) {
        dispatch!(tile.simd, simd => self.evaluate_rays(simd, tile, with_derivatives));
    }

    /// Has every triangle of the batch count as facing the eye.
    pub fn face_forward(&mut self) {
        self.front_facing.fill(u16::MAX);
        self.fragments[..self.len].iter_mut().for_each(|at| at.front_facing = u16::MAX);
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
            self.keep_planes(index, packet, planes(packet.load::<S>(), size, corner, interpolation));
        }
    }

    #[inline(always)]
    fn set_planes_of_rays<S: Simd>(&mut self, _: S, tile: &Tile, triangles: &[Triangles]) {
        let centering = tile.rays.centering();
        for (index, packet) in triangles.iter().enumerate() {
            self.keep_planes(index, packet, planes_of_rays(packet.load::<S>(), &centering));
        }
    }

    #[inline(always)]
    fn keep_planes<S: Simd>(&mut self, index: usize, packet: &Triangles, planes: [Vec3<Floats<S>>; 3]) {
        self.front_facing[index] = (is_counter_clockwise(packet.load::<S>()) ^ self.mirrored).bits();
        self.planes.set_raw(index * LANES, planes);
    }

    #[inline(always)]
    fn evaluate_planes<S: Simd>(&mut self, _: S, with_derivatives: bool) {
        for at in &mut self.fragments[..self.len] {
            let [second, third, sum] = self.planes.raw::<S, Vec3<Floats<S>>>(at);
            let per_x = Vec3::new(second.x, third.x, sum.x);
            let per_y = Vec3::new(second.y, third.y, sum.y);
            let Vec2 { x, y } = at.pixels.load::<S>();

            let values = per_x * x + per_y * y + Vec3::new(second.z, third.z, sum.z);
            weigh(at, [values, per_x, per_y], with_derivatives, self.mirrored);
        }
    }

    #[inline(always)]
    fn evaluate_rays<S: Simd>(&mut self, _: S, tile: &Tile, with_derivatives: bool) {
        let centering = tile.rays.centering();
        for at in &mut self.fragments[..self.len] {
            let [second, third, sum] = self.planes.raw::<S, Vec3<Floats<S>>>(at);
            let Vec2 { x, y } = at.pixels.load::<S>();
            let rays = tile.rays.at([x.to_int(), y.to_int()], with_derivatives);

            let mut values = [rays.center, rays.per_x, rays.per_y];
            for value in &mut values {
                let ray = Vec3::from(centering.times(value.to_array()));
                *value = Vec3::new(second.dot(ray), third.dot(ray), sum.dot(ray));
            }
            weigh(at, values, with_derivatives, self.mirrored);
        }
    }

    /// Moves the batch's fragments, which are opaque and were located with derivatives, from the
    /// centres of their pixels to the centroids of the samples that they cover.
    pub fn move_to_centroids(&mut self, tile: &Tile, fragments: &PackedFragments, chosen: &[FragmentPacket]) {
        if tile.samples != Samples::One {
            dispatch!(tile.simd, simd => self.move_with(simd, tile, fragments, chosen));
        }
    }

    #[inline(always)]
    fn move_with<S: Simd>(
        &mut self,
        _: S,
        tile: &Tile,
        fragments: &PackedFragments,
        chosen: &[FragmentPacket],
    ) {
        for (at, &packet) in self.fragments.iter_mut().zip(chosen) {
            at.weights = at.weights_at(centroid_offsets::<S>(tile, fragments, packet)).store();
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
            per_x: step(Self::PLACE_STEP, 0.0),
            per_y: step(0.0, Self::PLACE_STEP),
            offsets: Packet::from_fn(|lane| lane as i32),
            first: packet * LANES,
            uniform: false,
            front_facing: self.front_facing[packet],
        })
    }
}

/// Fills in a packet from the values of its triangles' three [`planes`], and their changes from pixel to pixel.
#[inline(always)]
pub(crate) fn weigh<S: Simd>(
    at: &mut Barycentrics,
    [values, per_x, per_y]: [Vec3<Floats<S>>; 3],
    with_derivatives: bool,
    mirrored: bool,
) {
    let denominator = values.z;
    let scale = denominator.recip();
    let weights = Barycentrics::limited(values.xy() * scale);
    at.weights = weights.store();

    // The quotient rule: the derivative of w = n/d is (n′ − w·d′)/d.
    if with_derivatives {
        at.per_x = ((per_x.xy() - weights * per_x.z) * scale).store();
        at.per_y = ((per_y.xy() - weights * per_y.z) * scale).store();
    }

    // The denominator is the triangle's signed area times a positive factor.
    at.front_facing = (denominator.less(0.0) ^ mirrored).stored();
}

/// The column and row, within the tile, of each pixel of a block.
#[inline(always)]
fn pixels_of_block<S: Simd>(block: usize) -> Vec2<Floats<S>> {
    Vec2::new(
        PIXELS[0][block % BLOCKS_ACROSS].1.load(),
        PIXELS[1][block / BLOCKS_ACROSS % BLOCKS_ACROSS].1.load(),
    )
}

/// The column and row, within the tile, of pixels that are numbered `16 · block + lane`.
///
/// From high to low, a number's bits are the block's row and column, and the lane's row and column.
#[inline(always)]
fn columns_and_rows<S: Simd>(pixels: Ints<S>) -> Vec2<Floats<S>> {
    let shifted = pixels >> 2;
    let x = (shifted & (TILE as i32 - 4)) | (pixels & 3);
    let y = ((shifted >> BLOCKS_ACROSS.ilog2() as usize) & !3) | (shifted & 3);
    Vec2::new(x.to_float(), y.to_float())
}
