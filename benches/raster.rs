//! The raster crate alone, on one thread.

use criterion::{Criterion, Throughput};
use rastrum::nalgebra::Vector4;
use rastrum::raster::{Rasterizer, Samples, Visibility, VisibilityBuffer, painter_order};
use rastrum_benches::{Random, group};

/// Triangles about `pixels` wide, in rows across a picture 1024 pixels wide.
fn soup(count: usize, pixels: f64) -> Vec<[Vector4<f32>; 3]> {
    let mut random = Random(1);
    let across = count.isqrt();
    let place = |cell: usize| cell as f64 / across as f64 * 2.0 - 1.0;
    let mut corner = |index: usize| {
        let offset = random.vector() * pixels / 1024.0;
        Vector4::new(place(index % across) + offset.x, place(index / across) + offset.y, random.number(), 1.0)
            .cast()
    };
    (0..count).map(|index| [(); 3].map(|()| corner(index))).collect()
}

fn triangles(criterion: &mut Criterion) {
    for (count, pixels) in [(250_000, 2.0), (40_000, 16.0), (400, 400.0)] {
        let triangles = soup(count, pixels);
        let mut group = group(criterion, &format!("raster/{pixels} pixels"));
        group.throughput(Throughput::Elements(count as u64));
        for (name, samples, visibility) in [
            ("z-buffer", Samples::One, Visibility::ZBuffer),
            ("z-buffer with msaa4", Samples::Four, Visibility::ZBuffer),
            ("painter", Samples::One, Visibility::Painter),
        ] {
            let mut rasterizer = Rasterizer::new(1024, 1024).unwrap();
            rasterizer.samples = samples;
            rasterizer.visibility = visibility;
            let mut buffer = VisibilityBuffer::new(rasterizer);
            group.bench_function(name, |bencher| {
                bencher.iter(|| {
                    buffer.clear();
                    buffer.draw(&triangles);
                });
            });
        }
        group.bench_function("painter's order", |bencher| bencher.iter(|| painter_order(&triangles)));
    }
}

fn main() {
    rastrum_benches::run(&[triangles]);
}
