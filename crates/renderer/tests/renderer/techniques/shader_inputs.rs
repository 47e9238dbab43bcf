//! What a shader of one's own can ask for.

use rastrum::EnvironmentShadows;
use rastrum::geometry::shapes;
use rastrum::math::runs_apart;
use rastrum::nalgebra::{Vector3, Vector4};
use rastrum::shader::*;
use rastrum::{
    Antialiasing, Effect, Frequency, Layer, Light, Material, Outputs, Renderer, Scene, Settings, SimdLevel,
};

use super::{SIDE, assert_picture, assert_same, camera, on_wall, pixels, render, rgb, settings};

/// Declares a shader with no uniforms.
macro_rules! shader {
    ($name:ident, $varyings:ty, |$fragment:ident| $color:expr) => {
        struct $name;

        impl SimpleShader for $name {
            type Varyings = $varyings;

            #[inline(always)]
            fn color<S: Simd>(&self, $fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
                Rgb::from($color).opaque()
            }
        }
    };
}

fn alone(mesh: rastrum::Mesh, appearance: impl Into<rastrum::scene::Appearance>) -> Scene {
    let mut scene = Scene::default();
    scene.add(mesh, appearance);
    scene
}

fn knot() -> rastrum::Mesh {
    shapes::torus_knot(0.8, 0.3, (2, 3), 64, 12).unwrap()
}

fn studio() -> Settings {
    Settings {
        environment: Default::default(),
        environment_intensity: 0.7,
        environment_rotation: 1.0,
        ..settings()
    }
}

#[derive(Clone)]
struct Glaze {
    model: Reflectance,
    color: Rgb,
}

impl Glaze {
    #[inline(always)]
    fn surface<R: Real>(&self, at: PlainVaryings<R>) -> Surface<R> {
        Surface { metallic: 0.25.into(), ..Surface::new(at.position, at.normal, self.color.broadcast()) }
    }
}

impl SimpleShader for Glaze {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        let facet = Some(fragment.facet(|at| [at.position, at.normal]));
        fragment.light(self.model, Surface { facet, ..self.surface(fragment.varyings()) }).opaque()
    }
}

struct StagedGlaze(Glaze);

impl FragmentShader for StagedGlaze {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn shade<S: Simd>(&self, fragments: &mut Fragments<S, Self>) {
        let mut surfaces = Staged::new();
        for packet in fragments.packets() {
            let facet = Some(fragments.facet(packet, |at| [at.position, at.normal]));
            surfaces.push(Surface { facet, ..self.0.surface(fragments.varyings(packet)) });
        }
        for (packet, light) in fragments.light(self.0.model, &surfaces).into_iter().enumerate() {
            fragments.set_color(packet, light.opaque());
        }
    }
}

#[test]
fn a_surface_of_one_s_own_is_lit_as_a_material_is() {
    use Reflectance::{Ambient, BlinnPhong, Lambert, Pbr, Phong, Unlit};
    let lights = vec![Light::point([-3.0, 2.0, 4.0].into(), Rgb::splat(20.0)).unwrap()];
    let settings = Settings { lights: Some(lights), ambient: Rgb::splat(0.1), shadows: true, ..studio() };
    let camera = camera([0.5, 1.0, 4.0]);
    let color = Rgb::new(0.1, 0.4, 0.7);
    for model in [Pbr, BlinnPhong, Phong, Lambert, Ambient, Unlit] {
        let material = Material { reflectance: model, ..Material::pbr(color, 0.25, 0.5) };
        let expected = render(&alone(knot(), material), &camera, &settings);
        let glaze = Glaze { model, color };
        for program in [
            Program::new(PlainVertexShader, glaze.clone()),
            Program::new(PlainVertexShader, StagedGlaze(glaze)),
        ] {
            assert_same(model, &render(&alone(knot(), program), &camera, &settings), &expected, 2e-3);
        }
    }
}

shader!(Matt, PlainVaryings, |fragment| fragment.irradiance(fragment.varyings().normal));
shader!(Sky, PlainVaryings, |fragment| fragment.radiance(fragment.varyings().position, 0.0.into()));

#[test]
fn irradiance_is_what_a_white_surface_shows_and_radiance_what_the_sky_does() {
    let camera = camera([0.5, 1.0, 4.0]);
    let white =
        Material { reflectance: Reflectance::Lambert, base_color: Rgb::WHITE.into(), ..Material::default() };
    let matt = alone(knot(), Program::new(PlainVertexShader, Matt));
    let studio = || Settings { environment_shadows: EnvironmentShadows::Off, ..studio() };
    assert_same(
        "matt",
        &render(&matt, &camera, &studio()),
        &render(&alone(knot(), white), &camera, &studio()),
        2e-3,
    );
    assert!(
        render(&matt, &camera, &settings()).linear.iter().all(|pixel| pixel[1] == 0.0),
        "without an environment"
    );

    let window = alone(shapes::quad(99.0, 99.0).unwrap(), Program::new(PlainVertexShader, Sky));
    let sky = render(
        &Scene::default(),
        &camera,
        &Settings { background: rastrum::Background::Environment, ..studio() },
    );
    assert_picture("sky", &render(&window, &camera, &studio()), 0.01, |[x, y]| {
        Some(rgb(&sky, y as usize * SIDE as usize + x as usize))
    });
}

shader!(Place, PlainVaryings, |fragment| (fragment.pixel() / fragment.size().broadcast())
    .extend(fragment.depth()));

#[test]
fn a_fragment_knows_its_pixel_the_size_and_its_depth() {
    let wall =
        alone(shapes::quad(9.0, 9.0).unwrap().subdivided(7).unwrap(), Program::new(PlainVertexShader, Place));
    let camera = camera([1.0, 0.5, 3.0]);
    for (antialiasing, frequency, tolerance) in [
        (Antialiasing::None, Frequency::Phong, 1e-5),
        (Antialiasing::Ssaa16, Frequency::Phong, 1e-3),
        (Antialiasing::None, Frequency::Gouraud, 1e-3),
    ] {
        let frame = render(&wall, &camera, &Settings { antialiasing, frequency, ..settings() });
        assert_picture((antialiasing, frequency), &frame, tolerance, |[x, y]| {
            let depth = (on_wall(&camera, [x, y]) - camera.eye()).dot(&camera.forward());
            Some(Vector3::new(x / f64::from(SIDE), y / f64::from(SIDE), depth))
        });
    }
}

varyings! {
    struct Painted<R> { paint: Vec3<R> }
}

/// Lifts each vertex by a texture, and hands on its second attribute.
struct Lift(Texture);

impl VertexShader for Lift {
    type Varyings = Painted;

    #[inline(always)]
    fn shade<R: Real>(&self, mut vertex: Vertex<R>, transforms: &Transforms) -> (Vec4<R>, Painted<R>) {
        vertex.position.z +=
            self.0.sample(&Sampler::new(Filter::Bilinear, Wrap::Clamp), Footprint::at(vertex.uv)).r;
        (transforms.clip(vertex.position), Painted { paint: vertex.attributes[1].xyz() })
    }
}

shader!(Paint, Painted, |fragment| fragment.varyings().paint);

#[test]
fn a_vertex_shader_samples_textures_and_reads_attributes() {
    let quad = shapes::quad(8.0, 8.0).unwrap();
    let paints = quad.positions().iter().map(|at| Vector4::new(at.x + 4.0, at.y + 4.0, 7.0, 0.0)).collect();
    let mesh = quad.with_attribute(1, paints).unwrap().subdivided(3).unwrap();
    // The ramp lifts the middle of the quad to z = x/8 + 1/2.
    let ramp = Texture::from_fn(64, 1, |x, _| Rgba::splat((x as f32 + 0.5) / 64.0)).unwrap();
    let camera = camera([0.0, 0.0, 3.0]);
    let frame = render(&alone(mesh, Program::new(Lift(ramp), Paint)), &camera, &settings());
    assert_picture("lift", &frame, 1e-3, |pixel| {
        let ray = super::ray(&camera, pixel);
        let hit = camera.eye() + ray * (2.5 / (ray.x / 8.0 - ray.z));
        Some(Vector3::new(hit.x + 4.0, hit.y + 4.0, 7.0))
    });
}

shader!(Gradient, ScreenVaryings, |fragment| fragment.varyings().uv.extend(2.0.into()));

#[test]
fn a_quad_in_clip_space_fills_the_picture_whatever_the_camera() {
    let gradient = |[x, y]: [f64; 2]| Some(Vector3::new(x / f64::from(SIDE), y / f64::from(SIDE), 2.0));
    let mut scene = Scene::full_screen(Gradient);
    let mut parallel = camera([1.0, 2.0, 3.0]);
    parallel.lens = rastrum::Lens::Orthographic { height: 1.0 };
    for camera in [camera([0.0, 0.0, 3.0]), parallel] {
        assert_picture("alone", &render(&scene, &camera, &settings()), 1e-6, gradient);
    }

    // It has no place in the world, and in perspective a nearness of 0 lies behind everything.
    assert!(scene.bounds().is_empty());
    scene.add(shapes::quad(1.0, 1.0).unwrap(), Material::default());
    let frame = render(&scene, &camera([0.0, 0.0, 3.0]), &settings());
    assert_eq!([frame.ids[0], frame.ids[(SIDE * SIDE / 2 + SIDE / 2) as usize]], [1, 2]);
}

struct Halve(Texture);

impl SimpleShader for Halve {
    type Varyings = ScreenVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        (fragment.sample(&self.0, &Sampler::new(Filter::Nearest, Wrap::Clamp), |at| at.uv).rgb() * 0.5)
            .opaque()
    }
}

#[test]
fn effects_on_linear_light_follow_each_other_and_are_tone_mapped_once() {
    let scene = alone(shapes::quad(99.0, 99.0).unwrap(), Material::default());
    let camera = camera([0.0, 0.0, 3.0]);
    let picture = Settings { outputs: Outputs::COLOR, exposure: 8.0, ..studio() };
    let effects = vec![Effect::new([Layer::Linear], |[light]| Halve(light)); 2];
    let dimmed = render(&scene, &camera, &Settings { effects, ..picture.clone() });
    assert!(dimmed.color == render(&scene, &camera, &Settings { exposure: 2.0, ..picture }).color);
}

#[test]
fn a_new_uniform_shows_at_once_and_draws_no_new_shadow_maps() {
    let glaze = |color| Program::new(PlainVertexShader, Glaze { model: Reflectance::Lambert, color });
    let settings =
        Settings { lights: None, shadows: true, environment_shadows: EnvironmentShadows::Off, ..studio() };
    let camera = camera([0.5, 1.0, 4.0]);
    let mut scene = alone(knot(), glaze(Rgb::WHITE));
    let mut renderer = Renderer::new();
    let white = renderer.render(&scene, &camera, &settings).unwrap().clone();

    let program = scene.objects[0].program_mut().unwrap();
    assert!(
        program.fragment_mut::<Glaze>().is_some() && program.vertex_mut::<SurfaceVertexShader>().is_none()
    );
    program.fragment_mut::<Glaze>().unwrap().color = Rgb::splat(0.5);
    let grey = renderer.render(&scene, &camera, &settings).unwrap();
    assert!(pixels().all(|(index, _)| rgb(grey, index) == rgb(&white, index) / 2.0));
    assert_eq!(renderer.shadow_maps_drawn(), 1);

    scene.objects[0].place([0.1; 3].into(), Vector3::zeros(), 1.0);
    renderer.render(&scene, &camera, &settings).unwrap();
    assert_eq!(renderer.shadow_maps_drawn(), 2);
}

#[test]
fn lane_code_that_is_not_inlined_is_noticed() {
    #[inline(always)]
    fn inlined<S: Simd>(_: S) -> f32 {
        Floats::<S>::from(std::hint::black_box(4.0)).sqrt().sum()
    }
    #[inline(never)]
    fn apart<S: Simd>(simd: S) -> f32 {
        inlined(simd)
    }
    // Any code may use the baseline.
    for level in SimdLevel::available().filter(|&level| level != SimdLevel::BASELINE) {
        assert!(!runs_apart(|| assert_eq!(rastrum::math::dispatch!(level, simd => inlined(simd)), 32.0)));
        assert!(runs_apart(|| assert_eq!(rastrum::math::dispatch!(level, simd => apart(simd)), 32.0)));
    }
}

#[test]
fn an_effect_on_light_after_one_on_the_picture_is_refused() {
    let effects = [Layer::Color, Layer::Linear].map(|layer| Effect::new([layer], |[texture]| Halve(texture)));
    let settings = Settings { effects: effects.into(), ..studio() };
    let scene = alone(knot(), Material::default());
    let error = Renderer::new().render(&scene, &camera([0.0, 0.0, 3.0]), &settings).unwrap_err();
    assert_eq!(error.to_string(), "effects on linear light must be before those on the picture");
}
