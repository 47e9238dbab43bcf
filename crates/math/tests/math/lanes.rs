use arrayvec::ArrayVec;
use proptest::prelude::*;
use rastrum_math::{
    Floats, Mask, Packet, Real, Simd, SimdLevel, TexelSum, dispatch, gather, gather_records, gather4,
    linear_to_srgb,
};

#[inline(always)]
fn formulas<R: Real>(x: R, y: R) -> [R; 11] {
    let angle = x.clamp(-1e6, 1e6);
    let base = x.abs().clamp(0.0, 1e30);
    [
        x * y + x / y,
        x.min(y),
        x.max(y),
        x.floor(),
        base.sqrt(),
        x.exp2(),
        base.log2(),
        angle.sin(),
        x.atan2(y),
        linear_to_srgb(x),
        R::from_int(angle.to_int()),
    ]
}

#[inline(always)]
fn formulas_on_lanes<S: Simd>(_: S, x: &Packet, y: &Packet) -> [Packet; 11] {
    formulas(x.load::<S>(), y.load()).map(Floats::store)
}

#[inline(always)]
fn permutations<S: Simd>(_: S, values: &Packet, index: &Packet<i32>, bits: u16) -> [Packet; 3] {
    let lanes = values.load::<S>();
    let mask = Mask::from_bits(bits);
    [
        Floats::<S>::lookup(&values.0, index.load()).store(),
        lanes.compress(mask).store(),
        lanes.compress(mask).expand(mask).store(),
    ]
}

#[inline(always)]
fn gathers<S: Simd>(_: S, data: &[f32], index: &Packet<i32>) -> (Packet, [Packet; 4]) {
    (gather(data, index.load::<S>()), gather4(data, index.load::<S>()).map(Floats::store))
}

#[inline(always)]
fn texel_sums<S: Simd>(
    _: S,
    wide: &[[u16; 4]],
    narrow: &[[u8; 4]],
    left: &Packet<i32>,
    weights: &Packet<i32>,
) -> [Packet; 4] {
    let mut sum = TexelSum::<S>::zero();
    sum.add_wide(wide, 3, left, [weights.load(), 0.into()]);
    sum.add_narrow(narrow, 3, left, [0.into(), weights.load()]);
    sum.finish().map(Floats::store)
}

#[inline(always)]
fn records<S: Simd>(_: S, data: &[f32], numbers: &Packet<i32>) -> [Packet; 4] {
    gather_records::<S, 3>(data, numbers).map(Floats::store)
}

#[inline(always)]
fn listed<S: Simd>(_: S, values: &Packet<i32>, bits: u16) -> (Packet<i32>, Vec<i32>) {
    let mut list = ArrayVec::<i32, 17>::from_iter([-1]);
    values.load::<S>().append_to(Mask::from_bits(bits), &mut list);
    (values.first_equal_lanes::<S>().store(), list.to_vec())
}

#[test]
fn a_record_outside_the_slice_is_not_read() {
    // The last whole run of four starts at record 5.
    let data = [0.0; 19];
    for (level, number) in
        SimdLevel::available().flat_map(|level| [6, -1, i32::MAX].map(|number| (level, number)))
    {
        let numbers = Packet::from_fn(|lane| if lane == 11 { number } else { 5 });
        assert!(
            std::panic::catch_unwind(|| dispatch!(level, simd => records(simd, &data, &numbers))).is_err()
        );
    }
}

fn awkward() -> impl Strategy<Value = f32> {
    prop_oneof![
        -4_f32..4.0,
        proptest::num::f32::ANY,
        proptest::sample::select(vec![0.0, -0.0, 1.0, f32::NAN])
    ]
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn lanes_give_the_bits_of_scalars_on_every_instruction_set(x in [awkward(), awkward()], y in proptest::array::uniform16(awkward())) {
        let (x, y) = (Packet::from_fn(|lane| x[lane % 2]), Packet(y));
        let bits = |value: f32| if value.is_nan() { 0x7fc0_0000 } else { value.to_bits() };
        for level in SimdLevel::available() {
            let packets = dispatch!(level, simd => formulas_on_lanes(simd, &x, &y));
            for lane in 0..16 {
                prop_assert_eq!(packets.map(|packet| bits(packet[lane])), formulas(x[lane], y[lane]).map(bits));
            }
        }
    }

    #[test]
    fn elementary_functions_keep_their_bounds(x in -10_f32..10.0, y in -10_f32..10.0, base in 0.5_f32..1.0) {
        let error = |ours: f32, exact: f64| (f64::from(ours) - exact).abs();
        let wide_x = f64::from(x);
        let wide_y = f64::from(y);
        prop_assert!(error(Real::exp2(x), libm::exp2(wide_x)) < 4e-6 * libm::exp2(wide_x));
        prop_assert!(error(Real::log2(x.abs()), libm::log2(wide_x.abs())) < 1e-5);
        prop_assert!(error(Real::sin(x), libm::sin(wide_x)) < 3e-6);
        prop_assert!(error(Real::cos(x), libm::cos(wide_x)) < 3e-6);
        prop_assert!(error(Real::atan2(y, x), libm::atan2(wide_y, wide_x)) < 3e-6);
        prop_assert!(error(base.pow(y.abs() * 100.0), libm::pow(base.into(), wide_y.abs() * 100.0)) < 2e-5);
    }

    #[test]
    fn permutations_move_the_right_lanes(index in proptest::array::uniform16(0..16), bits: u16) {
        let values = Packet::from_fn(|lane| lane as f32 + 1.0);
        let chosen = |lane: &usize| bits >> lane & 1 == 1;
        let front: Vec<f32> = (0..16).filter(chosen).map(|lane| values[lane]).collect();
        for level in SimdLevel::available() {
            let [found, compressed, restored] = dispatch!(level, simd => permutations(simd, &values, &Packet(index), bits));
            prop_assert_eq!(found.0, index.map(|index| index as f32 + 1.0));
            prop_assert_eq!(compressed, Packet::from_fn(|lane| front.get(lane).copied().unwrap_or(0.0)));
            prop_assert_eq!(restored, Packet::from_fn(|lane| if chosen(&lane) { values[lane] } else { 0.0 }));
        }
    }

    #[test]
    fn gathers_stay_inside_the_slice(index in proptest::array::uniform16(prop_oneof![0..24, any::<i32>()])) {
        let data: Vec<f32> = (0..20).map(|value| value as f32).collect();
        for level in SimdLevel::available() {
            let (single, runs) = dispatch!(level, simd => gathers(simd, &data, &Packet(index)));
            prop_assert_eq!(single.0, index.map(|index| index.cast_unsigned().min(19) as f32));
            for (step, run) in (0..).zip(runs) {
                prop_assert_eq!(run.0, index.map(|index| (index.cast_unsigned().min(16) + step) as f32));
            }
        }
    }

    #[test]
    fn records_are_gathered_whole(numbers in proptest::array::uniform16(0..6)) {
        let data: Vec<f32> = (0..19).map(|value| value as f32).collect();
        for level in SimdLevel::available() {
            for (step, run) in (0..).zip(dispatch!(level, simd => records(simd, &data, &Packet(numbers)))) {
                prop_assert_eq!(run.0, numbers.map(|number| (3 * number + step) as f32));
            }
        }
    }

    #[test]
    fn repeats_are_found_and_chosen_lanes_listed(values in proptest::array::uniform16(0..9), bits: u16) {
        let first_equal = values.map(|value| values.iter().position(|&other| other == value).unwrap() as i32);
        let chosen = (0..16).filter(|lane| bits >> lane & 1 == 1).map(|lane| values[lane]);
        let expected = (Packet(first_equal), [-1].into_iter().chain(chosen).collect());
        for level in SimdLevel::available() {
            prop_assert_eq!(&dispatch!(level, simd => listed(simd, &Packet(values), bits)), &expected);
        }
    }

    #[test]
    fn texel_sums_are_exact(
        wide in proptest::array::uniform9(proptest::array::uniform4(0_u16..32768)),
        narrow: [[u8; 4]; 11],
        taps in proptest::array::uniform16((0_usize..5, -2000..16384, -2000..16384)),
    ) {
        let left = Packet(taps.map(|tap| tap.0 as i32));
        let weights = Packet(taps.map(|tap| tap.2 << 16 | tap.1 & 0xffff));
        for level in SimdLevel::available() {
            let sums = dispatch!(level, simd => texel_sums(simd, &wide, &narrow, &left, &weights));
            for (channel, sum) in sums.iter().enumerate() {
                let value = |texel: usize| i32::from(wide[texel][channel]) + i32::from(narrow[texel + 3][channel]);
                prop_assert_eq!(sum.0, taps.map(|(left, a, b)| (value(left) * a + value(left + 1) * b) as f32));
            }
        }
    }
}
