//! Drawing the edges of triangles over them.

use rastrum_math::{Barycentrics, Packet, Real, Rgba, Simd, SimdLevel, dispatch_or_trace};

use crate::edge_distance;

/// Inks the fragments that lie within half of `width` pixels of their triangle's edges, with a soft border.
pub fn overlay_edges(
    simd: SimdLevel,
    packets: &[Barycentrics],
    ink: Rgba,
    width: f32,
    colors: &mut [Rgba<Packet>],
) {
    dispatch_or_trace!(simd, simd => overlay(simd, packets, ink, width, colors));
}

#[inline(always)]
fn overlay<S: Simd>(_: S, packets: &[Barycentrics], ink: Rgba, width: f32, colors: &mut [Rgba<Packet>]) {
    for (at, color) in packets.iter().zip(colors) {
        let cover = (width / 2.0 + 0.5 - edge_distance::<S>(at)).saturate() * ink.a;
        *color = color.load().lerp(ink.rgb().opaque().broadcast(), cover).store();
    }
}
