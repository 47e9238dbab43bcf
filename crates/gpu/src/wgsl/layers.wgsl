// The ports of the traced steps of blending, which are in `functions/blend.rs`.

struct Layer {
    // At each sample.
    depths: vec4f,
    passing: vec3f,
    id: i32,
    samples: i32,
}

var<private> own: Layer;
var<private> other: Layer;
// For each channel and sample, a share of light.
var<private> shown: array<f32, 3u * SAMPLES>;
var<private> all_light: vec3f;

fn layer_of(index: u32) -> Layer {
    let fragment = &fragments[index];
    var layer = Layer(vec4f(), fragment.passing, i32(fragment.id), i32(fragment.samples));
    for (var number = 0u; number < SAMPLES; number++) {
        layer.depths[number] = depth_at(fragment.plane, number);
    }
    return layer;
}

fn show_all() {
    for (var index = 0u; index < 3u * SAMPLES; index++) {
        shown[index] = 1.0;
    }
}
