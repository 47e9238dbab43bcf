//! The texture crate alone, on one thread.

use criterion::{Criterion, Throughput};
use image::imageops::{FilterType, resize};
use rastrum::math::{Packet, Vec2, Vec3};
use rastrum::texture::{
    ColorSpace, EnvironmentMap, Filter, Footprint, Layout, Lookups, Pattern, Sampler, Solid, Texture, Wrap,
};
use rastrum::{Rgba, SimdLevel};
use rastrum_benches::{group, picture, texture};

const PACKETS: usize = 4096;

/// A pixel of a picture 256 pixels wide, block by block, from 0 to 1.
fn place(packet: usize, lane: usize) -> Vec2 {
    Vec2::new((packet % 64 * 4 + lane % 4) as f32, (packet / 64 * 4 + lane / 4) as f32) / 256.0
}

fn lookups(criterion: &mut Criterion) {
    let mut lookups = Lookups::new(SimdLevel::best());
    let mut colors = vec![Rgba::<Packet>::default(); PACKETS];
    let mut group = group(criterion, "texture");
    group.throughput(Throughput::Elements(16 * PACKETS as u64));

    let (per_x, per_y) = (Vec2::new(1.0 / 768.0, 0.0), Vec2::new(0.0, 1.0 / 96.0));
    let footprint =
        |packet, lane| Footprint { uv: place(packet, lane) * (per_x + per_y) * 256.0, per_x, per_y };
    let footprints: Vec<_> =
        (0..PACKETS).map(|packet| Footprint::from_fn(|lane| footprint(packet, lane))).collect();
    let image = texture(1024, ColorSpace::Srgb);
    let filters =
        [Filter::Nearest, Filter::Bilinear, Filter::Bicubic, Filter::Trilinear, Filter::Anisotropic]
            .map(|filter| (filter, Wrap::Repeat));
    for (filter, wrap) in
        filters.into_iter().chain([Wrap::Mirror, Wrap::Clamp].map(|wrap| (Filter::Trilinear, wrap)))
    {
        let sampler = Sampler::new(filter, wrap);
        group.bench_function(format!("{filter:?} {wrap:?}"), |bencher| {
            bencher.iter(|| lookups.sample(&image, &sampler, &footprints, &mut colors))
        });
    }

    let point = |Vec2 { x, y }: Vec2| Vec3::new(x - 0.5, y - 0.5, 0.3);
    let points: Vec<_> =
        (0..PACKETS).map(|packet| Vec3::from_fn(|lane| point(place(packet, lane)))).collect();
    for layout in [Layout::Sphere, Layout::LatLong, Layout::Cube] {
        let map = EnvironmentMap::Sphere(image.clone()).converted(layout, 256).unwrap();
        group.bench_function(format!("{layout:?} map"), |bencher| {
            bencher.iter(|| lookups.sample_environment(&map, &points, 256, &mut colors))
        });
    }
    for pattern in [Pattern::Perlin, Pattern::Fractal, Pattern::Turbulence, Pattern::Marble, Pattern::Wood] {
        let solid = Solid::new(pattern, 0.1, 1).unwrap();
        group.bench_function(format!("{pattern:?}"), |bencher| {
            bencher.iter(|| lookups.sample_solid(&solid, &points, &mut colors))
        });
    }
}

fn mipmaps(criterion: &mut Criterion) {
    for side in [64, 2047, 2048] {
        let image = picture(side);
        let mut group = group(criterion, &format!("mipmaps/{side}"));
        group.bench_function("whole chain", |bencher| {
            bencher.iter(|| Texture::new(image.clone(), ColorSpace::Srgb))
        });
        group.bench_function("one level by the image crate", |bencher| {
            bencher.iter(|| resize(&image, side / 2, side / 2, FilterType::Triangle))
        });
    }
}

fn main() {
    rastrum_benches::run(&[lookups, mipmaps]);
}
