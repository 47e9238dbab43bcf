//! Layers, fragments and resolving together, with a "shader" that colours by ID.

use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::prelude::*;
use rastrum_math::nalgebra::Vector4;
use rastrum_math::{Packet, Rgb, Rgba, Simd, SimdLevel, Triangles, dispatch};
use rastrum_raster::{
    BLOCKS, Blending, Fragments, Group, Layers, Rasterizer, Samples, Shaded, Tile, block_origin,
};

use crate::oracle::drawn;

/// The first triangles are opaque, and the rest translucent.
const OPAQUE: usize = 3;

fn color(id: usize) -> Rgba {
    Rgba::new(
        (id % 3) as f32 / 2.0,
        (id % 5) as f32 / 4.0,
        (id % 7) as f32 / 6.0,
        if id < OPAQUE { 1.0 } else { 0.3 },
    )
}

#[inline(always)]
fn resolve<S: Simd>(
    _: S,
    fragments: &Fragments,
    block: usize,
    samples: Samples,
    shaded: &Shaded,
) -> Rgba<Packet> {
    fragments.resolve::<S>(block, samples, shaded).over(Rgba::TRANSPARENT.broadcast()).store()
}

fn blocks(rasterizer: &Rasterizer, triangles: &[[Vector4<f32>; 3]]) -> Vec<Rgba<Packet>> {
    let (mut tile, mut layers, mut fragments) = (Tile::default(), Layers::default(), Fragments::default());
    let [mut opaque, mut translucent] = [Vec::new(), Vec::new()];
    rasterizer.set_up(&Triangles::pack(&triangles[..OPAQUE], 0), &mut opaque);
    rasterizer.set_up(&Triangles::pack(&triangles[OPAQUE..], OPAQUE as i32), &mut translucent);
    tile.reset(rasterizer, [0, 0]);
    tile.draw(&opaque);
    layers.draw(&tile, &translucent);
    layers.sort(&tile);

    let mut resolved = Vec::new();
    while resolved.len() < BLOCKS {
        let group = |id: i32| Group {
            index: id as usize / OPAQUE,
            ids: id - id % OPAQUE as i32..id - id % OPAQUE as i32 + OPAQUE as i32,
        };
        let blocks = fragments.gather(&tile, &layers, true, resolved.len(), group);
        let mut shaded = Shaded::default();
        for (ids, place) in (0..fragments.packet_count()).map(|packet| fragments.ids(packet)).zip(0..) {
            shaded.colors.push(Rgba::from_fn(|lane| color(ids[lane] as usize)));
            shaded
                .places
                .push((place, if (ids[0] as usize) < OPAQUE { Blending::Opaque } else { Blending::Alpha }));
        }
        resolved.extend(blocks.map(|block| dispatch!(rasterizer.simd, simd => resolve(simd, &fragments, block, rasterizer.samples, &shaded))));
    }
    resolved
}

proptest! {
    #![proptest_config(crate::seeded(16))]

    #[test]
    fn layers_blend_in_depth_order_at_every_sample(
        corners in vec(uniform3((-1.5_f32..1.5, -1.5_f32..1.5, 0_f32..1.0)), OPAQUE + 1..70),
        samples in proptest::sample::select(vec![Samples::One, Samples::Four]),
    ) {
        let triangles: Vec<_> = corners.iter().map(|corners| corners.map(|(x, y, z)| Vector4::new(x, y, z, 1.0))).collect();
        assert_blended_in_order(&triangles, samples);
    }
}

/// So many surfaces cross in each block that the sorting network is needed.
#[test]
fn a_deep_tangle_of_layers_blends_in_depth_order() {
    let wall = |id: u32| {
        let slope = |step: u32| (id * step % 211) as f32 / 211.0 - 0.5;
        // Nearly all walls cross between the first two pixels, where x = −31/32.
        let corner =
            |x: f32, y: f32| Vector4::new(x, y, slope(47) * (x + 0.96875) + slope(89) * (y - 0.9) / 8.0, 1.0);
        let right = if id < OPAQUE as u32 { -1.0 } else { -0.6 };
        [corner(-1.0, 0.6 + slope(13) / 2.0), corner(right, 1.0), corner(-1.0, 1.0)]
    };
    assert_blended_in_order(&(0..203).map(wall).collect::<Vec<_>>(), Samples::Four);
}

fn assert_blended_in_order(triangles: &[[Vector4<f32>; 3]], samples: Samples) {
    let mut rasterizer = Rasterizer::new(64, 64).unwrap();
    rasterizer.samples = samples;
    let alone: Vec<_> = triangles.iter().map(|triangle| drawn(rasterizer, &[*triangle])).collect();
    let sample_color = |x, y, sample| {
        let mut hits: Vec<_> = alone
            .iter()
            .enumerate()
            .filter_map(|(id, buffer)| Some((buffer.sample(x, y, sample)?.nearness, id)))
            .collect();
        hits.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        hits.iter().fold(Rgba::TRANSPARENT, |behind, &(_, id)| {
            behind.lerp(Rgb::with_alpha(color(id).rgb(), 1.0), color(id).a)
        })
    };
    let ours = blocks(&rasterizer, triangles);
    for (block, lane) in (0..BLOCKS).flat_map(|block| (0..16).map(move |lane| (block, lane))) {
        let [x, y] = block_origin(block);
        let all = (0..samples.count())
            .map(|sample| sample_color((x + lane % 4) as u32, (y + lane / 4) as u32, sample));
        let error = all.fold(Rgba::TRANSPARENT, |sum, color| sum + color) / samples.count() as f32
            - ours[block].lane(lane);
        assert!(error.to_array().iter().all(|error| error.abs() < 1e-5), "{error:?} in block {block}");
    }
    for simd in SimdLevel::available() {
        rasterizer.simd = simd;
        assert!(blocks(&rasterizer, triangles) == ours);
    }
}
