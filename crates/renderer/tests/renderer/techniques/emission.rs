//! Light that does not come from reflecting a lamp.

use rastrum::geometry::{PlainVertexShader, Topology, shapes};
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::shader::{FragmentShader, Fragments, PlainVaryings, Simd};
use rastrum::shading::Clearcoat;
use rastrum::{Background, Material, Mesh, Program, Reflectance, Rgb, Rgba, Scene, Settings};

use super::{SIDE, assert_picture, camera, ray, render, rgb, settings};

const MIDDLE: usize = (SIDE * SIDE / 2 + SIDE / 2) as usize;

#[test]
fn lines_and_points_without_normals_show_their_base_colour_plus_their_emission() {
    let glowing =
        Material { emissive: Rgb::new(0.5, 0.25, 0.0).into(), ..Material::pbr(Rgb::splat(0.125), 0.0, 0.5) };
    let unlit = Material { reflectance: Reflectance::Unlit, ..glowing.clone() };
    for topology in [Topology::Points, Topology::Lines] {
        for (material, expected) in [(&glowing, [0.625, 0.375, 0.125]), (&unlit, [0.125; 3])] {
            let mut scene = Scene::default();
            let ends = vec![Point3::origin(), Point3::new(1.0, 0.0, 0.0)];
            scene.add(Mesh::new(topology, ends, vec![0, 1]).unwrap(), material.clone());
            let frame = render(&scene, &camera([0.0, 0.0, 3.0]), &Settings { line_width: 3.0, ..settings() });
            assert_eq!(rgb(&frame, MIDDLE), Vector3::from(expected));
        }
    }
}

#[test]
fn a_clear_coat_dims_what_shows_through_glass() {
    let clearcoat = Some(Clearcoat { weight: 1.0.into(), roughness: 0.0.into(), normal: None });
    let glass = Material { transmission: 1.0.into(), clearcoat, ..Material::pbr(Rgb::WHITE, 0.0, 0.0) };
    let mut scene = Scene::default();
    scene.add(shapes::quad(99.0, 99.0).unwrap(), glass);
    let camera = camera([3.0, 0.0, 2.0]);
    let frame =
        render(&scene, &camera, &Settings { background: Background::Color(Rgba::WHITE), ..settings() });
    assert_picture("coat", &frame, 1e-3, |pixel| {
        let fresnel = 0.04 + 0.96 * libm::pow(1.0 + ray(&camera, pixel).z, 5.0);
        Some(Vector3::repeat((1.0 - fresnel) * (1.0 - fresnel)))
    });
}

struct Glow;

impl FragmentShader for Glow {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn shade<S: Simd>(&self, fragments: &mut Fragments<S, Self>) {
        for packet in fragments.packets() {
            fragments.add_light(packet, Rgb::splat(0.25).broadcast());
        }
    }
}

#[test]
fn a_shader_s_colours_start_at_zero() {
    let mut scene = Scene::default();
    scene.add(shapes::quad(99.0, 99.0).unwrap(), Program::new(PlainVertexShader, Glow));
    let frame = render(&scene, &camera([0.0, 0.0, 3.0]), &Settings { size: [200; 2], ..settings() });
    assert!(frame.linear.iter().all(|pixel| *pixel == [0.25, 0.25, 0.25, 1.0]));
}
