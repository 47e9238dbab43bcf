//! Loading each lane from its own place in memory.
//!
//! Hardware gathers are slow on many processors. These use plain loads, as wide as the data allows.

use std::any::TypeId;

use bytemuck::Pod;
use fearless_simd::{Bytes, SimdBase, SimdCombine, u8x16, u8x64};

use super::traced::across_lanes;
use super::{Floats, Ints, LANES, Packet, Simd};
use crate::Real;
use crate::trace::Words;

/// For each lane, the start of a run of `RUN` elements that is known to lie within a slice. Starts count in
/// steps of `STEP` elements.
#[derive(Clone, Copy)]
pub(super) struct Runs<'a, T, const RUN: usize, const STEP: usize = 1> {
    data: &'a [T],
    starts: &'a Packet<i32>,
}

impl<'a, T: Pod, const RUN: usize, const STEP: usize> Runs<'a, T, RUN, STEP> {
    /// The last start of a run that leaves `slack` more elements after it. Panics if there is no such run.
    #[cfg_attr(optimized, inline(always))]
    fn last_start(data: &[T], slack: usize) -> u32 {
        let last =
            data.len().checked_sub(RUN.saturating_add(slack)).expect("gathering from too short a slice");
        (last / STEP).min(u32::MAX as usize) as u32
    }

    /// Panics if a start is out of range. The loads need not wait for this test, as they must for a limit.
    #[cfg_attr(optimized, inline(always))]
    pub fn checked<S: Simd>(data: &'a [T], slack: usize, starts: &'a Packet<i32>) -> Self {
        let last = Self::last_start(data, slack);
        assert!(!starts.load::<S>().exceeds_unsigned(last).any(), "gathering from outside a slice");
        Self::trusted::<S>(data, starts)
    }

    /// Keeps the starts in `room`. One that is out of range moves to the last that is not.
    #[cfg_attr(optimized, inline(always))]
    fn limited<S: Simd>(data: &'a [T], starts: Ints<S>, room: &'a mut Packet<i32>) -> Self {
        *room = starts.at_most_unsigned(Self::last_start(data, 0)).store();
        Self::trusted::<S>(data, room)
    }

    #[cfg_attr(optimized, inline(always))]
    fn trusted<S: Simd>(data: &'a [T], starts: &'a Packet<i32>) -> Self {
        across_lanes::<S>("a gather of texels, or of values that are not 32 bits wide");
        // Taking starts out of a register costs more than the loads that they address, so hide
        // from the compiler that it still has them there.
        Self { data, starts: std::hint::black_box(starts) }
    }

    /// [`checked`](Self::checked) runs, and also those that lie `below` elements after them.
    #[cfg_attr(optimized, inline(always))]
    pub fn in_two_rows<S: Simd>(data: &'a [T], below: usize, starts: &'a Packet<i32>) -> [Self; 2] {
        let upper = Self::checked::<S>(data, below, starts);
        [upper, Self { data: &data[below..], ..upper }]
    }

    /// One lane's run, as a `U` of the same size.
    #[cfg_attr(optimized, inline(always))]
    #[allow(unsafe_code)]
    pub fn get<U: Pod>(&self, lane: usize) -> U {
        const { assert!(size_of::<U>() == RUN * size_of::<T>()) };
        // SAFETY: the constructors checked or limited every start, so the run is inside `data`, and any
        // bytes are a `U`. One vector operation stands in for 16 or 32 compares and branches.
        unsafe {
            self.data.as_ptr().add(self.starts[lane] as u32 as usize * STEP).cast::<U>().read_unaligned()
        }
    }

    /// The 16-byte runs of lanes `first`, `first + 4`, `first + 8` and `first + 12`, side by side.
    #[cfg_attr(optimized, inline(always))]
    pub fn every_fourth<S: Simd>(&self, first: usize) -> u8x64<S::Token> {
        let token = S::token();
        let a = u8x16::load_array(token, self.get(first));
        let b = u8x16::load_array(token, self.get(first + 4));
        let c = u8x16::load_array(token, self.get(first + 8));
        let d = u8x16::load_array(token, self.get(first + 12));
        a.combine(b).combine(c.combine(d))
    }

    /// Each lane's 16-byte run, as four floats.
    #[cfg_attr(optimized, inline(always))]
    fn floats<S: Simd>(&self) -> [Floats<S>; 4] {
        Floats::transpose_quads([
            Floats(self.every_fourth::<S>(0).bitcast()),
            Floats(self.every_fourth::<S>(1).bitcast()),
            Floats(self.every_fourth::<S>(2).bitcast()),
            Floats(self.every_fourth::<S>(3).bitcast()),
        ])
    }
}

/// `data[index]` in each lane. An index out of range reads the last value.
///
/// # Panics
/// If `data` is empty.
#[cfg_attr(optimized, inline(always))]
pub fn gather<S: Simd, T: Pod>(data: &[T], index: Ints<S>) -> Packet<T> {
    if S::IS_TRACED
        && size_of::<T>() == 4
        && let Ok(words) = bytemuck::try_cast_slice(data)
    {
        let [word] = Words::of(words).at(index.traced());
        let is_float = TypeId::of::<T>() == TypeId::of::<f32>();
        let marker =
            if is_float { word.store()[0].to_ne_bytes() } else { word.to_bits().store()[0].to_ne_bytes() };
        return Packet::splat(bytemuck::pod_read_unaligned(&marker));
    }
    let mut room = Packet::default();
    let runs = Runs::<T, 1>::limited(data, index, &mut room);
    let mut values = Packet::splat(T::zeroed());
    for lane in 0..LANES {
        values[lane] = runs.get(lane);
    }
    values
}

/// The four values from `data[start]` on, in each lane. A start out of range reads the last four.
///
/// # Panics
/// If `data` has fewer than four values.
#[cfg_attr(optimized, inline(always))]
pub fn gather4<S: Simd>(data: &[f32], start: Ints<S>) -> [Floats<S>; 4] {
    if S::IS_TRACED {
        return Words::of(bytemuck::cast_slice(data)).at(start.traced()).map(Floats::generic);
    }
    let mut room = Packet::default();
    Runs::<f32, 4>::limited(data, start, &mut room).floats()
}

/// [`gather4`] from `data[WIDTH · record]` on. It is the quicker where the numbers are already in memory.
///
/// # Panics
/// If any four values reach outside `data`.
#[cfg_attr(optimized, inline(always))]
pub fn gather_records<S: Simd, const WIDTH: usize>(data: &[f32], records: &Packet<i32>) -> [Floats<S>; 4] {
    if S::IS_TRACED {
        let record = records.load::<S>();
        return gather4(data, (1..WIDTH).fold(record, |start, _| start + record));
    }
    Runs::<f32, 4, WIDTH>::checked::<S>(data, 0, records).floats()
}

/// The four-channel texels of a square in each lane, in reading order: `texels[first]`, the one after
/// it, and the two that lie `stride` further.
///
/// # Panics
/// If a square reaches outside `texels`.
#[cfg_attr(optimized, inline(always))]
pub fn gather_square<S: Simd>(
    texels: &[[f32; 4]],
    stride: usize,
    first: &Packet<i32>,
    mut corner: impl FnMut(usize, [Floats<S>; 4]),
) {
    let Runs { starts, .. } = Runs::<_, 1>::checked::<S>(texels, stride.saturating_add(1), first);
    for (number, offset) in [0, 1, stride, stride + 1].into_iter().enumerate() {
        corner(number, Runs::<_, 1> { data: &texels[offset..], starts }.floats());
    }
}

/// Asks for the cache line of `data[index]` ahead of its use. The index may be out of range.
#[cfg_attr(optimized, inline(always))]
pub fn prefetch<T>(data: &[T], index: usize) {
    prefetch_address(data.as_ptr().wrapping_add(index).cast());
}

/// [`prefetch`]es all of a short slice.
#[cfg_attr(optimized, inline(always))]
pub fn prefetch_all<T>(data: &[T]) {
    for line in 0..size_of_val(data).div_ceil(64) {
        prefetch_address(data.as_ptr().cast::<u8>().wrapping_add(64 * line));
    }
}

#[cfg_attr(optimized, inline(always))]
#[allow(unsafe_code, unused_variables)]
fn prefetch_address(address: *const u8) {
    // SAFETY: every x86-64 processor has this instruction, and it never faults.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
}
