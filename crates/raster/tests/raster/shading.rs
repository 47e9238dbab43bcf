//! One tile from triangles to colours, with a "shader" that colours by ID.

use rastrum_math::nalgebra::Vector4;
use rastrum_math::{Packet, Rgba, Simd, Triangles, dispatch};
use rastrum_raster::{
    BLOCKS, BLOCKS_ACROSS, Blender, Blending, FragmentPacket, Group, Layers, PackedFragments, Rasterizer,
    Samples, ScreenTriangles, Shaded, ShadedBlock, Tile,
};

pub fn set_up(
    rasterizer: &Rasterizer,
    triangles: &[[Vector4<f32>; 3]],
    first_id: usize,
) -> Vec<ScreenTriangles> {
    let mut screen = Vec::new();
    rasterizer.set_up(&Triangles::pack(triangles, first_id as i32), &mut screen);
    screen
}

/// The picture's first tile, with some opaque triangles.
pub fn first_tile(rasterizer: &Rasterizer, triangles: &[[Vector4<f32>; 3]]) -> Tile {
    let mut tile = Tile::default();
    tile.reset(rasterizer, [0, 0]);
    tile.draw(&set_up(rasterizer, triangles, 0));
    tile
}

/// The blocks of the first tile. The first `opaque` triangles are opaque, and the rest translucent.
pub fn shaded_blocks(
    rasterizer: &Rasterizer,
    triangles: &[[Vector4<f32>; 3]],
    opaque: usize,
    color: impl Fn(usize) -> Rgba,
) -> Vec<Rgba<Packet>> {
    let tile = first_tile(rasterizer, &triangles[..opaque]);
    let mut layers = Layers::default();
    layers.draw(&tile, &set_up(rasterizer, &triangles[opaque..], opaque));
    layers.sort(&tile);

    // Groups are runs of `opaque` triangles.
    let run = opaque as i32;
    let group = |id: i32| Group { index: (id / run) as usize, ids: id / run * run..(id / run + 1) * run };

    let mut fragments = PackedFragments::default();
    let mut resolved = Vec::new();
    while resolved.len() < BLOCKS {
        let blocks = fragments.gather(&tile, &layers, true, resolved.len(), group);

        let mut shaded = Shaded::default();
        for ids in packets(&fragments).into_iter().map(|packet| fragments.ids(packet)) {
            shaded.colors.push(Rgba::from_fn(|lane| color(ids[lane] as usize)));
            shaded.blendings.push(if ids[0] < run { Blending::Opaque } else { Blending::Alpha });
        }

        for block in blocks.step_by(BLOCKS_ACROSS).flat_map(|first| fragments.row(first, &shaded)) {
            resolved
                .push(dispatch!(rasterizer.simd, simd => resolve(simd, block, &layers, rasterizer.samples)));
        }
    }
    resolved
}

/// All of them, in the order of shading.
pub fn packets(fragments: &PackedFragments) -> Vec<FragmentPacket> {
    fragments.groups().flat_map(|(_, packets)| packets).copied().collect()
}

#[inline(always)]
fn resolve<S: Simd>(_: S, block: ShadedBlock, layers: &Layers, samples: Samples) -> Rgba<Packet> {
    Blender::default().resolve::<S>(block, layers, samples).over(Rgba::TRANSPARENT.broadcast()).store()
}

/// The block and the lane of a pixel of the first tile.
pub fn block_and_lane(x: u32, y: u32) -> (usize, usize) {
    let [x, y] = [x as usize, y as usize];
    (y / 4 * BLOCKS_ACROSS + x / 4, y % 4 * 4 + x % 4)
}

pub fn pixel(blocks: &[Rgba<Packet>], x: u32, y: u32) -> Rgba {
    let (block, lane) = block_and_lane(x, y);
    blocks[block].lane(lane)
}
