//! What a GPU refuses, and in which words.

use rastrum::geometry::shapes;
use rastrum::gpu::{MAX_LAYERS, fragment_wgsl};
use rastrum::math::{Packet, dispatch};
use rastrum::shader::*;
use rastrum::shading::{AlphaMode, Lighting};
use rastrum::{Antialiasing, Camera, Gpu, Lens, Material, Scene, Settings};

use crate::{camera, gpu, on, or_skip, render, ring_and_wall, settings};

/// Ways to treat lanes as more than one fragment each.
enum Odd {
    Sum,
    Lanes,
    Dispatch,
}

impl SimpleShader for Odd {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        let up = fragment.varyings().normal.y;
        Rgba::splat(match self {
            Self::Sum => up.sum().into(),
            Self::Lanes => Packet::from_fn(|lane| up.store()[lane] * 2.0).load(),
            Self::Dispatch => dispatch!(S::LEVEL, _simd => up.store()).load(),
        })
    }
}

#[test]
fn what_cannot_be_traced_is_named() {
    for (shader, cause) in [(Odd::Sum, "`sum`"), (Odd::Lanes, "single lanes"), (Odd::Dispatch, "`dispatch!`")]
    {
        let message = fragment_wgsl(&shader, &Lighting::default(), [64; 2]).unwrap_err().to_string();
        assert!(message.contains("Odd") && message.contains(cause), "{message}");
    }
}

#[test]
fn such_a_shader_stops_the_frame_and_not_the_gpu() {
    let Some(gpu) = gpu() else { return };
    let mut scene = ring_and_wall();
    scene.objects[0].appearance = Program::new(PlainVertexShader, Odd::Sum).into();
    let message = render(&scene, &camera(), &on(&gpu, &settings())).unwrap_err().to_string();
    assert!(message.contains("Odd") && message.contains("`sum`"), "{message}");
    render(&ring_and_wall(), &camera(), &on(&gpu, &settings())).unwrap();
}

#[test]
fn a_curved_lens_is_refused() {
    let Some(gpu) = gpu() else { return };
    let camera = Camera { lens: Lens::Panorama, ..camera() };
    let message = render(&ring_and_wall(), &camera, &on(&gpu, &settings())).unwrap_err().to_string();
    assert!(message.contains("panorama"), "{message}");
}

#[test]
fn a_lost_device_is_an_error() {
    let Some(gpu) = or_skip(Gpu::open()) else { return };
    let settings = Settings { outputs: rastrum::Outputs::DEPTH, ..on(&gpu, &settings()) };
    render(&ring_and_wall(), &camera(), &settings).unwrap();
    gpu.close();
    let error = render(&ring_and_wall(), &camera(), &settings).unwrap_err();
    assert_eq!(error.to_string(), "the GPU was lost: it was closed");
}

#[test]
fn a_scene_past_the_limits_is_an_error() {
    let Some(gpu) = or_skip(Gpu::with_largest_buffer(100_000)) else { return };
    let mut scene = Scene::default();
    scene.add(shapes::icosphere(1.0, 5).unwrap(), Material::default());
    let message = render(&scene, &camera(), &on(&gpu, &settings())).unwrap_err().to_string();
    assert!(
        message.starts_with("the bytes of the meshes") && message.ends_with("limit is 100000"),
        "{message}"
    );
}

#[test]
fn layers_are_blended_up_to_their_limit() {
    let Some(gpu) = gpu() else { return };
    let veil =
        Material { alpha_mode: AlphaMode::Blend, opacity: 0.002.into(), ..Material::unlit(Rgb::WHITE) };
    let mut scene = Scene::default();
    let pane = scene.add(shapes::quad(3.0, 2.0).unwrap(), veil).clone();
    let settings = Settings { size: [1, 1], antialiasing: Antialiasing::None, ..on(&gpu, &settings()) };

    scene.objects.resize(MAX_LAYERS, pane.clone());
    let alpha = render(&scene, &camera(), &settings).unwrap().color[0][3];
    assert_eq!(alpha, (255.0 * (1.0 - libm::pow(0.998, MAX_LAYERS as f64))).round() as u8);

    scene.objects.push(pane);
    let message = render(&scene, &camera(), &settings).unwrap_err().to_string();
    assert!(message.contains("limit of 1024 translucent"), "{message}");
}
