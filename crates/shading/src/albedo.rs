//! How much of an even light from all round each lobe reflects.

use std::f32::consts::PI;
use std::sync::LazyLock;

use rastrum_math::{Floats, Packet, Real, Simd, SimdLevel, Vec2, Vec3, dispatch};
use rastrum_texture::Table;

use crate::prefilter::half_vector;
use crate::{Cosines, pbr};

/// The directional albedos of the lobes, for any `n·v` and roughness.
#[derive(Debug)]
pub struct Albedos(Table<3>);

impl Albedos {
    /// They are worked out on first use.
    pub fn get() -> &'static Self {
        static ALBEDOS: LazyLock<Albedos> = LazyLock::new(|| {
            let row = |root: &Packet, roughness| dispatch!(SimdLevel::best(), simd => integrate(simd, root, roughness));
            Albedos(Table::from_fn(row))
        });
        &ALBEDOS
    }

    /// GGX's albedo, split by Schlick's weight: it reflects `f0 · scale + f90 · bias`.
    #[inline(always)]
    pub fn scale_and_bias<S: Simd>(&self, nv: Floats<S>, roughness: Floats<S>) -> [Floats<S>; 2] {
        self.0.sample(place(nv, roughness))
    }

    /// The albedo of white sheen.
    #[inline(always)]
    pub fn sheen<S: Simd>(&self, nv: Floats<S>, roughness: Floats<S>) -> Floats<S> {
        let [_, _, sheen] = self.0.sample(place(nv, roughness));
        sheen
    }
}

/// The root spends more of the table on grazing angles, where albedos change fastest.
#[inline(always)]
fn place<R: Real>(nv: R, roughness: R) -> Vec2<R> {
    Vec2::new(nv.sqrt(), roughness)
}

#[inline(always)]
fn integrate<S: Simd>(_: S, root: &Packet, roughness: f32) -> [Packet; 3] {
    const COUNT: usize = 233;
    let nv = root.load::<S>().squared().max(1e-3);
    let alpha = roughness.squared();
    let normal = Vec3::new(0.0, 0.0, 1.0).broadcast();
    let view = Vec3::new(nv.squared().complement().sqrt(), 0.0.into(), nv);

    let mut sum = Vec3::splat(Floats::<S>::from(0.0));
    for index in 0..COUNT {
        let half = half_vector(index, COUNT, alpha).broadcast();
        let nl = view.reflect(half).z.max(0.0);
        let vh = view.dot(half).max(0.0);
        // D·V·(n·l) over the sample's density, D·(n·h) / (4·v·h).
        let lobe = pbr::smith_visibility(nl, nv, alpha.into()) * nl * vh * 4.0 / half.z;

        // At α = 1 the samples are cosine-weighted, which suits the broad lobe of sheen.
        let light = half_vector(index, COUNT, 1.0).broadcast();
        let sheen = pbr::sheen(&Cosines::new(normal, light, view), roughness.into()) * PI / light.z;
        sum += Vec3::new(lobe * pbr::schlick(vh).complement(), lobe * pbr::schlick(vh), sheen);
    }

    let Vec3 { x: scale, y: bias, z: sheen } = sum.scaled(1.0 / COUNT as f32);
    let excess = (scale + bias).max(1.0);
    [(scale / excess).store(), (bias / excess).store(), sheen.min(1.0).store()]
}
