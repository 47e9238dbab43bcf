//! Recording lane code. That a GPU computes the same is tested with the renderer.

use rastrum_math::trace::{self, Port, Recording, Resident, TraceError, Traced};
use rastrum_math::{Floats, Ints, Real, Simd, SimdLevel, dispatch, gather};

type Lane = Floats<Traced>;

fn recorded(resident: &[Resident], formula: impl FnOnce(Lane) -> Lane) -> Result<Recording, TraceError> {
    trace::record(resident, || trace::output(Port::new("y"), formula(trace::input(Port::new("x")))))
}

#[test]
fn other_uniforms_give_the_same_graph() {
    let with = |a: f32, b: f32| recorded(&[], |x| x * a + b).unwrap();
    let [first, second] = [with(2.0, 3.0), with(1.0, 1.0)];
    assert!(first.graph == second.graph);
    assert_eq!(first.words, [2.0, 3.0].map(f32::to_bits));
    assert!(first.graph != recorded(&[], |x| x * 2.0 - 3.0).unwrap().graph);
}

/// It takes every operation that a rehearsal works out.
#[inline(always)]
fn medley<S: Simd>(_: S, x: f32) -> Floats<S> {
    let x = Floats::<S>::from(x);
    let y = ((x * x + 1.5).sqrt() - x.abs() / 3.0).max(-x).min(x.floor() + 9.0);
    let [i, j] = [(x * 100.0).to_int(), (y * 100.0).round_to_int()];
    let k = ((i * j + 7) ^ (-i << 3)) & ((j - i) >> 1 | 0x55);
    let is_odd = (x.less(y) ^ i.at_least(3)) & !(k.equals(0) | x.at_most(-2.0)) | j.greater(150);
    let looked_up = gather(&[2.0, 3.0, 5.0], i >> 6).load::<S>();
    Ints::select(is_odd, k.min(i), k.max(j)).to_float() + Floats::from_bits(y.to_bits() + 1) * looked_up
}

#[test]
fn a_rehearsal_comes_to_the_processors_numbers() {
    for x in (-30..30).map(|step| step as f32 * 0.137) {
        let expected = dispatch!(SimdLevel::best(), simd => medley(simd, x).store()[0]);
        assert_eq!(trace::rehearse(|| trace::value(medley(Traced, x))), Ok(expected), "at {x}");
    }
}

#[test]
fn a_node_passes_through_memory() {
    let direct = recorded(&[], |x| x.sqrt()).unwrap();
    let stored = recorded(&[], |x| x.store().load::<Traced>().sqrt()).unwrap();
    assert!(direct.graph == stored.graph);
}

#[test]
fn work_across_lanes_is_refused_by_name() {
    let failure = |formula: fn(Lane) -> Lane| recorded(&[], formula).err();
    assert_eq!(failure(|x| x.largest().into()), Some(TraceError::AcrossLanes("`largest`")));
    assert_eq!(failure(|x| f32::from(x.less(0.0).bits()).into()), Some(TraceError::AcrossLanes("`bits`")));
    assert_eq!(failure(|x| (x.store()[0] + 1.0).into()), Some(TraceError::SingleLanes));
    assert!(matches!(failure(|_| Ints::lane_numbers().to_float()), Some(TraceError::AcrossLanes(_))));
}

#[test]
fn a_loop_that_waits_for_the_lanes_ends_in_an_error() {
    let halve = |mut x: Lane| {
        while x.greater(1.0).any() {
            x *= 0.5;
        }
        x
    };
    assert_eq!(recorded(&[], halve).err(), Some(TraceError::TooLong));
}

#[test]
fn only_a_table_that_is_not_resident_is_copied() {
    let table = [1.0_f32, 2.0, 3.0];
    let addresses = table.as_ptr().addr()..table.as_ptr_range().end.addr();
    let words = |resident| recorded(resident, |x| gather(&table[1..], x.to_int()).load()).unwrap().words;
    // The uniforms are the first index and the number of the last.
    assert_eq!(words(&[]), [0, 1, 2.0_f32.to_bits(), 3.0_f32.to_bits()]);
    assert_eq!(words(&[Resident { addresses, place: 70 }]), [71, 1]);
}

#[test]
fn turns_that_are_alike_print_as_a_loop() {
    let series = |is_odd_one: fn(u8) -> bool| {
        let horner = |x: Lane| {
            let mut sum = x;
            for k in 0..6 {
                trace::turn::<Traced>();
                sum = if is_odd_one(k) { sum * x - f32::from(k) } else { sum * x + f32::from(k) };
            }
            trace::turn::<Traced>();
            sum
        };
        recorded(&[], horner).unwrap().graph.wgsl("series")
    };
    insta::assert_snapshot!(series(|_| false));
    assert!(!series(|k| k == 3).contains("for ("));
}
