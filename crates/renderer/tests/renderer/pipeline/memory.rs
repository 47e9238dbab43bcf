use rastrum::{Camera, Outputs, Renderer, Settings};

use super::{EVERYTHING, fixture};

#[test]
fn later_frames_allocate_nothing_large() {
    let mut scene = fixture("gltf/still-life.glb", 0);
    // That adds a pass.
    scene.objects[0].casts_shadows = false;
    // The objects' masks are lists that each frame makes anew.
    let outputs = Outputs { objects: false, ..EVERYTHING };
    let settings = Settings { size: [600, 400], outputs, shadows: true, ..Settings::default() };
    let camera = Camera::framing(&scene, settings.size).unwrap();
    // Allocations are counted per thread, so one thread does all the work.
    let [first, second] = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let mut renderer = Renderer::new();
        [(); 2].map(|()| {
            allocation_counter::measure(|| _ = renderer.render(&scene, &camera, &settings).unwrap())
                .bytes_total
        })
    });
    // What is left is the plan: its passes, and the pairs of objects for optical flow.
    assert!(first > 10 << 20 && second < 10 << 10, "{first} bytes, then {second}");
}
