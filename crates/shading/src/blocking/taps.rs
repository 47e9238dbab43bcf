//! The pixels at which a horizon is searched for.
//!
//! All pixels of a row take the same taps, so that a tap for 16 of them is one load. Each of eight rows
//! takes others, and a blur over eight rows then leaves no trace of either.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use rastrum_math::{Real, Vec2};

/// The directions round a pixel fall into this many sectors, of which a row searches every second.
pub const SECTORS: usize = 16;

/// The taps repeat after this many rows.
pub const PHASES: usize = 8;

/// No search goes further, in pixels.
pub const LONGEST_REACH: f32 = 448.0;

/// Each tap of a sector lies this many times as far out as the last.
const GROWTH: f32 = 1.6;

/// One pixel of a search.
#[derive(Clone, Copy, PartialEq)]
pub struct Tap {
    pub offset: [i32; 2],
    /// One over how far it lies along its sector.
    pub nearness: f32,
    /// How far it lies to the right of that line, over how far along.
    pub aside: f32,
}

/// The unit vector, right and down, at so many sectors from the x axis.
pub fn direction(sectors: f32) -> Vec2 {
    let angle = sectors * (TAU / SECTORS as f32);
    Vec2::new(Real::cos(angle), Real::sin(angle))
}

/// A sector's number, and its taps, the nearest first.
type Search = (usize, Vec<Tap>);

/// Those of a row.
pub fn searches(row: usize) -> &'static [Search] {
    static ALL: LazyLock<[Vec<Search>; PHASES]> = LazyLock::new(|| {
        std::array::from_fn(|phase| {
            (phase % 2..SECTORS).step_by(2).map(|sector| (sector, taps(sector, phase / 2))).collect()
        })
    });
    &ALL[row % PHASES]
}

/// The four `turns` of a sector split its width, and the gaps between its taps, evenly.
fn taps(sector: usize, turn: usize) -> Vec<Tap> {
    let along = direction(sector as f32);
    let toward = direction(sector as f32 + [-0.125, 0.375, -0.375, 0.125][turn]);
    let first = Real::pow(GROWTH, Real::fract(turn as f32 / 4.0 + sector as f32 * 0.382));

    let tap = |distance: f32| {
        let offset = (toward * distance).to_array().map(f32::round);
        let nearness = Vec2::from(offset).dot(along).recip();
        let aside = Vec2::from(offset).dot(Vec2::new(-along.y, along.x)) * nearness;
        Tap { offset: offset.map(|pixels| pixels as i32), nearness, aside }
    };
    let distances = std::iter::successors(Some(first), |distance| Some(distance * GROWTH));
    let mut taps: Vec<_> = distances.take_while(|&distance| distance <= LONGEST_REACH).map(tap).collect();
    taps.dedup();
    taps
}
