//! Writes a formula once, and runs it on one number and on 16 at a time.

use rastrum_math::{Packet, Real, Simd, SimdLevel, dispatch};

#[inline(always)]
fn bell<R: Real>(x: R) -> R {
    (-x.squared()).exp2()
}

#[inline(always)]
fn bells<S: Simd>(_: S, xs: &Packet) -> Packet {
    bell(xs.load::<S>()).store()
}

fn main() {
    let xs = Packet::from_fn(|lane| lane as f32 / 3.0 - 2.5);
    let one_by_one = Packet::from_fn(|lane| bell(xs[lane]));
    for (x, y) in xs.iter().zip(*one_by_one) {
        println!("{x:5.2} {}", "#".repeat((y * 60.0) as usize));
    }
    for level in SimdLevel::available() {
        let at_once = dispatch!(level, simd => bells(simd, &xs));
        println!("{} gives the same bits: {}", level.name(), at_once == one_by_one);
    }
}
