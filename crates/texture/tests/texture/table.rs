use rastrum_math::{Packet, Simd, SimdLevel, Vec2, dispatch};
use rastrum_texture::Table;

#[inline(always)]
fn sample<S: Simd>(_: S, table: &Table<2>, at: &Vec2<Packet>) -> [Packet; 2] {
    let [first, second] = table.sample::<S, 2>(at.load());
    [first.store(), second.store()]
}

#[test]
fn a_table_keeps_bilinear_functions_up_to_its_edges() {
    let functions = |x: f32, y: f32| [1.0 + x * y, 3.0 * x - y];
    let table =
        Table::from_fn(|x, y| [0, 1].map(|result| Packet::from_fn(|lane| functions(x[lane], y)[result])));
    let at = Vec2::from_fn(|lane| Vec2::new(lane as f32 * 0.083 - 0.1, (lane * 7 % 16) as f32 * 0.079 - 0.1));

    for level in SimdLevel::available() {
        let [first, second] = dispatch!(level, simd => sample(simd, &table, &at));
        for lane in 0..16 {
            let wanted = functions(at.x[lane].clamp(0.0, 1.0), at.y[lane].clamp(0.0, 1.0));
            assert!((first[lane] - wanted[0]).abs() < 1e-5 && (second[lane] - wanted[1]).abs() < 1e-5);
        }
    }
}
