//! Fragment shaders, and the stage that runs them.

use std::marker::PhantomData;
use std::ops::Range;

use rastrum_math::{
    BATCH, Barycentrics, Corners, Floats, Mask, Matrix, Packet, Rgb, Rgba, Simd, SimdLevel, Staged, Varyings,
    Vec2, Vec3, dispatch,
};
use rastrum_texture::{Footprint, Lookups, Sampler, Texture};

use crate::Lighting;

/// Whether what lies behind a surface shows through it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Transparency {
    /// It does not, and alpha is ignored.
    #[default]
    Opaque,
    /// By `1 − alpha`.
    Blend,
    /// By `1 − alpha`, and through the colour that [`Fragments::set_filter`] sets.
    Filter,
}

/// What the pipeline has to know about a shader before it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits {
    /// Whether it may discard fragments. If so, it also runs before depth is written.
    pub discards: bool,
    /// Whether it blends.
    pub transparency: Transparency,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether its colours are light, to be exposed and tone mapped.
    pub tone_mapped: bool,
}

impl Traits {
    /// Opaque, one-sided and tone mapped.
    pub const DEFAULT: Self =
        Self { discards: false, transparency: Transparency::Opaque, double_sided: false, tone_mapped: true };
}

/// Colours a batch of fragments. Its fields are its uniforms.
pub trait FragmentShader: Send + Sync + Sized {
    /// What it gets from the vertex shader.
    type Varyings: Varyings;

    /// How it is drawn. Calling [`Fragments::discard`] without `discards` here does not compile.
    const TRAITS: Traits = Traits::DEFAULT;

    /// Override this where the traits depend on the uniforms.
    fn traits(&self) -> Traits {
        Self::TRAITS
    }

    /// Sets the colour of every packet. Mark it `#[inline(always)]`.
    fn shade<S: Simd>(&self, fragments: &mut Fragments<S, Self>);
}

/// Why a shader is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// For its colours. Discarded fragments are gone by now.
    Color,
    /// Only to see what it discards. Afterwards alpha is 0 for those fragments and 1 for the rest.
    Coverage,
}

/// Memory that shaders reuse from batch to batch.
pub struct ShaderScratch {
    simd: SimdLevel,
    lookups: Lookups,
    texels: [Rgba<Packet>; BATCH],
}

impl ShaderScratch {
    /// For shading on an instruction set.
    pub fn new(simd: SimdLevel) -> Self {
        Self { simd, lookups: Lookups::new(simd), texels: [Rgba::default(); BATCH] }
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
    /// Takes a fragment's pixel to a vector towards the eye, if the fragments are pixels.
    pub toward_eye: Option<&'a Matrix<3, 3>>,
    /// Why the shader is run.
    pub pass: Pass,
    /// One colour per packet, with straight alpha.
    pub colors: &'a mut [Rgba<Packet>],
    /// One filter per packet under [`Transparency::Filter`]; otherwise it may be empty.
    pub filters: &'a mut [Rgb<Packet>],
}

/// A [`FragmentShader`]'s varyings at the 16 fragments of a packet.
pub type Interpolated<S, F> = <<F as FragmentShader>::Varyings as Varyings>::Of<Floats<S>>;

/// A batch as the shader `F` sees it.
///
/// A shader is fastest as a few short loops over [`packets`](Self::packets), with [`Staged`] values
/// between them, since the processor then overlaps the work of several packets.
pub struct Fragments<'a, S, F> {
    batch: FragmentBatch<'a>,
    scratch: &'a mut ShaderScratch,
    discarded: &'a mut [u16; BATCH],
    shader: PhantomData<(S, &'a F)>,
}

impl<'a, S: Simd, F: FragmentShader> Fragments<'a, S, F> {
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

    /// A vector towards the eye, of any length. It saves interpolating the position, but there is
    /// none under flat and Gouraud shading.
    #[inline(always)]
    pub fn toward_eye(&self, packet: usize) -> Option<Vec3<Floats<S>>> {
        Some(self.batch.toward_eye?.times(self.batch.packets[packet].pixels.load().to_array()).into())
    }

    /// The fragments whose triangle faces the eye.
    #[inline(always)]
    pub fn front_facing(&self, packet: usize) -> Mask<S> {
        Mask::from_bits(self.batch.packets[packet].front_facing)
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
        let (mut footprints, mut colors) = (Staged::new(), Staged::new());
        for packet in self.packets() {
            footprints.push(self.footprint(packet, &uv).store());
        }
        let (lookups, texels) = self.lookups();
        lookups.sample(texture, sampler, &footprints, texels);
        for texel in texels {
            colors.push(texel.load());
        }
        colors
    }

    /// The means for any other lookup, and room for one colour per packet.
    #[inline(always)]
    pub fn lookups(&mut self) -> (&mut Lookups, &mut [Rgba<Packet>]) {
        (&mut self.scratch.lookups, &mut self.scratch.texels[..self.batch.packets.len()])
    }

    /// The colour so far. It starts at zero.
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

    /// Sets the share of each channel that passes through the surface, under [`Transparency::Filter`].
    #[inline(always)]
    pub fn set_filter(&mut self, packet: usize, filter: Rgb<Floats<S>>) {
        if let Some(slot) = self.batch.filters.get_mut(packet) {
            *slot = filter.store();
        }
    }

    /// Drops fragments, so that they leave neither colour nor depth.
    #[inline(always)]
    pub fn discard(&mut self, packet: usize, mask: Mask<S>) {
        const { assert!(F::TRAITS.discards, "a shader that discards must set `discards` in its TRAITS") };
        self.discarded[packet] |= mask.bits();
    }
}

/// A [`FragmentShader`] behind `dyn`: it chooses the instruction set once per batch.
pub trait FragmentStage: Send + Sync {
    /// See [`FragmentShader::traits`].
    fn stage_traits(&self) -> Traits;

    /// Runs the shader.
    fn shade_batch(&self, batch: FragmentBatch, scratch: &mut ShaderScratch);
}

impl<F: FragmentShader> FragmentStage for F {
    fn stage_traits(&self) -> Traits {
        self.traits()
    }

    fn shade_batch(&self, batch: FragmentBatch, scratch: &mut ShaderScratch) {
        dispatch!(scratch.simd, simd => run(simd, self, batch, scratch));
    }
}

#[inline(always)]
fn run<S: Simd, F: FragmentShader>(_: S, shader: &F, batch: FragmentBatch, scratch: &mut ShaderScratch) {
    let FragmentBatch { colors, filters, .. } = batch;
    colors.fill(Rgba::default());
    filters.fill(Rgb::default());
    let batch = FragmentBatch { colors: &mut *colors, filters: &mut *filters, ..batch };
    let (pass, mut discarded) = (batch.pass, [0; BATCH]);
    shader.shade(&mut Fragments::<S, F> { batch, scratch, discarded: &mut discarded, shader: PhantomData });
    if pass == Pass::Coverage {
        for (color, discarded) in colors.iter_mut().zip(discarded) {
            color.a = rastrum_math::Real::masked(Floats::<S>::from(1.0), Mask::from_bits(!discarded)).store();
        }
    }
}
