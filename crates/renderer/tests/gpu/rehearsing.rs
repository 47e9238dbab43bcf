//! Shaders that would be traced wrongly are refused, and others that look like them are not.

use rastrum::math::Packet;
use rastrum::shader::*;
use rastrum::shading::ColorInput;
use rastrum::{EnvironmentShadows, Gpu, Light, Material, Outputs, Scene, Settings};

use crate::agreement::{assert_none, faults};
use crate::features::{stripes, strokes};
use crate::printing::Bands;
use crate::{camera, gpu, on, or_skip, render, ring_and_wall, settings};

#[derive(Clone, Copy, Debug)]
enum Habit {
    ComparesLane,
    CastsLane,
    BranchesOnAny,
    BranchesOnAll,
    DiscardsOnAny,
    SkipsWork,
}

struct Painter(Habit, Texture);

impl SimpleShader for Painter {
    type Varyings = PlainVaryings;
    const TRAITS: Traits = Traits { discards: true, ..Traits::DEFAULT };

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        let up = fragment.varyings().normal.y;
        let texel = fragment.sample(&self.1, &Sampler::default(), |varyings| varyings.position.xy());
        // So sharp a step would show the least difference between two filters.
        let plain = Floats::from_mask((texel.r * 1000.0).fract().greater(0.5));
        let is_top = up.greater(0.7);
        let lanes = up.store();

        let gray = match self.0 {
            Habit::ComparesLane => Packet::from_fn(|lane| f32::from(lanes[lane] > 0.7)).load(),
            Habit::CastsLane => Packet::from_fn(|lane| (lanes[lane] * 3.0) as i32).load().to_float(),
            Habit::BranchesOnAny if is_top.any() => plain + 0.1,
            Habit::BranchesOnAll if is_top.all() => plain + 0.1,
            Habit::DiscardsOnAny if is_top.any() => {
                fragment.discard(up.greater(0.0));
                plain
            }
            Habit::SkipsWork if is_top.any() => plain + (up - 0.7).max(0.0),
            _ => plain,
        };
        Rgb::splat(gray).opaque()
    }
}

/// Lifts every vertex, once any is high.
struct Lifter;

impl VertexShader for Lifter {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn shade<R: Real>(&self, mut vertex: Vertex<R>, transforms: &Transforms) -> (Vec4<R>, PlainVaryings<R>) {
        if R::any(vertex.position.y.greater(0.2)) {
            vertex.position.y += R::from(0.5);
        }
        PlainVertexShader.shade(vertex, transforms)
    }
}

fn ring_with(program: Program) -> Scene {
    let mut scene = ring_and_wall();
    scene.objects[0].appearance = program.into();
    scene
}

fn painted(habit: Habit, texture: Texture) -> Scene {
    ring_with(Program::new(PlainVertexShader, Painter(habit, texture)))
}

#[test]
fn a_shader_that_looks_into_lanes_or_branches_on_them_is_named_each_time() {
    let Some(gpu) = gpu() else { return };
    let habits = [
        Habit::ComparesLane,
        Habit::CastsLane,
        Habit::BranchesOnAny,
        Habit::BranchesOnAll,
        Habit::DiscardsOnAny,
    ];
    for habit in habits.repeat(2) {
        let outcome = render(&painted(habit, stripes()), &camera(), &on(&gpu, &settings()));
        let message = outcome.err().unwrap_or_else(|| panic!("{habit:?} was drawn")).to_string();
        assert!(message.contains("Painter") && message.contains("`any` or `all`"), "{message}");
    }
}

#[test]
fn passing_on_a_wall_does_not_excuse_a_shader_on_a_ring() {
    let Some(gpu) = or_skip(Gpu::open()) else { return };
    let ring = painted(Habit::ComparesLane, stripes());
    let mut wall = ring.clone();
    wall.objects[0].mesh = wall.objects[1].mesh.clone();
    wall.objects[0].transform = wall.objects[1].transform;
    render(&wall, &camera(), &on(&gpu, &settings())).unwrap();
    assert!(render(&ring, &camera(), &on(&gpu, &settings())).is_err());
}

#[test]
fn a_vertex_shader_that_branches_on_lanes_is_named_where_nothing_is_shaded() {
    let Some(gpu) = gpu() else { return };
    let scene = ring_with(Program::new(Lifter, Bands { count: 3.0 }));
    let settings = Settings { outputs: Outputs::DEPTH, ..on(&gpu, &settings()) };
    let message = render(&scene, &camera(), &settings).unwrap_err().to_string();
    assert!(message.contains("Lifter") && message.contains("`any` or `all`"), "{message}");
}

#[test]
fn a_branch_that_only_skips_work_is_drawn() {
    let Some(gpu) = gpu() else { return };
    render(&painted(Habit::SkipsWork, stripes()), &camera(), &on(&gpu, &settings())).unwrap();

    let black = Texture::from_fn(1, 1, |_, _| Rgb::BLACK.opaque()).unwrap();
    assert_none(&faults(&gpu, "skipping", &painted(Habit::SkipsWork, black), &camera(), &settings()));
}

/// Its lookups skip work under `any`, and filter in other ways than on the processor.
#[test]
fn the_built_in_shader_passes_its_rehearsal_under_every_kind_of_light() {
    let Some(gpu) = gpu() else { return };
    let material = Material { base_color: ColorInput::mapped(stripes()), ..Material::default() };
    let program = Program::with_material(SurfaceVertexShader, material).unwrap();
    let mut scene = ring_with(program.clone());
    scene.objects[1].appearance = program.into();
    let settings = Settings {
        size: [64; 2],
        shadows: true,
        lights: Some(vec![Light::point([-1.0, 1.5, 4.0].into(), Rgb::splat(40.0)).unwrap()]),
        environment_shadows: EnvironmentShadows::Fine,
        ..Settings::default()
    };
    assert_none(&faults(&gpu, "rehearsed", &scene, &camera(), &settings));
}

#[test]
fn programs_on_points_lines_and_discs_pass_their_rehearsal() {
    let Some(gpu) = gpu() else { return };
    for (name, mesh) in strokes() {
        let mut scene = ring_and_wall();
        scene.add(mesh, Program::new(PlainVertexShader, Bands { count: 3.0 }));
        let settings = Settings { point_size: 7.0, line_width: 3.0, ..settings() };
        assert_none(&faults(&gpu, name, &scene, &camera(), &settings));
    }
}
