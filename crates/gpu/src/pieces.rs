//! The pieces that the processor's clipper cuts triangles into.
//!
//! The hardware clips by itself, and tells nobody how. The layer of depth must follow the processor's pieces, so
//! the few clusters that reach out of the clip volume go through the processor's vertex stage and clipper too.

use rastrum_geometry::ClusterExtents;
use rastrum_math::{DepthRange, LANES, Vec4, set_bits};
use rastrum_pipeline::PassPicture;
use rastrum_pipeline::plan::Draw;

use crate::list::{Entry, extents};

/// A triangle's ID, and a piece's corners in clip space.
pub const PIECE_WORDS: usize = 1 + 12;

/// Their number, and then the pieces in the order of their IDs. Those of one triangle are a fan.
pub fn table(picture: &PassPicture, entries: &[Entry]) -> Vec<u32> {
    let mut pieces = Vec::new();
    for Entry { draw, ids, .. } in entries.iter().filter(|entry| !entry.ids.is_empty()) {
        // A disc faces the eye, so its depth does not depend on how it is cut.
        if draw.volume.depth != DepthRange::ALL && picture.culler.mesh(draw).point_radius().is_none() {
            clip(picture, draw, |triangle, corners| pieces.push((ids.start + triangle, corners)));
        }
    }
    pieces.sort_by_key(|&(id, _)| id);

    let mut words = vec![pieces.len() as u32];
    for (id, corners) in pieces {
        words.push(id);
        words.extend(corners.iter().flat_map(|corner| corner.to_array()).map(f32::to_bits));
    }
    words
}

/// Shows each piece to `visit`, with the number of its triangle.
fn clip(picture: &PassPicture, draw: &Draw, mut visit: impl FnMut(u32, [Vec4; 3])) {
    let simd = picture.settings.simd;
    let input = picture.culler.vertex_input(draw);
    let mut triangles = Vec::new();
    for cluster in crossing_clusters(picture, draw) {
        triangles.clear();
        picture.culler.vertex_stage(draw).project(
            simd,
            &input,
            input.mesh.clusters().triangles(cluster),
            &mut triangles,
        );
        let whole = triangles.len();
        draw.volume.clip_all(simd, &mut triangles);
        for packet in &triangles[whole..] {
            set_bits(packet.live).for_each(|lane| visit(packet.ids[lane].cast_unsigned(), packet.lane(lane)));
        }
    }
}

/// All of them, if a vertex shader moves the vertices.
fn crossing_clusters(picture: &PassPicture, draw: &Draw) -> Vec<usize> {
    let of_group = |(group, extents): (usize, Option<ClusterExtents>)| {
        let crossing = extents.map_or(u16::MAX, |extents| extents.visible & !extents.inside);
        set_bits(crossing).map(move |lane| LANES * group + lane)
    };
    let count = picture.culler.mesh(draw).clusters().len();
    extents(picture, draw).enumerate().flat_map(of_group).filter(|&cluster| cluster < count).collect()
}
