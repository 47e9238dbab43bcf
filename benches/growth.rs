//! How a frame's time grows with the job, and with geometry that suits no rasteriser.

use std::sync::Arc;

use criterion::Criterion;
use rastrum::geometry::shapes;
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::shading::AlphaMode;
use rastrum::{Light, Material, Mesh, Rgb, Scene, Settings};
use rastrum_benches::{Random, alone, group, knot, plain, plastic, time_frames};

/// Objects all over a box around `center`, each turned its own way.
fn scatter(
    scene: &mut Scene,
    count: u32,
    center: [f64; 3],
    scale: f64,
    mut object: impl FnMut() -> (Arc<Mesh>, Arc<Material>),
) {
    let mut random = Random(1);
    for _ in 0..count {
        let (mesh, material) = object();
        scene.add(mesh, material).place(Point3::from(center) + random.vector(), random.vector() * 3.0, scale);
    }
}

fn copies(scene: &mut Scene, count: u32, center: [f64; 3], scale: f64, mesh: Mesh, material: Material) {
    let shared = (Arc::new(mesh), Arc::new(material));
    scatter(scene, count, center, scale, || shared.clone());
}

fn tenfold(criterion: &mut Criterion) {
    let mut group = group(criterion, "growth");
    for factor in [1, 10] {
        let mut time = |name: &str, scene: &Scene, settings| {
            time_frames(&mut group, &format!("{name} x{factor}"), scene, &settings)
        };
        time("triangles", &alone(knot(400_000 * factor), plastic()), plain());
        let mut crowd = Scene::default();
        copies(&mut crowd, 2_000 * factor, [0.0; 3], 0.03, knot(500), plastic());
        time("instances", &crowd, plain());
        let scene = alone(knot(20_000), plastic());
        let side = (1_500_000 * factor).isqrt();
        time("pixels", &scene, Settings { size: [side; 2], ..plain() });
        let mut random = Random(2);
        let lights = (0..10 * factor)
            .map(|_| Light::point((random.vector() * 3.0).into(), Rgb::splat(0.1)).unwrap())
            .collect();
        time("lights", &scene, Settings { lights: Some(lights), ..plain() });
        let mut panes = Scene::default();
        let glass =
            Material { alpha_mode: AlphaMode::Blend, opacity: 0.1.into(), double_sided: true, ..plastic() };
        copies(&mut panes, 40 * factor, [0.0; 3], 1.0, shapes::quad(1.0, 1.0).unwrap(), glass);
        time("translucent layers", &panes, plain());
    }
}

fn unseen(criterion: &mut Criterion) {
    let mut group = group(criterion, "unseen");
    let wall = alone(shapes::quad(20.0, 20.0).unwrap(), plastic());
    time_frames(&mut group, "a wall", &wall, &plain());
    for (name, center) in [
        ("with 5 million triangles behind it", [0.0, 0.0, -4.0]),
        ("with 5 million out of view", [30.0, 0.0, 0.0]),
    ] {
        let mut scene = wall.clone();
        copies(&mut scene, 100, center, 0.5, knot(50_000), plastic());
        time_frames(&mut group, name, &scene, &plain());
    }
}

fn awkward(criterion: &mut Criterion) {
    let mesh = knot(1_000_000);
    let mut random = Random(3);
    let mut group = group(criterion, "awkward");
    let mut shuffled = mesh.triangles().to_vec();
    random.shuffle(&mut shuffled);
    let shuffled = Mesh::from_triangles(mesh.positions().to_vec(), shuffled)
        .and_then(|bare| bare.with_normals(mesh.normals().unwrap().to_vec()));
    let mut scene = alone(mesh, plastic());
    time_frames(&mut group, "a million triangles", &scene, &plain());
    time_frames(&mut group, "shuffled", &alone(shuffled.unwrap(), plastic()), &plain());
    scene.objects[0].place(Point3::new(0.08, 0.0, 0.0), Vector3::zeros(), 0.02);
    time_frames(&mut group, "inside one tile", &scene, &plain());

    let mut slivers = alone(shapes::cylinder(1.0, 3.0, 25_000).unwrap(), plastic());
    slivers.objects[0].place(Point3::origin(), Vector3::z() * 0.8, 1.0);
    time_frames(&mut group, "100,000 long thin triangles", &slivers, &plain());

    let mut confetti = Scene::default();
    scatter(&mut confetti, 50_000, [0.0; 3], 0.01, || {
        let color = Rgb::from(<[f32; 3]>::from(random.vector().abs().cast()));
        (Arc::new(shapes::cube(1.0).unwrap()), Arc::new(Material { base_color: color.into(), ..plastic() }))
    });
    time_frames(&mut group, "50,000 meshes and materials", &confetti, &plain());
}

fn main() {
    rastrum_benches::run(&[tenfold, unseen, awkward]);
}
