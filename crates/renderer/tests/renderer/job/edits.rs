//! Changing a scene's materials and meshes.

use std::sync::Arc;

use rastrum::edits::{Edits, Error, Paint, Relief, Swatch};
use rastrum::geometry::{MeshError, shapes};
use rastrum::nalgebra::{Point2, Point3, Vector3};
use rastrum::shading::ColorInput;
use rastrum::texture::Texture;
use rastrum::{Material, Rgb, Scene};

use super::{fixture, frame, wall};

fn gray(value: f32) -> Swatch {
    Swatch::Image(Texture::from_fn(2, 2, |_, _| Rgb::splat(value).with_alpha(1.0)).unwrap())
}

#[test]
fn displacement_is_a_share_of_the_extent_whatever_an_instances_scale() {
    let mut scene = wall(2.0);
    for (turn, scale) in [(0.7, 1.0), (0.0, 4.0)] {
        let mut copy = scene.objects[0].clone();
        copy.place(Point3::origin(), Vector3::z() * turn, scale);
        scene.objects.push(copy);
    }
    let edits = Edits {
        displacement: Some(Relief { map: gray(0.5), height: 0.25 }),
        subdivisions: Some(2),
        ..Edits::default()
    };
    edits.apply(&mut scene, 8.0).unwrap();
    for object in &scene.objects {
        assert_eq!(object.mesh.primitive_count(), 32);
        assert!(
            object.mesh.positions().iter().all(|at| ((object.transform * at.cast()).z - 1.0).abs() < 1e-3)
        );
    }
    assert!(Arc::ptr_eq(&scene.objects[0].mesh, &scene.objects[1].mesh));
}

#[test]
fn solid_textures_look_the_same_at_any_scale_and_follow_the_seed() {
    let words = "kd-map=marble bump-map=perlin:0.1";
    let [small, large] = [1.0 / 64.0, 64.0].map(|side| frame(&wall(side), words).color);
    assert!(small.as_flattened().iter().zip(large.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 1));
    assert_ne!(large, frame(&wall(64.0), &format!("{words} seed=1")).color);
}

#[test]
fn every_map_and_edit_changes_the_picture() {
    let model = fixture("gltf/still-life.glb");
    let classic = "shading=phong ambient=0.3 shininess=4";
    for edit in [
        "kd-map=wood",
        "ka-map=fractal",
        "specular-map=perlin",
        "shininess-map=turbulence",
        "occlusion-map=perlin",
    ] {
        assert_ne!(frame(&model, &format!("{classic} {edit}")).color, frame(&model, classic).color, "{edit}");
    }
    let image = "normal-map=../../fixtures/gltf/quad.png";
    for edit in ["metallic=1", "roughness=0", "bump-map=fractal", "vertex-normals=area", image] {
        assert_ne!(frame(&model, edit).color, frame(&model, "").color, "{edit}");
    }
}

#[test]
fn the_crease_angle_decides_whether_a_cube_is_rounded() {
    let mut scene = Scene::default();
    scene.add(shapes::cube(2.0).unwrap(), Material::default());
    let is_sharp = |words| {
        let normals = frame(&scene, words).normals;
        normals.iter().all(|normal| normal.iter().filter(|value| value.abs() > 1e-4).count() <= 1)
    };
    assert!(is_sharp("crease-angle=89") && is_sharp("vertex-normals=none"));
    assert!(!is_sharp("crease-angle=91") && !is_sharp("vertex-normals=average"));
}

#[test]
fn the_wrap_mode_replaces_the_materials_own() {
    let halves = Texture::from_fn(2, 1, |x, _| Rgb::splat(x as f32).with_alpha(1.0)).unwrap();
    for (u, expected) in [(1.25, [0, 255, 255]), (1.75, [255, 0, 255])] {
        let mesh = shapes::quad(9.0, 9.0).unwrap().with_uvs(0, vec![Point2::new(u, 0.5); 4]).unwrap();
        let mut scene = Scene::default();
        scene.add(mesh, Material::unlit(ColorInput::mapped(halves.clone())));
        let seen = |wrap| frame(&scene, &format!("eye=0,0,1 filter=nearest wrap={wrap}")).color[0][0];
        assert_eq!(["repeat", "mirror", "clamp"].map(seen), expected);
    }
}

#[test]
fn edits_that_cannot_be_made_say_why() {
    let mut bare = fixture("stl/two-solids.stl").pose(&Default::default()).unwrap();
    let painted = Edits { kd: Some(Paint { factor: Rgb::WHITE, map: Some(gray(1.0)) }), ..Edits::default() };
    assert!(matches!(painted.apply(&mut bare, 1.0), Err(Error::NoTextureCoordinates)));
    // Each of these meshes would fit on its own.
    let mut scene = wall(1.0);
    scene.objects.append(&mut wall(2.0).objects);
    let result = Edits { subdivisions: Some(12), ..Edits::default() }.apply(&mut scene, 1.0);
    assert!(matches!(result, Err(Error::Mesh(MeshError::TooFine { .. }))));
}
