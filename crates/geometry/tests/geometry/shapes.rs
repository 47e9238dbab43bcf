use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};
use std::fmt::Write;

use rastrum_geometry::{Mesh, MeshError, shapes};
use rastrum_math::nalgebra::{Point3, Vector3};

/// Whether every edge, by the bits of its ends, is walked as often one way as the other.
pub fn is_watertight(mesh: &Mesh) -> bool {
    let mut balance = BTreeMap::new();
    for triangle in mesh.triangles() {
        let ends =
            triangle.map(|vertex| <[f32; 3]>::from(mesh.positions()[vertex as usize]).map(f32::to_bits));
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            *balance.entry((ends[from], ends[to])).or_insert(0) += 1;
            *balance.entry((ends[to], ends[from])).or_insert(0) -= 1;
        }
    }
    balance.values().all(|&count| count == 0)
}

pub fn volume(mesh: &Mesh) -> f32 {
    let tetrahedra = mesh.triangles().iter().map(|triangle| {
        let [a, b, c] = triangle.map(|vertex| mesh.positions()[vertex as usize].coords.cast::<f64>());
        a.dot(&b.cross(&c)) / 6.0
    });
    tetrahedra.sum::<f64>() as f32
}

fn solids() -> [(&'static str, Mesh, f32); 7] {
    // The trefoil's length, by summing its speed.
    let speed = |step| libm::hypotf(2.0 + libm::cosf(TAU * step as f32 / 100.0), 1.5);
    let knot_length = TAU * (0..100).map(speed).sum::<f32>() / 100.0;
    [
        ("cuboid", shapes::cuboid(Vector3::new(1.0, 2.0, 3.0)), 6.0),
        ("uv_sphere", shapes::uv_sphere(2.0, 49, 95), 32.0 / 3.0 * PI),
        ("icosphere", shapes::icosphere(2.0, 4), 32.0 / 3.0 * PI),
        ("cylinder", shapes::cylinder(0.7, 3.0, 95), PI * 0.49 * 3.0),
        ("cone", shapes::cone(0.7, 3.0, 95), PI * 0.49),
        ("torus", shapes::torus(2.0, 0.5, 95, 63), TAU * 2.0 * PI * 0.25),
        ("torus_knot", shapes::torus_knot(1.0, 0.2, (2, 3), 301, 63), knot_length * PI * 0.04),
    ]
    .map(|(name, mesh, volume)| (name, mesh.unwrap(), volume))
}

#[test]
fn solids_are_watertight_and_enclose_their_volume() {
    for (name, mesh, expected) in solids() {
        assert!(is_watertight(&mesh), "{name}");
        assert!((volume(&mesh) / expected - 1.0).abs() < 0.005, "{name}: {}", volume(&mesh));
    }
    assert!(!is_watertight(&shapes::quad(1.0, 1.0).unwrap()));
}

#[test]
fn normals_and_tangents_follow_the_faces_and_their_texture_coordinates() {
    for (name, mesh, _) in solids() {
        for (triangle, face_normal) in mesh.triangles().iter().zip(mesh.face_normals()) {
            let [a, b, c] = triangle.map(|vertex| mesh.positions()[vertex as usize]);
            let [p, q, r] = triangle.map(|vertex| mesh.uvs(0).unwrap()[vertex as usize]);
            let along_u = ((b - a) * (r.y - p.y) - (c - a) * (q.y - p.y)) / (q - p).perp(&(r - p));
            assert!((q - p).perp(&(r - p)) < 0.0, "{name}: the texture is mirrored");
            for vertex in triangle.map(|vertex| vertex as usize) {
                let normal = mesh.normals().unwrap()[vertex];
                let tangent = mesh.tangents().unwrap()[vertex];
                assert!(normal.dot(&face_normal) > 0.98, "{name}");
                assert!(tangent.xyz().dot(&along_u.normalize()) > 0.6 && tangent.w == 1.0, "{name}");
                assert!(tangent.xyz().dot(&normal).abs() < 1e-4, "{name}");
            }
        }
    }
}

#[test]
fn a_surface_closes_borders_that_rounding_leaves_open() {
    let ball = shapes::surface(7, 5, |u, v| {
        let around = u * std::f64::consts::TAU;
        let down = v * std::f64::consts::PI;
        Point3::new(libm::sin(down) * libm::sin(around), libm::cos(down), libm::sin(down) * libm::cos(around))
    })
    .unwrap();
    assert!(is_watertight(&ball));
    assert_eq!(ball.triangles().len(), 2 * 7 * 4);
    for (position, normal) in ball.positions().iter().zip(ball.normals().unwrap()) {
        assert!((position.coords - normal).norm() < 1e-5);
    }
}

#[test]
fn flat_shapes_have_the_top_left_of_the_texture_at_the_top_left() {
    let mut table = String::new();
    for mesh in [shapes::quad(4.0, 2.0).unwrap(), shapes::plane(4.0, 2.0, 2, 1).unwrap()] {
        assert_eq!((mesh.positions()[0].x, mesh.uvs(0).unwrap()[0]), (-2.0, [0.0, 0.0].into()));
        for (position, uv) in mesh.positions().iter().zip(mesh.uvs(0).unwrap()) {
            writeln!(table, "{position} uv {uv}").unwrap();
        }
        writeln!(table, "{:?}", mesh.triangles()).unwrap();
    }
    insta::assert_snapshot!(table, @r"
    {-2, 1, 0} uv {0, 0}
    {2, 1, 0} uv {1, 0}
    {-2, -1, 0} uv {0, 1}
    {2, -1, 0} uv {1, 1}
    [[0, 2, 3], [0, 3, 1]]
    {-2, 0, -1} uv {0, 0}
    {0, 0, -1} uv {0.5, 0}
    {2, 0, -1} uv {1, 0}
    {-2, 0, 1} uv {0, 1}
    {0, 0, 1} uv {0.5, 1}
    {2, 0, 1} uv {1, 1}
    [[0, 3, 4], [0, 4, 1], [1, 4, 5], [1, 5, 2]]
    ");
}

#[test]
fn nonsense_is_refused() {
    let results = [
        shapes::cube(-1.0),
        shapes::quad(1.0, f32::NAN),
        shapes::plane(1.0, 1.0, 0, 1),
        shapes::uv_sphere(1.0, 1, 8),
        shapes::cone(1.0, 1.0, 2),
        shapes::torus(1.0, 2.0, 8, 8),
        shapes::torus_knot(1.0, 0.1, (2, 4), 8, 8),
        shapes::surface(1, 1, |u, _| [1.0 / u; 3].into()),
    ];
    assert!(results.iter().all(|result| matches!(result, Err(MeshError::Argument { .. }))));
    for huge in [shapes::plane(1.0, 1.0, u32::MAX, u32::MAX), shapes::icosphere(1.0, u32::MAX)] {
        assert!(matches!(huge, Err(MeshError::TooFine { .. })));
    }
}
