use std::panic::{AssertUnwindSafe, catch_unwind};

use rastrum_math::{BATCH, Barycentrics, Corners, Floats, LANES, Packet, Simd, SimdLevel, Vec2, dispatch};

#[inline(always)]
fn set<S: Simd>(_: S, corners: &mut Corners<1>, first: usize, corner: usize, values: &Packet) {
    corners.set(first, corner, values.load::<S>());
}

#[inline(always)]
fn get<S: Simd>(_: S, corners: &Corners<1>, triangle: usize, corner: usize) -> f32 {
    let weights = Vec2::new(f32::from(corner == 1), f32::from(corner == 2)).to_packet();
    let at = Barycentrics { weights, first: triangle, uniform: true, ..Barycentrics::default() };
    corners.interpolate::<S, Floats<S>>(&at).store()[0]
}

#[test]
fn setting_triangles_past_a_batch_panics_and_changes_none() {
    let value = |triangle: usize, corner: usize| (3 * triangle + corner) as f32;
    let last = (BATCH - 1) * LANES;
    for level in SimdLevel::available() {
        let mut corners = Corners::default();
        for first in (0..=last).step_by(LANES) {
            for corner in 0..3 {
                let values = Packet::from_fn(|lane| value(first + lane, corner));
                dispatch!(level, simd => set(simd, &mut corners, first, corner, &values));
            }
        }

        for first in [last + 1, last + LANES, last + 2 * LANES, usize::MAX] {
            for corner in 0..3 {
                let run =
                    || dispatch!(level, simd => set(simd, &mut corners, first, corner, &Packet::splat(-1.0)));
                assert!(catch_unwind(AssertUnwindSafe(run)).is_err(), "from triangle {first}");
            }
        }

        for triangle in 0..BATCH * LANES {
            for corner in 0..3 {
                assert_eq!(
                    dispatch!(level, simd => get(simd, &corners, triangle, corner)),
                    value(triangle, corner)
                );
            }
        }
        let read_past = || dispatch!(level, simd => get(simd, &corners, BATCH * LANES, 0));
        assert!(catch_unwind(AssertUnwindSafe(read_past)).is_err());
    }
}
