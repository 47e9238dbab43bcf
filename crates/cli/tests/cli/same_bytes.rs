//! No thread count and no instruction set changes a byte.

use rastrum::SimdLevel;

use super::Desk;

const OUTPUTS: &str = "--size 150x70 -o out/c.png -o out/c.exr --depth out/d.npy --normals out/n.npy \
                       --ids out/i.npy --triangles out/t.npy --barycentrics out/b.npy";

fn assert_same_everywhere(commands: &[&str]) {
    let desk = Desk::new();
    desk.write("out/.keep", "");
    let point = |at: u32| format!("v {} {} {}\n", at % 31, at / 31, (at % 31) * (at / 31) / 20);
    desk.write("cloud.obj", (0..900).map(point).collect::<String>());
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
    ]);
}
