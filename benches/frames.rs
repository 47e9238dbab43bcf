//! Whole frames on all cores: each technique beside the plain frame.

#[path = "../crates/renderer/examples/blinn_phong/shader.rs"]
mod user;

use std::sync::Arc;

use criterion::Criterion;
use rastrum::geometry::{PlainVertexShader, Topology};
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::shading::{AlphaMode, ColorInput, ScaledMap};
use rastrum::texture::{ColorSpace, Pattern, Solid};
use rastrum::{
    Antialiasing, Background, Filter, Frequency, Interpolation, Light, Material, Mesh, Outputs, Overrides,
    Program, Reflectance, Rgb, Rgba, Settings, Surroundings, Visibility,
};
use rastrum_benches::{alone, group, knot, plain, plastic, texture, time_frames};

fn settings(criterion: &mut Criterion) {
    for (size, triangles) in [([128, 128], 1_000), ([1920, 1080], 100_000)] {
        let scene = alone(knot(triangles), plastic());
        let plain = || Settings { size, ..plain() };
        let model = |reflectance| Settings {
            overrides: Overrides { reflectance: Some(reflectance), ..Overrides::default() },
            ..plain()
        };
        let studio = |settings| Settings { environment: Surroundings::Studio, ..settings };
        let lit_by = |light: Result<Light, _>, shadows| Settings {
            lights: Some(vec![light.unwrap()]),
            shadows,
            ..plain()
        };
        let above = Point3::new(0.0, 0.5, 1.0);
        let bright = Rgb::splat(2.0);
        let cases = [
            ("plain", plain()),
            ("ambient", model(Reflectance::Ambient)),
            ("lambert", model(Reflectance::Lambert)),
            ("phong", model(Reflectance::Phong)),
            ("pbr", model(Reflectance::Pbr)),
            ("flat", Settings { frequency: Frequency::Flat, ..plain() }),
            ("gouraud", Settings { frequency: Frequency::Gouraud, ..plain() }),
            ("painter", Settings { visibility: Visibility::Painter, ..plain() }),
            ("affine", Settings { interpolation: Interpolation::Affine, ..plain() }),
            ("msaa4", Settings { antialiasing: Antialiasing::Msaa4, ..plain() }),
            ("ssaa4", Settings { antialiasing: Antialiasing::Ssaa4, ..plain() }),
            ("ssaa16", Settings { antialiasing: Antialiasing::Ssaa16, ..plain() }),
            ("point light", lit_by(Light::point(above, bright), false)),
            ("spot light", lit_by(Light::spot(above, -Vector3::z(), [0.5, 1.0], bright), false)),
            ("directional shadow", Settings { shadows: true, ..plain() }),
            ("point shadow", lit_by(Light::point(above, bright), true)),
            ("ground shadow", Settings { ground_shadow: true, ..plain() }),
            ("environment light", studio(plain())),
            ("environment light, pbr", studio(model(Reflectance::Pbr))),
            ("environment background", studio(Settings { background: Background::Environment, ..plain() })),
            ("wireframe", Settings { wireframe: Some(Rgba::WHITE), ..plain() }),
            ("depth alone", Settings { outputs: Outputs::DEPTH, ..plain() }),
        ];
        let mut group = group(criterion, &format!("frame/{}x{}", size[0], size[1]));
        cases.iter().for_each(|(name, settings)| time_frames(&mut group, name, &scene, settings));
    }
}

fn surfaces(criterion: &mut Criterion) {
    let mesh = Arc::new(knot(100_000));
    let mut group = group(criterion, "surface");
    let image = texture(1024, ColorSpace::Srgb);
    let data = texture(1024, ColorSpace::Linear);
    let marble = Solid::new(Pattern::Marble, 0.3, 1).unwrap();
    let textured = Material { base_color: ColorInput::mapped(image), ..plastic() };
    for (name, material) in [
        ("plain", plastic()),
        ("normal map", Material { normal: Some(ScaledMap::new(data.clone(), 1.0)), ..plastic() }),
        ("bump map", Material { bump: Some(ScaledMap::new(data.clone(), 0.01)), ..plastic() }),
        ("occlusion map", Material { occlusion: Some(ScaledMap::new(data, 1.0)), ..plastic() }),
        ("solid colour", Material { base_color: ColorInput::mapped(marble), ..plastic() }),
        ("solid bump", Material { bump: Some(ScaledMap::new(marble, 0.01)), ..plastic() }),
        ("blended", Material { alpha_mode: AlphaMode::Blend, opacity: 0.5.into(), ..plastic() }),
    ] {
        time_frames(&mut group, name, &alone(mesh.clone(), material), &plain());
    }
    let shader = user::BlinnPhong {
        kd: plastic().base_color.factor,
        ks: plastic().specular.factor,
        exponent: plastic().shininess.factor,
    };
    time_frames(
        &mut group,
        "user's blinn-phong",
        &alone(mesh.clone(), Program::new(PlainVertexShader, shader)),
        &plain(),
    );

    let scene = alone(mesh.clone(), textured);
    for filter in [Filter::Nearest, Filter::Bilinear, Filter::Bicubic, Filter::Trilinear, Filter::Anisotropic]
    {
        let settings =
            Settings { overrides: Overrides { filter: Some(filter), ..Overrides::default() }, ..plain() };
        time_frames(&mut group, &format!("{filter:?}"), &scene, &settings);
    }
    time_frames(&mut group, "mip levels", &scene, &Settings { mip_levels: true, ..plain() });
    for (name, topology, corners) in [("points", Topology::Points, 0..1), ("lines", Topology::Lines, 0..2)] {
        let indices =
            mesh.triangles().iter().flat_map(|triangle| &triangle[corners.clone()]).copied().collect();
        time_frames(
            &mut group,
            name,
            &alone(Mesh::new(topology, mesh.positions().to_vec(), indices).unwrap(), plastic()),
            &plain(),
        );
    }
}

fn ground_truth(criterion: &mut Criterion) {
    let textured = Material::pbr(ColorInput::mapped(texture(1024, ColorSpace::Srgb)), 0.0, 0.4);
    let default_look = Settings { size: plain().size, ..Settings::default() };
    for (look, material, settings) in
        [("default look", textured, default_look), ("plain", plastic(), plain())]
    {
        let scene = alone(knot(100_000), material);
        for antialiasing in [Antialiasing::None, Antialiasing::Msaa4] {
            let mut group = group(criterion, &format!("ground truth/{look}/{antialiasing:?}"));
            let settings = Settings { antialiasing, ..settings.clone() };
            time_frames(&mut group, "colour", &scene, &settings);
            let outputs = Outputs { depth: true, normals: true, ids: true, ..Outputs::COLOR };
            time_frames(&mut group, "with depth, normals and IDs", &scene, &Settings { outputs, ..settings });
        }
    }
}

fn main() {
    rastrum_benches::run(&[settings, surfaces, ground_truth]);
}
