//! The geometry crate alone, on a small and a large mesh.

use criterion::{Criterion, Throughput};
use rastrum::geometry::{ClipVolume, Influence, NormalWeighting, PlainVertexShader, VertexInput, View, skin};
use rastrum::math::Projection;
use rastrum::nalgebra::{Affine3, Isometry3};
use rastrum::{Mesh, SimdLevel};
use rastrum_benches::{Random, group, knot};

fn meshes(criterion: &mut Criterion) {
    for count in [1_000, 300_000] {
        let mesh = knot(count);
        let mut group = group(criterion, &format!("geometry/{count}"));
        group.throughput(Throughput::Elements(count.into()));
        let mut triangles = mesh.triangles().to_vec();
        for name in ["clusters", "clusters of shuffled triangles"] {
            let build = || {
                Mesh::from_triangles(mesh.positions().to_vec(), triangles.clone()).unwrap().clusters().len()
            };
            group.bench_function(name, |bencher| bencher.iter(build));
            Random(1).shuffle(&mut triangles);
        }
        for weighting in [NormalWeighting::Average, NormalWeighting::Area, NormalWeighting::Angle] {
            group.bench_function(format!("normals by {weighting:?}"), |bencher| {
                bencher.iter(|| mesh.with_generated_normals(weighting, 1.0))
            });
        }
        group.bench_function("tangents", |bencher| bencher.iter(|| mesh.with_generated_tangents(0)));
        group.bench_function("subdivision", |bencher| bencher.iter(|| mesh.subdivided(1)));
        group.bench_function("displacement", |bencher| {
            bencher.iter(|| mesh.displaced(0, |_, _, heights| heights.fill(0.1)))
        });
        let joints = [Affine3::identity(); 4];
        let influences = vec![Influence { joints: [0, 1, 2, 3], weights: [0.25; 4] }; mesh.positions().len()];
        group.bench_function("skinning", |bencher| {
            bencher.iter(|| skin(&mesh, std::slice::from_ref(&influences), &joints).unwrap())
        });

        let projection = Projection::perspective(1.0, 1.0, 0.5, 9.0).unwrap();
        let simd = SimdLevel::best();
        let input = VertexInput::new(
            &mesh,
            View::new(&Isometry3::translation(0.0, 0.0, 0.7), &projection).transforms(&Affine3::identity()),
        );
        let volume = ClipVolume { depth: projection.depth_range(), guard_band: [16.0; 2] };
        let mut projected = Vec::new();
        group.bench_function("vertex stage and clipping", |bencher| {
            bencher.iter(|| {
                for cluster in 0..mesh.clusters().len() {
                    projected.clear();
                    PlainVertexShader::stage().project(
                        simd,
                        &input,
                        mesh.clusters().triangles(cluster),
                        &mut projected,
                    );
                    volume.clip_all(simd, &mut projected);
                }
            });
        });
    }
}

fn main() {
    rastrum_benches::run(&[meshes]);
}
