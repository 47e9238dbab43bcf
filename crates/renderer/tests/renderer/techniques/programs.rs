//! Shaders of a user's own.

#[path = "../../../examples/blinn_phong/shader.rs"]
mod blinn_phong;

use rastrum::geometry::shapes;
use rastrum::nalgebra::Vector3;
use rastrum::shader::*;
use rastrum::shading::ColorInput;
use rastrum::{Antialiasing, Frequency, Light, Material, Scene, Settings, SimdLevel};

use super::{assert_picture, assert_same, camera, on_wall, pixels, render, rgb, settings, speckles};

varyings! {
    struct Place<R> { uv: Vec2<R> }
}

/// Moves every vertex by an offset.
struct Shift([f32; 3]);

impl VertexShader for Shift {
    type Varyings = Place;

    #[inline(always)]
    fn shade<R: Real>(&self, vertex: Vertex<R>, transforms: &Transforms) -> (Vec4<R>, Place<R>) {
        (transforms.clip(vertex.position + Vec3::from(self.0).broadcast()), Place { uv: vertex.uv })
    }
}

/// Shows a texture with its alpha, and discards what lies left of `cut`.
struct Decal {
    texture: Texture,
    repeats: f32,
    cut: f32,
    transparency: Transparency,
}

impl FragmentShader for Decal {
    type Varyings = Place;
    const TRAITS: Traits = Traits { discards: true, ..Traits::DEFAULT };

    fn traits(&self) -> Traits {
        Traits { transparency: self.transparency, ..Self::TRAITS }
    }

    #[inline(always)]
    fn shade<S: Simd>(&self, fragments: &mut Fragments<S, Self>) {
        let colors = fragments.sample(&self.texture, &Sampler::default(), |at| at.uv.scaled(self.repeats));
        for packet in fragments.packets() {
            fragments.discard(packet, fragments.varyings(packet).uv.x.less(self.cut));
            fragments.set_color(packet, colors[packet]);
        }
    }
}

fn decal(texture: Texture) -> Decal {
    Decal { texture, repeats: 1.0, cut: -1.0, transparency: Transparency::Opaque }
}

fn plain(color: [f32; 4]) -> Texture {
    Texture::from_fn(1, 1, |_, _| color.into()).unwrap()
}

#[test]
fn the_example_of_blinn_phong_agrees_with_the_built_in_one() {
    let kd = Rgb::new(0.1, 0.4, 0.7);
    let ks = Rgb::new(0.6, 0.5, 0.4);
    let exponent = 37.5;
    let (mut theirs, mut ours) = (Scene::default(), Scene::default());
    let knot = shapes::torus_knot(0.8, 0.3, (2, 3), 64, 12).unwrap();
    theirs.add(knot.clone(), Program::new(PlainVertexShader, blinn_phong::BlinnPhong { kd, ks, exponent }));
    ours.add(knot, Material::blinn_phong(kd, ks, exponent));
    let lights = [
        Light::directional([1.0, 1.0, 1.0].into(), Rgb::WHITE),
        Light::point([-9.0, 0.0, 9.0].into(), kd * 99.0),
    ];
    let lit = Settings {
        lights: Some(lights.map(Result::unwrap).into()),
        ambient: ks,
        shadows: true,
        ..settings()
    };
    let camera = camera([0.5, 1.0, 4.0]);
    for frequency in [Frequency::Flat, Frequency::Gouraud, Frequency::Phong] {
        let settings = Settings { frequency, antialiasing: Antialiasing::Msaa4, ..lit.clone() };
        let frame = render(&theirs, &camera, &settings);
        assert_same(frequency, &frame, &render(&ours, &camera, &settings), 1e-6);
        assert!(frame == render(&theirs, &camera, &Settings { simd: SimdLevel::BASELINE, ..settings }));
    }
}

#[test]
fn a_shader_discards_blends_and_shares_depth_with_built_in_materials() {
    let camera = camera([0.0, 0.0, 3.0]);
    for (transparency, cover) in [(Transparency::Opaque, 1.0), (Transparency::Blend, 0.25)] {
        let decal = Decal { cut: 0.4, transparency, ..decal(plain([0.0, 1.0, 0.0, 0.25])) };
        let mut scene = Scene::default();
        scene.add(shapes::quad(4.0, 4.0).unwrap(), Program::new(Shift([0.0; 3]), decal));
        // It passes through the decal at y = 0, and is nearer above.
        let wall = scene.add(shapes::quad(9.0, 4.0).unwrap(), Material::unlit(Rgb::new(1.0, 0.0, 0.0)));
        wall.place([0.0; 3].into(), Vector3::x() * 0.3, 1.0);

        let frame = render(&scene, &camera, &settings());
        let shows = |pixel| on_wall(&camera, pixel).x > -0.4 && on_wall(&camera, pixel).y < 0.0;
        let cover = |pixel| if shows(pixel) { cover } else { 0.0 };
        assert_picture(transparency, &frame, 1e-6, |pixel| {
            Some(Vector3::new(1.0 - cover(pixel), cover(pixel), 0.0))
        });
        assert!(pixels().all(|(index, pixel)| frame.ids[index] == if shows(pixel) { 1 } else { 2 }));
    }
}

#[test]
fn the_mip_level_follows_the_coordinates_that_a_shader_computes() {
    let floor = shapes::plane(8.0, 8.0, 1, 1).unwrap();
    let repeated = floor.uvs(0).unwrap().iter().map(|uv| uv * 2.0).collect();
    let mut theirs = Scene::default();
    let mut ours = Scene::default();
    let camera = camera([0.3, 1.5, 3.0]);
    theirs.add(floor.clone(), Program::new(Shift([0.0; 3]), Decal { repeats: 2.0, ..decal(speckles()) }));
    ours.add(floor.with_uvs(0, repeated).unwrap(), Material::unlit(ColorInput::mapped(speckles())));
    let frame = render(&theirs, &camera, &settings());
    let mut unfiltered = settings();
    assert_same("mipmapped", &frame, &render(&ours, &camera, &settings()), 1e-5);
    unfiltered.overrides.filter = Some(rastrum::Filter::Bilinear);
    let sharp = render(&ours, &camera, &unfiltered);
    assert!(
        pixels().filter(|&(index, _)| (rgb(&frame, index) - rgb(&sharp, index)).norm() > 0.1).count() > 300
    );
}

#[test]
fn vertices_may_move_from_far_outside_the_view_into_it() {
    // Many clusters, over several tiles.
    let quad = shapes::quad(2.0, 2.0).unwrap().subdivided(5).unwrap();
    let camera = camera([0.0, 0.0, 3.0]);
    let settings = Settings { size: [200; 2], ..settings() };
    let draw = |home: [f32; 3]| {
        let positions = quad.positions().iter().map(|at| at + Vector3::from(home)).collect();
        let program = Program::new(Shift(home.map(|along| -along)), decal(speckles()));
        let mut scene = Scene::default();
        scene.add(quad.clone().with_positions(positions).unwrap(), program);
        render(&scene, &camera, &settings)
    };
    let expected = draw([0.0; 3]);
    assert!(expected.ids.iter().filter(|&&id| id == 1).count() > 20_000);
    for home in [
        [4096.0, 0.0, 0.0],
        [0.0, -4096.0, 3.0],
        [0.0, 0.0, 4096.0],
        [0.0, 0.0, -4096.0],
        [0.0, 0.0, 3.0],
        [0.0, 0.0, -1e6],
    ] {
        let frame = draw(home);
        assert!(frame.linear == expected.linear && frame.depth == expected.depth, "from {home:?}");
    }
}

/// Enlarges a mesh, and leaves the rest to the built-in shader.
struct Grow(f32);

impl VertexShader for Grow {
    type Varyings = SurfaceVaryings;

    #[inline(always)]
    fn shade<R: Real>(&self, vertex: Vertex<R>, transforms: &Transforms) -> (Vec4<R>, SurfaceVaryings<R>) {
        SurfaceVertexShader.shade(Vertex { position: vertex.position.scaled(self.0), ..vertex }, transforms)
    }
}

#[test]
fn a_material_after_a_vertex_shader_is_bounded_lit_and_shadowed_like_the_moved_mesh() {
    let material = Material::pbr(ColorInput::mapped(speckles()), 0.5, 0.4);
    let knot = shapes::torus_knot(0.8, 0.3, (2, 3), 64, 12).unwrap();
    let tiny = knot.clone().with_positions(knot.positions().iter().map(|at| at / 4096.0).collect()).unwrap();
    let (mut theirs, mut ours) = (Scene::default(), Scene::default());
    theirs.add(tiny, Program::with_material(Grow(4096.0), material.clone()).unwrap());
    ours.add(knot, material);
    assert_eq!(theirs.bounds(), ours.bounds());
    let settings = Settings { environment: Default::default(), lights: None, shadows: true, ..settings() };
    let camera = camera([0.5, 1.0, 4.0]);
    assert_same("grown", &render(&theirs, &camera, &settings), &render(&ours, &camera, &settings), 1e-6);
    assert!(Program::with_material(Grow(1.0), Material::pbr(Rgb::WHITE, -1.0, 0.0)).is_err());
}

#[test]
fn a_faint_material_casts_no_shadow_after_a_vertex_shader_either() {
    let alpha_mode = rastrum::shading::AlphaMode::Blend;
    let faint = Material { alpha_mode, opacity: 0.1.into(), ..Material::default() };
    let settings = Settings { environment: Default::default(), lights: None, shadows: true, ..settings() };
    let programmed = Program::with_material(Grow(1.0), faint.clone()).unwrap();
    let [theirs, ours] = [rastrum::scene::Appearance::from(programmed), faint.into()].map(|appearance| {
        let mut scene = Scene::default();
        scene.add(shapes::quad(9.0, 9.0).unwrap(), Material::default());
        scene.add(shapes::cube(1.0).unwrap(), appearance);
        render(&scene, &camera([0.5, 1.0, 4.0]), &settings)
    });
    assert_same("faint", &theirs, &ours, 1e-5);
}

#[test]
fn moved_vertices_cast_their_shadow_where_they_land() {
    let white = Material {
        reflectance: rastrum::Reflectance::Lambert,
        base_color: Rgb::WHITE.into(),
        ..Material::default()
    };
    let lights = Some(vec![Light::directional(Vector3::z(), Rgb::WHITE).unwrap()]);
    let mut scene = Scene::default();
    let camera = camera([0.0, 0.0, 3.0]);
    scene.add(shapes::quad(4.0, 4.0).unwrap(), white);
    // Behind the eye, and far outside the scene's bounds.
    scene.add(shapes::quad(1.0, 4.0).unwrap(), Program::new(Shift([0.5, 0.0, 40.0]), decal(plain([1.0; 4]))));
    let frame = render(&scene, &camera, &Settings { lights, shadows: true, ..settings() });
    assert_picture("shadow", &frame, 1e-5, |pixel| {
        let from_edge = (on_wall(&camera, pixel).x - 0.5).abs() - 0.5;
        (from_edge.abs() > 0.02).then(|| Vector3::repeat(f64::from(from_edge > 0.0)))
    });
}
