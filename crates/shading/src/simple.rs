//! Fragment shaders that are written for one fragment, as on a GPU.

use rastrum_math::{Floats, Mask, Packet, Rgb, Rgba, Simd, Varyings, Vec2, Vec3};
use rastrum_texture::{Footprint, Sampler, Texture};

use crate::{Facet, FragmentShader, Fragments, Interpolated, Lighting, Pass, Reflectance, Surface, Traits};

/// Colours one fragment, which is 16 of them in lanes. Its fields are its uniforms.
///
/// Every simple shader is a [`FragmentShader`].
pub trait SimpleShader: Send + Sync + Sized {
    /// What it gets from the vertex shader.
    type Varyings: Varyings;

    /// How it is drawn. Calling [`Fragment::discard`] without `discards` here does not compile.
    const TRAITS: Traits = Traits::DEFAULT;

    /// The colour, in linear light with straight alpha. Mark it `#[inline(always)]`.
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>>;
}

impl<F: SimpleShader> FragmentShader for F {
    type Varyings = <F as SimpleShader>::Varyings;
    const TRAITS: Traits = <F as SimpleShader>::TRAITS;
    const NEEDS_CLEARING: bool = false;

    #[inline(always)]
    fn shade<S: Simd>(&self, fragments: &mut Fragments<S, Self>) {
        for packet in fragments.packets() {
            let color = self.color(&mut Fragment { fragments, packet });
            fragments.set_color(packet, color);
        }
    }
}

/// One fragment as the shader `F` sees it. Its methods are those of [`Fragments`], for one packet.
pub struct Fragment<'a, 'b, S, F> {
    fragments: &'a mut Fragments<'b, S, F>,
    packet: usize,
}

impl<'b, S: Simd, F: FragmentShader> Fragment<'_, 'b, S, F> {
    /// The varyings. Fields that go unread cost nothing.
    #[inline(always)]
    pub fn varyings(&self) -> Interpolated<S, F> {
        self.fragments.varyings(self.packet)
    }

    /// The varyings here, one pixel to the right and one pixel below: for derivatives.
    #[inline(always)]
    pub fn varyings_with_neighbors(&self) -> [Interpolated<S, F>; 3] {
        self.fragments.varyings_with_neighbors(self.packet)
    }

    /// How many pixels right of and below the picture's top left corner it lies.
    #[inline(always)]
    pub fn pixel(&self) -> Vec2<Floats<S>> {
        self.fragments.pixel(self.packet)
    }

    /// The picture's width and height in pixels.
    #[inline(always)]
    pub fn size(&self) -> Vec2 {
        self.fragments.size()
    }

    /// The distance along the view axis.
    #[inline(always)]
    pub fn depth(&self) -> Floats<S> {
        self.fragments.depth(self.packet)
    }

    /// Whether its triangle faces the eye.
    #[inline(always)]
    pub fn front_facing(&self) -> Mask<S> {
        self.fragments.front_facing(self.packet)
    }

    /// Why the shader is run.
    #[inline(always)]
    pub fn pass(&self) -> Pass {
        self.fragments.pass()
    }

    /// See [`Fragments::facet`].
    #[inline(always)]
    pub fn facet(&self, place: impl Fn(Interpolated<S, F>) -> [Vec3<Floats<S>>; 2]) -> Facet<Floats<S>> {
        self.fragments.facet(self.packet, place)
    }

    /// The patch that it covers of the texture coordinates that `uv` computes.
    #[inline(always)]
    pub fn footprint(&self, uv: impl Fn(Interpolated<S, F>) -> Vec2<Floats<S>>) -> Footprint<Floats<S>> {
        self.fragments.footprint(self.packet, &uv)
    }

    /// Samples a texture, at the mip level that suits the coordinates that `uv` computes.
    #[inline(always)]
    pub fn sample(
        &mut self,
        texture: &Texture,
        sampler: &Sampler,
        uv: impl Fn(Interpolated<S, F>) -> Vec2<Floats<S>>,
    ) -> Rgba<Floats<S>> {
        self.sample_at(texture, sampler, self.footprint(uv))
    }

    /// Samples a texture at any footprint, such as one that was [moved](Footprint::moved_to).
    #[inline(always)]
    pub fn sample_at(
        &mut self,
        texture: &Texture,
        sampler: &Sampler,
        footprint: Footprint<Floats<S>>,
    ) -> Rgba<Floats<S>> {
        let (lookups, texels) = self.fragments.lookups();
        lookups.sample(texture, sampler, &[footprint.store()], texels);
        texels[0].load()
    }

    /// The lights.
    #[inline(always)]
    pub fn lighting(&self) -> &'b Lighting {
        self.fragments.lighting()
    }

    /// See [`Fragments::irradiance`].
    #[inline(always)]
    pub fn irradiance(&mut self, normal: Vec3<Floats<S>>) -> Rgb<Floats<S>> {
        self.fragments.shadowed_light(self.packet, &[normal.store()], None)[0].load().rgb()
    }

    /// See [`Fragments::radiance`].
    #[inline(always)]
    pub fn radiance(&mut self, direction: Vec3<Floats<S>>, roughness: Floats<S>) -> Rgb<Floats<S>> {
        self.fragments.shadowed_light(self.packet, &[direction.store()], Some(&[roughness.store()]))[0]
            .load()
            .rgb()
    }

    /// See [`Fragments::light`].
    #[inline(always)]
    pub fn light(&mut self, model: Reflectance, surface: Surface<Floats<S>>) -> Rgb<Floats<S>> {
        let mut color = [Rgba::<Packet>::default()];
        self.fragments.light_stored(model, &[surface.store()], &mut color);
        color[0].load().rgb()
    }

    /// Sets the share of each channel that passes through the surface, under
    /// [`Transparency::Filter`](crate::Transparency::Filter).
    #[inline(always)]
    pub fn set_filter(&mut self, filter: Rgb<Floats<S>>) {
        self.fragments.set_filter(self.packet, filter);
    }

    /// Drops the fragment where the mask is set, so that it leaves neither colour nor depth.
    #[inline(always)]
    pub fn discard(&mut self, mask: Mask<S>) {
        self.fragments.discard(self.packet, mask);
    }

    /// Drops it where a value is below a cutoff, with a smooth edge. See [`Fragments::discard_below`].
    #[inline(always)]
    pub fn discard_below(&mut self, value: Floats<S>, cutoff: f32) {
        self.fragments.discard_below(self.packet, value, cutoff);
    }
}
