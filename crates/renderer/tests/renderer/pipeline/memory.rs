use rastrum::{Camera, Renderer, Settings};

use super::{EVERYTHING, fixture};

#[test]
fn later_frames_allocate_nothing_large() {
    let scene = fixture("gltf/still-life.glb", 0);
    let settings = Settings { size: [600, 400], outputs: EVERYTHING, shadows: true, ..Settings::default() };
    let camera = Camera::framing(&scene, settings.size).unwrap();
    // Allocations are counted per thread, so one thread does all the work.
    let [first, second] = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let mut renderer = Renderer::new();
        [(); 2].map(|()| {
            allocation_counter::measure(|| _ = renderer.render(&scene, &camera, &settings).unwrap())
                .bytes_total
        })
    });
    assert!(first > 10 << 20 && second < 4 << 10, "{first} bytes, then {second}");
}
