//! Layers, cut-outs and resolving.

use proptest::array::uniform3;
use proptest::collection::vec;
use proptest::prelude::*;
use rastrum_math::nalgebra::Vector4;
use rastrum_math::{Rgb, Rgba, SimdLevel, Triangles};
use rastrum_raster::{
    BLOCKS, Blending, Cutouts, Group, Interpolation, Locator, PackedFragments, Rasterizer, Samples, Shaded,
    block_origin,
};

use crate::oracle::{clip_space, covers, drawn, pixels, table, text, wall};
use crate::shading::{block_and_lane, first_tile, pixel, set_up, shaded_blocks};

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

#[test]
fn two_crossing_panes_blend_in_the_order_of_each_side() {
    let colors =
        [Rgba::new(0.0, 0.0, 1.0, 1.0), Rgba::new(1.0, 0.0, 0.0, 0.5), Rgba::new(0.0, 1.0, 0.0, 0.5)];
    let walls = [wall([0.1, 0.1]), wall([0.9, 0.3]), wall([0.3, 0.9])];
    let blocks = shaded_blocks(&Rasterizer::new(6, 1).unwrap(), &walls, 1, |id| colors[id]);

    // The nearer pane gives a half, the other half of the rest, and the wall what is left.
    assert_eq!(pixel(&blocks, 0, 0), Rgba::new(0.5, 0.25, 0.25, 1.0));
    assert_eq!(pixel(&blocks, 5, 0), Rgba::new(0.25, 0.5, 0.25, 1.0));
    insta::assert_snapshot!(table(6, 4, |x, channel| pixel(&blocks, x, 0).to_array()[channel as usize]));
}

#[test]
fn each_pattern_resolves_an_edge_to_its_share_of_samples() {
    let mut rasterizer = Rasterizer::new(8, 2).unwrap();
    let wedge = [[0, 512], [2048, 512], [2048, 0]];

    let mut report = String::new();
    for (samples, counted) in [(Samples::One, 1), (Samples::Four, 4), (Samples::FourAndCenter, 4)] {
        rasterizer.samples = samples;
        let blocks = shaded_blocks(&rasterizer, &[clip_space(&rasterizer, wedge, 0.5)], 1, |_| Rgba::WHITE);

        for (x, y) in pixels(0..8, 0..2) {
            let is_covered = |[right, down]: &&[i32; 2]| {
                covers(wedge, [x as i32 * 256 + right, y as i32 * 256 + down].map(i64::from))
            };
            let covered = samples.positions()[..counted].iter().filter(is_covered).count();
            assert_eq!(pixel(&blocks, x, y), Rgba::splat(covered as f32 / counted as f32));
        }

        let sample_at =
            |x, y| samples.positions().iter().position(|at| *at == [x as i32 * 32, y as i32 * 32]);
        let pattern = text(8, 8, |x, y| sample_at(x, y).map(|sample| sample as u32));
        report += &format!("{samples:?}\n{pattern}\n{}\n", table(8, 2, |x, y| pixel(&blocks, x, y).r));
    }
    insta::assert_snapshot!(report);
}

#[test]
fn what_is_behind_a_cutout_shows_through_its_holes() {
    let rasterizer = Rasterizer::new(12, 6).unwrap();
    let fence = [wall([0.8, 0.8])];
    let is_hole = |x: u32, y: u32| !x.is_multiple_of(4) && !y.is_multiple_of(3);

    let mut tile = first_tile(&rasterizer, &[wall([0.2, 0.2])]);
    let mut cutouts = Cutouts::default();
    cutouts.layers.draw(&tile, &set_up(&rasterizer, &fence, 1));
    let mut fragments = PackedFragments::default();
    let blocks = fragments.gather(&tile, &cutouts.layers, false, 0, |_| Group { index: 0, ids: 1..2 });

    let mut locator = Locator::default();
    locator.start(rasterizer.simd, &fragments, &crate::shading::packets(&fragments), 1);
    locator.set_up(&rasterizer, [0, 0], &Triangles::pack(&fence, 1), Interpolation::Perspective, false);

    let mut shaded = Shaded::default();
    for at in locator.fragments() {
        let alpha = |lane: usize| f32::from(!is_hole(at.pixels.x[lane] as u32, at.pixels.y[lane] as u32));
        shaded.colors.push(Rgba::from_fn(|lane| Rgb::WHITE.with_alpha(alpha(lane))));
        shaded.blendings.push(Blending::Opaque);
    }
    cutouts.discard(&tile, &fragments, blocks, &shaded);
    cutouts.commit(&mut tile, None);

    let id = |x, y| {
        let (block, lane) = block_and_lane(x, y);
        tile.block(block)[0].ids[lane] as u32
    };
    assert!(pixels(0..12, 0..6).all(|(x, y)| id(x, y) == u32::from(!is_hole(x, y))));
    insta::assert_snapshot!(text(12, 6, |x, y| Some(id(x, y))));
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

/// Stacks are blended pair by pair up to some depth, and sorted beyond it.
#[test]
fn stacks_on_either_side_of_being_sorted_blend_in_order() {
    let sheet = |id: u32| {
        let z = (id * 47 % 211) as f32 / 211.0 - 0.5;
        let right = if id < OPAQUE as u32 { -1.0 } else { -0.8 };
        [[-1.0, 0.8], [right, 1.0], [-1.0, 1.0]].map(|[x, y]| Vector4::new(x, y, z, 1.0))
    };
    for (samples, deepest_unsorted) in [(Samples::One, 40), (Samples::Four, 16)] {
        for depth in deepest_unsorted - 1..=deepest_unsorted + 2 {
            assert_blended_in_order(&(0..OPAQUE as u32 + depth).map(sheet).collect::<Vec<_>>(), samples);
        }
    }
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
    let ours = shaded_blocks(&rasterizer, triangles, OPAQUE, color);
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
        assert!(shaded_blocks(&rasterizer, triangles, OPAQUE, color) == ours);
    }
}
