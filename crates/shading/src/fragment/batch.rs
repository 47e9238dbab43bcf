//! A batch of fragments, and the shaders that colour one.

use std::marker::PhantomData;
use std::ops::Range;

use rastrum_math::{
    BATCH, Barycentrics, Corners, Floats, Mask, Packet, Real, Rgb, Rgba, Simd, SimdLevel, Staged, Varyings,
    Vec2, Vec3, Vec4,
};
use rastrum_texture::{Footprint, Lookups, Sampler, Texture};

use super::coverage::NEAR_EDGE;
use super::{Pass, Screen, Traits};
use crate::{Facet, Lighting};

/// Colours a batch of fragments. Its fields are its uniforms. A
/// [`SimpleShader`](crate::SimpleShader) is shorter, and colours one packet at a time.
pub trait FragmentShader: Send + Sync + Sized {
    /// What it gets from the vertex shader.
    type Varyings: Varyings;

    /// How it is drawn. Calling [`Fragments::discard`] without `discards` here does not compile.
    const TRAITS: Traits = Traits::DEFAULT;

    /// Colours start at zero. A shader that sets each before it reads or adds to it may set this to
    /// `false`, which saves clearing them.
    const NEEDS_CLEARING: bool = true;

    /// Override this where the traits depend on the uniforms.
    fn traits(&self) -> Traits {
        Self::TRAITS
    }

    /// Sets the colour of every packet. Mark it `#[inline(always)]`.
    fn shade<S: Simd>(&self, fragments: &mut Fragments<S, Self>);
}

/// Memory that shaders reuse from batch to batch.
pub struct ShaderScratch {
    pub(crate) simd: SimdLevel,
    lookups: Lookups,
    texels: [Rgba<Packet>; BATCH],
    /// For each packet, the fragments that the edge of a cut-out may cross.
    pub(super) near_edge: [u16; BATCH],
}

impl ShaderScratch {
    /// For shading on an instruction set.
    pub fn new(simd: SimdLevel) -> Self {
        Self { simd, lookups: Lookups::new(simd), texels: [Rgba::default(); BATCH], near_edge: [0; BATCH] }
    }

    /// Changes the instruction set.
    pub fn set_simd(&mut self, simd: SimdLevel) {
        if simd != self.simd {
            *self = Self::new(simd);
        }
    }

    /// The means for lookups outside a shader, and room for a batch of their colours.
    pub fn lookups(&mut self) -> (&mut Lookups, &mut [Rgba<Packet>]) {
        (&mut self.lookups, &mut self.texels)
    }
}

impl Default for ShaderScratch {
    fn default() -> Self {
        Self::new(SimdLevel::best())
    }
}

/// Up to [`BATCH`] packets of fragments, and the room for their results.
pub struct FragmentBatch<'a> {
    /// The vertex shader's results.
    pub varyings: &'a Corners,
    /// Where each packet's fragments lie.
    pub packets: &'a [Barycentrics],
    /// The lights.
    pub lighting: &'a Lighting,
    /// Where they lie in the picture.
    pub screen: Screen<'a>,
    /// Why the shader is run.
    pub pass: Pass,
    /// One colour per packet, with straight alpha.
    pub colors: &'a mut [Rgba<Packet>],
    /// One filter per packet under [`Transparency::Filter`](crate::Transparency::Filter); otherwise it may be empty.
    pub filters: &'a mut [Rgb<Packet>],
}

impl FragmentBatch<'_> {
    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> FragmentBatch<'_> {
        FragmentBatch { colors: self.colors, filters: self.filters, ..*self }
    }
}

/// A [`FragmentShader`]'s varyings at the 16 fragments of a packet.
pub type Interpolated<S, F> = <<F as FragmentShader>::Varyings as Varyings>::Of<Floats<S>>;

/// A batch as the shader `F` sees it.
///
/// A shader is fastest as a few short loops over [`packets`](Self::packets), with [`Staged`] values
/// between them, since the processor then overlaps the work of several packets.
pub struct Fragments<'a, S, F = ()> {
    pub(crate) batch: FragmentBatch<'a>,
    pub(crate) scratch: &'a mut ShaderScratch,
    discarded: &'a mut [u16; BATCH],
    shader: PhantomData<(S, &'a F)>,
}

impl<'a, S: Simd, F> Fragments<'a, S, F> {
    #[inline(always)]
    pub(crate) fn new(
        batch: FragmentBatch<'a>,
        scratch: &'a mut ShaderScratch,
        discarded: &'a mut [u16; BATCH],
    ) -> Self {
        Self { batch, scratch, discarded, shader: PhantomData }
    }

    /// The batch without its varyings, for code that serves any shader.
    #[inline(always)]
    pub fn untyped(&mut self) -> Fragments<'_, S> {
        Fragments::new(self.batch.reborrow(), self.scratch, self.discarded)
    }

    /// The numbers of the packets.
    #[inline(always)]
    pub fn packets(&self) -> Range<usize> {
        0..self.batch.packets.len()
    }

    /// Why the shader is run. It may return early from [`Pass::Coverage`], once it has discarded.
    #[inline(always)]
    pub fn pass(&self) -> Pass {
        self.batch.pass
    }

    /// The lights.
    #[inline(always)]
    pub fn lighting(&self) -> &'a Lighting {
        self.batch.lighting
    }

    /// The picture's width and height in pixels.
    #[inline(always)]
    pub fn size(&self) -> Vec2 {
        self.batch.screen.size
    }

    /// How many pixels right of and below the picture's top left corner each fragment lies. Centres are at halves.
    #[inline(always)]
    pub fn pixel(&self, packet: usize) -> Vec2<Floats<S>> {
        if let Some(tile) = self.batch.screen.tile {
            return self.batch.packets[packet].pixels.load() * tile.step + tile.first.broadcast();
        }
        self.batch.screen.projection.pixel(self.size(), self.clip(packet)).0
    }

    /// The depth, as the depth buffer has it.
    #[inline(always)]
    pub fn depth(&self, packet: usize) -> Floats<S> {
        self.batch.screen.projection.depth(self.clip(packet))
    }

    #[inline(always)]
    fn clip(&self, packet: usize) -> Vec4<Floats<S>> {
        self.batch.screen.corners.interpolate(&self.batch.packets[packet])
    }

    /// A vector towards the eye, of any length. It saves interpolating the position, but there is
    /// none under flat and Gouraud shading, under a curved lens, or in UV space.
    #[inline(always)]
    pub fn toward_eye(&self, packet: usize) -> Option<Vec3<Floats<S>>> {
        let toward_eye = self.batch.screen.tile?.toward_eye.as_ref()?;
        Some(toward_eye.times(self.batch.packets[packet].pixels.load().to_array()).into())
    }

    /// If all of a packet's fragments are known to lie in one triangle, a number that tells it from the batch's
    /// others. Use it only to skip work that would change no lane.
    #[inline(always)]
    pub fn sole_triangle(&self, packet: usize) -> Option<usize> {
        let at = &self.batch.packets[packet];
        (at.uniform && !S::IS_TRACED).then_some(at.first)
    }

    /// The fragments whose triangle faces the eye.
    #[inline(always)]
    pub fn front_facing(&self, packet: usize) -> Mask<S> {
        Mask::from_stored(self.batch.packets[packet].front_facing)
    }

    /// Samples a texture at one footprint for each packet, such as coordinates that came from
    /// another texture.
    #[inline(always)]
    pub fn sample_at(
        &mut self,
        texture: &Texture,
        sampler: &Sampler,
        footprints: &[Footprint<Floats<S>>],
    ) -> Staged<Rgba<Floats<S>>> {
        let mut stored = Staged::new();
        for footprint in footprints {
            stored.push(footprint.store());
        }
        self.sample_stored(texture, sampler, &stored)
    }

    #[inline(always)]
    fn sample_stored(
        &mut self,
        texture: &Texture,
        sampler: &Sampler,
        footprints: &[Footprint<Packet>],
    ) -> Staged<Rgba<Floats<S>>> {
        let (lookups, texels) = self.scratch.lookups();
        lookups.sample(texture, sampler, footprints, texels);
        let mut colors = Staged::new();
        for texel in &texels[..footprints.len()] {
            colors.push(texel.load());
        }
        colors
    }

    /// The means for any other lookup, and room for one colour per packet.
    #[inline(always)]
    pub fn lookups(&mut self) -> (&mut Lookups, &mut [Rgba<Packet>]) {
        (&mut self.scratch.lookups, &mut self.scratch.texels[..self.batch.packets.len()])
    }

    /// The colour so far. It starts at zero, unless [`FragmentShader::NEEDS_CLEARING`] is `false`.
    #[inline(always)]
    pub fn color(&self, packet: usize) -> Rgba<Floats<S>> {
        self.batch.colors[packet].load()
    }

    /// Sets the colour, in linear light with straight alpha.
    #[inline(always)]
    pub fn set_color(&mut self, packet: usize, color: Rgba<Floats<S>>) {
        self.batch.colors[packet] = color.store();
    }

    /// Adds to the colour so far.
    #[inline(always)]
    pub fn add_light(&mut self, packet: usize, light: Rgb<Floats<S>>) {
        let color = &mut self.batch.colors[packet];
        let sum = (color.load().rgb() + light).store();
        (color.r, color.g, color.b) = (sum.r, sum.g, sum.b);
    }

    /// The share of each channel that passes through the surface so far. It starts at zero.
    #[inline(always)]
    pub fn filter(&self, packet: usize) -> Rgb<Floats<S>> {
        match self.batch.filters.get(packet) {
            Some(filter) => filter.load(),
            None => Rgb::BLACK.broadcast(),
        }
    }

    /// Sets the share of each channel that passes through the surface, under
    /// [`Transparency::Filter`](crate::Transparency::Filter).
    #[inline(always)]
    pub fn set_filter(&mut self, packet: usize, filter: Rgb<Floats<S>>) {
        if let Some(slot) = self.batch.filters.get_mut(packet) {
            *slot = filter.store();
        }
    }
}

impl<S: Simd, F: FragmentShader> Fragments<'_, S, F> {
    /// The varyings. Fields that go unread cost nothing.
    #[inline(always)]
    pub fn varyings(&self, packet: usize) -> Interpolated<S, F> {
        self.batch.varyings.interpolate(&self.batch.packets[packet])
    }

    /// The varyings here, one pixel to the right and one pixel below: for derivatives.
    #[inline(always)]
    pub fn varyings_with_neighbors(&self, packet: usize) -> [Interpolated<S, F>; 3] {
        self.batch.varyings.interpolate_with_neighbors(&self.batch.packets[packet])
    }

    /// How the varyings change from the first corner of each fragment's triangle to the two others.
    #[inline(always)]
    pub fn steps(&self, packet: usize) -> [Interpolated<S, F>; 2] {
        let [_, to_second, to_third] = self.batch.varyings.raw::<S, _>(&self.batch.packets[packet]);
        [to_second, to_third]
    }

    /// Each fragment's triangle, for [smooth terminators](crate::PlacedLight::visibility_on). `place`
    /// picks the position from the varyings, and the normal on the side that is lit.
    #[inline(always)]
    pub fn facet(
        &self,
        packet: usize,
        place: impl Fn(Interpolated<S, F>) -> [Vec3<Floats<S>>; 2],
    ) -> Facet<Floats<S>> {
        let at = &self.batch.packets[packet];
        let varyings = self.batch.varyings;
        let a = varyings.interpolate_with::<S, _>(at, Vec2::new(0.0, 0.0).broadcast());
        let b = varyings.interpolate_with::<S, _>(at, Vec2::new(1.0, 0.0).broadcast());
        let c = varyings.interpolate_with::<S, _>(at, Vec2::new(0.0, 1.0).broadcast());
        Facet::new([place(a), place(b), place(c)], at.all_weights())
    }

    /// The patch that each fragment covers of the texture coordinates that `uv` computes.
    #[inline(always)]
    pub fn footprint(
        &self,
        packet: usize,
        uv: &impl Fn(Interpolated<S, F>) -> Vec2<Floats<S>>,
    ) -> Footprint<Floats<S>> {
        let [here, right, below] = self.varyings_with_neighbors(packet);
        let here = uv(here);
        Footprint { uv: here, per_x: uv(right) - here, per_y: uv(below) - here }
    }

    /// Samples a texture for every packet, at the mip level that suits the coordinates that `uv`
    /// computes. If `uv` does more than pick a field, mark it `#[inline(always)]`.
    #[inline(always)]
    pub fn sample(
        &mut self,
        texture: &Texture,
        sampler: &Sampler,
        uv: impl Fn(Interpolated<S, F>) -> Vec2<Floats<S>>,
    ) -> Staged<Rgba<Floats<S>>> {
        let mut footprints = Staged::new();
        for packet in self.packets() {
            footprints.push(self.footprint(packet, &uv).store());
        }
        self.sample_stored(texture, sampler, &footprints)
    }

    /// Drops fragments, so that they leave neither colour nor depth.
    #[inline(always)]
    pub fn discard(&mut self, packet: usize, mask: Mask<S>) {
        const { assert!(F::TRAITS.discards, "a shader that discards must set `discards` in its TRAITS") };
        mask.add_to(&mut self.discarded[packet]);
    }

    /// [`discard`](Self::discard)s where a value, such as alpha, is below a cutoff. Under MSAA that
    /// edge is as smooth as a triangle's: where the value is less than about ½ from the cutoff, the
    /// shader runs again at each sample.
    ///
    /// So the value should change by at most 1 from pixel to pixel, as that of a trilinear lookup
    /// does. Scale a steeper one down, and the cutoff with it.
    #[inline(always)]
    pub fn discard_below(&mut self, packet: usize, value: Floats<S>, cutoff: f32) {
        self.discard(packet, value.less(cutoff));
        (value - cutoff).abs().less(NEAR_EDGE).add_to(&mut self.scratch.near_edge[packet]);
    }
}
