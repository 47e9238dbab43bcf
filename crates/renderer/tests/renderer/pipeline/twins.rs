//! Faces that are there twice, once for each side.

use rastrum::nalgebra::{Affine3, Matrix4, Point3, Vector3};
use rastrum::shading::AlphaMode;
use rastrum::{Antialiasing, Axis, Camera, Lens, Material, Mesh, Outputs, Rgb, Scene, Settings};

use super::{render, two_sided};

const RED: Rgb = Rgb::new(1.0, 0.0, 0.0);
const BLUE: Rgb = Rgb::new(0.0, 0.0, 1.0);

/// A pentagon in the plane z = 0.3x + 0.2y. The front faces +z.
const FRONT: &[[u32; 3]] = &[[0, 1, 2], [0, 2, 3], [0, 3, 4]];
const BACKS: [&[[u32; 3]]; 2] = [&[[2, 1, 0], [0, 3, 2], [3, 0, 4]], &[[4, 3, 2], [4, 2, 1], [4, 1, 0]]];

fn pentagon(triangles: &[[u32; 3]]) -> Mesh {
    let outline = [[-1.0, -1.0], [1.1, -0.9], [1.3, 0.4], [0.1, 1.2], [-1.2, 0.7]];
    Mesh::from_triangles(
        outline.map(|[x, y]| Point3::new(x, y, 0.3 * x + 0.2 * y)).to_vec(),
        triangles.to_vec(),
    )
    .unwrap()
}

fn paint(color: Rgb, opacity: f32) -> Material {
    Material { alpha_mode: AlphaMode::Blend, opacity: opacity.into(), ..two_sided(color) }
}

/// From both sides, face on and at a slant, with and without a mirroring transform.
fn assert_same_pictures(case: impl std::fmt::Debug, doubled: Scene, one_sided: Scene) {
    let outputs = Outputs { linear: true, ..Outputs::NONE };
    for (eye, flip) in
        [([0.3, 0.2, 5.0], 1.0), ([4.0, 1.0, 2.5], -1.0), ([0.2, 3.0, -4.0], 1.0), ([-5.0, 0.5, -3.0], -1.0)]
    {
        let camera = Camera::look_at(eye.into(), Point3::origin(), Axis::Y, Lens::default()).unwrap();
        for antialiasing in [Antialiasing::None, Antialiasing::Msaa4] {
            let settings = Settings { size: [96; 2], outputs, antialiasing, ..Settings::default() };
            let [ours, right] = [&doubled, &one_sided].map(|scene| {
                let mut scene = scene.clone();
                let mirror = Matrix4::new_nonuniform_scaling(&Vector3::new(1.0, flip, 1.0));
                scene
                    .objects
                    .iter_mut()
                    .for_each(|object| object.transform = Affine3::from_matrix_unchecked(mirror));
                render(&scene, &camera, &settings).linear
            });
            assert!(right.iter().filter(|pixel| pixel[3] > 0.0).count() > 500);
            assert!(ours == right, "{case:?} from {eye:?} with {antialiasing:?}");
        }
    }
}

fn scene(parts: &[(Mesh, Material)], double_sided: bool) -> Scene {
    let mut scene = Scene::default();
    for (mesh, material) in parts {
        scene.add(mesh.clone(), Material { double_sided, ..material.clone() });
    }
    scene
}

#[test]
fn the_twin_that_faces_the_eye_shows_and_blends_once() {
    for back in BACKS {
        for opacities in [[1.0, 1.0], [0.5, 0.5], [0.5, 1.0], [1.0, 0.5]] {
            let mut parts =
                [(pentagon(FRONT), paint(RED, opacities[0])), (pentagon(back), paint(BLUE, opacities[1]))];
            for _order in 0..2 {
                assert_same_pictures((back, opacities), scene(&parts, true), scene(&parts, false));
                parts.reverse();
            }
        }
        let in_one_mesh = [(pentagon(&[FRONT, back].concat()), paint(RED, 0.5))];
        assert_same_pictures(back, scene(&in_one_mesh, true), scene(&in_one_mesh, false));
    }
}

#[test]
fn a_translucent_face_without_a_twin_keeps_its_back() {
    // The last is wound the other way, but lies beside the others and not over them.
    let mixed = [(pentagon(&[FRONT[0], FRONT[1], [3, 0, 4]]), paint(RED, 0.5))];
    let both_sides = [(pentagon(&[FRONT, BACKS[0]].concat()), paint(RED, 0.5))];
    assert_same_pictures("mixed", scene(&mixed, true), scene(&both_sides, false));
}
