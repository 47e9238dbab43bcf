//! A normal map leans the same way in its image, however that is placed, and grooves run smoothly.

use rastrum::geometry::shapes;
use rastrum::nalgebra::{Matrix2x3, Point2, Vector3};
use rastrum::shading::{Anisotropy, Clearcoat, ImageMap, Light, ScaledMap};
use rastrum::texture::Texture;
use rastrum::{Rgba, Surroundings};

use super::*;

/// A rectangle with no normals, or with normals and generated tangents.
fn rectangle(is_smooth: bool, transform: &Matrix2x3<f64>) -> Mesh {
    let quad = shapes::quad(4.0, 2.0).unwrap();
    let moved = |uv: &Point2<f32>| Point2::from(transform.cast() * uv.to_homogeneous());
    let uvs = quad.uvs(0).unwrap().iter().map(moved).collect();
    let mesh = quad.with_uvs(0, uvs).unwrap();
    if is_smooth { mesh.with_generated_tangents(0).unwrap() } else { mesh.without_normals() }
}

fn material(on_coat: bool, transform: Option<Matrix2x3<f64>>) -> Material {
    let leaning = Texture::from_fn(1, 1, |_, _| Rgba::new(0.7, 0.6, 0.9, 1.0)).unwrap();
    let normal = Some(ScaledMap::new(ImageMap { transform, ..leaning.into() }, 1.0));
    let plain = Material { double_sided: true, ..Material::default() };
    if on_coat {
        Material { clearcoat: Some(Clearcoat { weight: 1.0.into(), roughness: 0.5.into(), normal }), ..plain }
    } else {
        Material { normal, ..plain }
    }
}

fn brightness(mesh: Mesh, material: Material, side: f64) -> f32 {
    let mut scene = Scene::default();
    scene.add(mesh, material).place(Point3::origin(), Vector3::y() * side, 1.0);
    scene.lights.push(Light::directional(Vector3::new(0.8, 0.3, 0.6), Rgb::WHITE).unwrap());
    let outputs = Outputs { linear: true, ..Outputs::default() };
    let settings = Settings { outputs, environment: Surroundings::None, ..aliased(8) };
    render(&scene, &camera_at(2.0), &settings).linear[4 * 8 + 4][0]
}

#[test]
fn a_transformed_map_looks_like_one_on_transformed_coordinates() {
    let identity = Matrix2x3::identity();
    let turned = Matrix2x3::new(0.6, 1.6, 0.0, -0.8, 1.2, 0.5);
    let mirrored = Matrix2x3::new(-1.0, 0.0, 0.0, 0.0, 2.0, 0.0);
    for transform in [turned, mirrored] {
        for [is_smooth, on_coat] in [[false, false], [true, false], [true, true]] {
            for side in [0.0, std::f64::consts::PI] {
                let of = |placing, transform| {
                    brightness(rectangle(is_smooth, placing), material(on_coat, transform), side)
                };
                let baked = of(&transform, None);
                assert!((of(&identity, Some(transform)) - baked).abs() < 1e-4, "{transform} {side}");
                assert!((of(&identity, None) - baked).abs() > 1e-3, "the transform makes no difference");
            }
        }
    }
}

#[test]
fn a_brushed_mesh_without_tangents_gets_smooth_ones() {
    let anisotropy = Anisotropy { strength: 0.8, ..Anisotropy::default() };
    let brushed = Material { anisotropy: Some(anisotropy.into()), ..Material::pbr(Rgb::WHITE, 1.0, 0.2) };
    let shape = shapes::uv_sphere(1.0, 8, 12).unwrap();
    let ball = Mesh::from_triangles(shape.positions().into(), shape.triangles().into()).unwrap();
    let ball = ball.with_normals(shape.normals().unwrap().into()).unwrap();
    let ball = ball.with_uvs(0, shape.uvs(0).unwrap().into()).unwrap();
    let [bare, expected] = [ball.clone(), ball.with_generated_tangents(0).unwrap()].map(|mesh| {
        let mut scene = Scene::default();
        scene.add(mesh, brushed.clone());
        render(&scene, &camera_at(4.0), &aliased(64)).color
    });
    assert!(bare == expected);
}
