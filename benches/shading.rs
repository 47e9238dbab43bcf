//! The shading crate alone, on one thread: a batch of fragments of one triangle.

use criterion::{Criterion, Throughput};
use rastrum::math::{
    BATCH, Barycentrics, Corners, Floats, Packet, PlainVaryings, Projection, Simd, Vec2, Vec3, dispatch,
};
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::shading::{
    EnvironmentLight, FragmentBatch, Lighting, MaterialShader, Pass, PlacedLight, Screen, ShaderScratch,
};
use rastrum::texture::{ColorSpace, EnvironmentMap};
use rastrum::{Light, Material, Reflectance, Rgb, Rgba, SimdLevel, ToneMap};
use rastrum_benches::{group, plastic, texture};

#[inline(always)]
fn triangle<S: Simd>(_: S, varyings: &mut Corners) {
    for (corner, [x, y]) in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].into_iter().enumerate() {
        let position = Vec3::new(x, y, -3.0).broadcast::<Floats<S>>();
        let normal = Vec3::new(x, y, 1.0).broadcast();
        varyings.set(0, corner, PlainVaryings { position, normal });
    }
}

fn batches(criterion: &mut Criterion) {
    let simd = SimdLevel::best();
    let mut varyings = Box::<Corners>::default();
    let mut scratch = ShaderScratch::default();
    dispatch!(simd, simd => triangle(simd, &mut varyings));
    let packets: [_; BATCH] = std::array::from_fn(|row| Barycentrics {
        weights: Vec2::from_fn(|lane| Vec2::new(lane as f32, row as f32) / 32.0),
        uniform: true,
        front_facing: u16::MAX,
        ..Barycentrics::default()
    });
    let projection = Projection::perspective(1.0, 1.0, 1.0, 9.0).unwrap();
    let screen =
        Screen { size: Vec2::splat(1.0), projection: &projection, corners: &Corners::default(), tile: None };
    let mut lighting = Lighting::default();
    lighting.lights.push(PlacedLight::new(
        &Light::directional(Vector3::z(), Rgb::WHITE).unwrap(),
        &Point3::origin(),
        None,
    ));
    let mut colors = [Rgba::<Packet>::default(); BATCH];
    let mut group = group(criterion, "shading");
    group.throughput(Throughput::Elements(16 * BATCH as u64));

    for reflectance in [
        Reflectance::Unlit,
        Reflectance::Ambient,
        Reflectance::Lambert,
        Reflectance::Phong,
        Reflectance::BlinnPhong,
        Reflectance::Pbr,
    ] {
        let material = Material { reflectance, ..plastic() };
        group.bench_function(format!("{reflectance:?}"), |bencher| {
            bencher.iter(|| {
                let batch = FragmentBatch {
                    screen,
                    varyings: &varyings,
                    packets: &packets,
                    lighting: &lighting,
                    pass: Pass::Color,
                    colors: &mut colors,
                    filters: &mut [],
                };
                MaterialShader::new(&material).as_stage().shade_batch(batch, &mut scratch);
            });
        });
    }
    for tone_map in [ToneMap::None, ToneMap::Neutral, ToneMap::Aces] {
        group.bench_function(format!("tone map {tone_map:?}"), |bencher| {
            bencher.iter(|| tone_map.apply_all(simd, 1.0, &mut colors.clone()))
        });
    }
}

fn environments(criterion: &mut Criterion) {
    let map = EnvironmentMap::LatLong(texture(1024, ColorSpace::Srgb));
    group(criterion, "environment")
        .bench_function("prefilter", |bencher| bencher.iter(|| EnvironmentLight::new(map.clone())));
}

fn main() {
    rastrum_benches::run(&[batches, environments]);
}
