//! Flat and Gouraud shading, where colours are interpolated in place of the shader's inputs.

use rastrum_math::{
    Barycentrics, Corners, Floats, LANES, Packet, Real, Rgb, Rgba, Simd, SimdLevel, Vec2, dispatch_or_trace,
    varyings,
};

varyings! {
    /// What shading leaves at a vertex or a face.
    struct Lit<R> { color: Rgba<R>, filter: Rgb<R> }
}

/// The results of shading at the corners of a batch's triangles.
#[derive(Debug, Default)]
pub struct CornerColors(Corners<7>);

impl CornerColors {
    /// The weights of the second and the third corner at each corner, where Gouraud shading shades.
    pub const CORNERS: [Vec2; 3] = [Vec2::new(0.0, 0.0), Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)];
    /// The same at the centroid, where flat shading shades.
    pub const CENTROID: Vec2 = Vec2::splat(1.0 / 3.0);

    /// Takes the results at one corner of each packet of triangles. Set corner 0 first.
    pub fn set(&mut self, simd: SimdLevel, corner: usize, colors: &[Rgba<Packet>], filters: &[Rgb<Packet>]) {
        dispatch_or_trace!(simd, simd => self.set_with(simd, corner, colors, filters));
    }

    #[inline(always)]
    fn set_with<S: Simd>(&mut self, _: S, corner: usize, colors: &[Rgba<Packet>], filters: &[Rgb<Packet>]) {
        for (packet, (color, filter)) in colors.iter().zip(filters).enumerate() {
            self.0.set(packet * LANES, corner, Lit { color: color.load::<S>(), filter: filter.load() });
        }
    }

    /// Writes the results at each packet of fragments.
    pub fn interpolate(
        &self,
        simd: SimdLevel,
        packets: &[Barycentrics],
        colors: &mut [Rgba<Packet>],
        filters: &mut [Rgb<Packet>],
    ) {
        dispatch_or_trace!(simd, simd => self.interpolate_with(simd, packets, colors, filters));
    }

    #[inline(always)]
    fn interpolate_with<S: Simd>(
        &self,
        _: S,
        packets: &[Barycentrics],
        colors: &mut [Rgba<Packet>],
        filters: &mut [Rgb<Packet>],
    ) {
        for (packet, at) in packets.iter().enumerate() {
            let Lit::<Floats<S>> { color, filter } = self.0.interpolate(at);
            colors[packet] = color.rgb().with_alpha(color.a.saturate()).store();
            filters[packet] = filter.saturate().store();
        }
    }
}
