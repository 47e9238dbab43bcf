//! The list of the triangles that a batch of fragments needs.
//!
//! A packet's triangles must lie within 16 places of the list, so that one permutation hands each
//! lane its own. A triangle is therefore listed again once it has fallen too far behind.

use rastrum_math::{BATCH, Floats, Ints, LANES, Packet, Real, Simd};

/// Every fragment may have a triangle of its own, and a whole packet is written past the last.
pub const ROOM: usize = (BATCH + 1) * LANES;

/// A packet shares triangles with those just before it, if they are among this many.
const RECENT: usize = 5;

/// No triangle has this ID, and no lane this offset.
const NONE: i32 = -1;

/// A list that is being written.
pub struct Listing<'a> {
    ids: &'a mut [i32; ROOM],
    count: usize,
    last: i32,
}

impl<'a> Listing<'a> {
    #[inline(always)]
    pub fn new(ids: &'a mut [i32; ROOM]) -> Self {
        Self { ids, count: 0, last: NONE }
    }

    /// Lists a triangle, unless it is one of the last two. Returns its place.
    #[inline(always)]
    pub fn add_one(&mut self, id: i32) -> usize {
        if let [.., before_last, _] = self.ids[..self.count]
            && before_last == id
        {
            return self.count - 2;
        }

        self.count += usize::from(id != self.last);
        self.ids[self.count - 1] = id;
        self.last = id;
        self.count - 1
    }

    /// Lists a packet's triangles. Returns a place, and how far after it each lane's triangle is.
    ///
    /// Repeats are found without a branch, since no predictor could follow them.
    #[inline(always)]
    pub fn add_packet<S: Simd>(&mut self, packet: &Packet<i32>) -> (usize, Ints<S>) {
        let ids = packet.load::<S>();
        let lanes = Ints::<S>::lane_numbers();
        let leader = packet.first_equal_lanes::<S>();
        let leads = leader.equals(lanes);

        // The 16 places start as far back as still leaves one for each of the packet's triangles.
        let reach = RECENT.min(self.count).min(LANES - leads.bits().count_ones() as usize);
        let first = self.count - reach;
        let known = self.offsets_among_last(reach, ids);

        // The leaders of the other triangles take the next places, and their followers copy those.
        let is_new = leads & known.less(0);
        let places = Floats::from_bits((lanes + reach as i32).expand(is_new)).store();
        let offsets = Ints::select(known.less(0), Floats::lookup(&places.0, leader).to_bits(), known);

        ids.compress(is_new).write(&mut self.ids[self.count..]);
        self.count += is_new.bits().count_ones() as usize;
        self.last = self.ids[self.count - 1];
        (first, offsets)
    }

    /// Where each ID is among the last `reach` of the list, or [`NONE`].
    #[inline(always)]
    fn offsets_among_last<S: Simd>(&self, reach: usize, ids: Ints<S>) -> Ints<S> {
        let mut offsets = Ints::<S>::from(NONE);
        for back in 1..=RECENT {
            let listed = if back <= reach { self.ids[self.count.wrapping_sub(back)] } else { NONE };
            offsets = Ints::select(ids.equals(listed), (reach as i32 - back as i32).into(), offsets);
        }
        offsets
    }

    /// Fills the last packet up with the last triangle, and returns the number of triangles.
    #[inline(always)]
    pub fn finish<S: Simd>(self) -> usize {
        Ints::<S>::from(self.last).write(&mut self.ids[self.count..]);
        self.count
    }
}
