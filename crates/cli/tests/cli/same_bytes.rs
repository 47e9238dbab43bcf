//! No front end, thread count or instruction set changes a byte.

use rastrum::{Camera, Renderer, Settings, SimdLevel};

use super::Desk;

const OUTPUTS: &str = "--size 150x70 -o out/c.png -o out/c.exr --depth out/d.npy --normals out/n.npy \
                       --ids out/i.npy --triangles out/t.npy --barycentrics out/b.npy";

/// An OBJ file of points on a saddle, with no normals and no colours.
fn bare_cloud() -> String {
    let point = |at: u32| format!("v {} {} {}\n", at % 31, at / 31, (at % 31) * (at / 31) / 20);
    (0..900).map(point).collect()
}

fn assert_same_everywhere(commands: &[&str]) {
    let desk = Desk::new();
    desk.write("out/.keep", "");
    desk.write("cloud.obj", bare_cloud());
    let avx2 = SimdLevel::avx2().map(|_| "--threads 2 --simd avx2");
    for command in commands {
        let bytes = |machine: &str| -> Vec<_> {
            desk.run(&format!("{command} {OUTPUTS} {machine}"));
            desk.list("out").iter().map(|name| desk.read(format!("out/{name}"))).collect()
        };
        let expected = bytes("--threads 1 --simd best");
        for machine in ["--threads 3 --simd baseline", "--threads 7 --simd best"].into_iter().chain(avx2) {
            assert!(bytes(machine) == expected, "{command} {machine}");
        }
    }
}

#[test]
fn in_the_demo() {
    assert_same_everywhere(&[
        "demo",
        "demo --aa ssaa4 --shadows off --tonemap aces --background environment",
    ]);
}

#[test]
fn in_every_technique() {
    let commands = [
        "--aa none --filter nearest --shading lambert --frequency flat --visibility painter",
        "--aa ssaa16 --filter bilinear --shading phong --frequency gouraud --interpolation affine",
        "--filter bicubic --shading blinn-phong --shininess 7.5 --specular-map wood --ambient 0.2 --wrap mirror",
        "--filter anisotropic --eye 1,0.3,1.5 --fov 90 --wireframe --ground-shadow",
        "--mip-levels --orthographic 4",
        "--shadows on --light point:1,3,1:9 --light spot:0,4,2:0,-2,-1:10,30:9,5,2 --light directional:1,1,0:1",
        "--kd-map marble --bump-map turbulence --occlusion-map perlin --normal-map models/quad.png",
        "--displacement-map fractal --subdivide 4 --vertex-normals area --crease-angle 40",
        "--environment models/tiles.png --environment-rotation 25 --metallic 1 --roughness 0.2 --background environment",
    ];
    let commands = commands.map(|flags| format!("render models/still-life.glb {flags}"));
    assert_same_everywhere(&commands.each_ref().map(String::as_str));
}

#[test]
fn in_clouds_animations_and_series() {
    assert_same_everywhere(&[
        "render cloud.obj",
        "render models/arm.gltf --frames 3 --views 3 -o out/a.gif --contact-sheet out/s.jpg",
        // So many small frames are drawn side by side.
        "render models/arm.gltf --frames 14 --views 14 --shadows on -o out/a.gif --contact-sheet out/s.jpg",
    ]);
}

#[test]
fn from_rust_and_from_the_command_line() -> Result<(), rastrum::Error> {
    let desk = Desk::new();
    desk.write("cloud.obj", bare_cloud());
    desk.write("stray.obj", bare_cloud() + "v 90000 0 0\n");
    desk.write("solids.stl", include_bytes!("../../../../fixtures/stl/two-solids.stl"));
    for model in ["models/still-life.glb", "models/arm.gltf", "solids.stl", "cloud.obj", "stray.obj"] {
        let scene = rastrum::load(desk.path(model))?;
        let settings = Settings { size: [96, 64], ..Settings::default() };
        let camera = Camera::framing(&scene, settings.size)?;
        let colors = Renderer::new().render(&scene, &camera, &settings)?.color.clone();
        assert!(colors.iter().any(|color| color[3] == 255), "{model}");

        desk.run(&format!("render {model} --size 96x64 -o out.png"));
        assert!(desk.picture("out.png").as_raw() == colors.as_flattened(), "{model}");
    }
    Ok(())
}
