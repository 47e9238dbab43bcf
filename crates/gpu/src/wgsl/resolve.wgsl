// Fills the ports `light` and `passing` from the fragments of one pixel of the raster.
fn add_up(place: vec2u) {
    light = vec3f();
    var through: array<vec3f, SAMPLES>;
    for (var number = 0u; number < SAMPLES; number++) {
        through[number] = vec3(1.0);
    }
    var next = atomicLoad(&heads[place.y * job.width + place.x]);
    while next != 0u {
        let fragment = &fragments[next - 1u];
        light += fragment.light;
        for (var number = 0u; number < SAMPLES; number++) {
            through[number] *= select(vec3(1.0), fragment.passing, has(fragment.samples, number));
        }
        next = fragment.next;
    }
    passing = vec3f();
    for (var number = 0u; number < SAMPLES; number++) {
        passing += through[number] / f32(SAMPLES);
    }
}

// Writes one pixel of the picture: the mean of its pixels of the raster, each over the backdrop.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if !is_in_band(thread.xy, job.scale) {
        return;
    }
    let parts = job.scale * job.scale;
    var sum = vec4f();
    for (var part = 0u; part < parts; part++) {
        let place = thread.xy * job.scale + vec2(part % job.scale, part / job.scale);
        add_up(place);
        pixel = in_raster(place);
        cover(job.uniforms);
        sum += color;
    }
    color = sum / f32(parts);
    encode(job.more_uniforms);
    store(thread.y * (job.width / job.scale) + thread.x, job.width * job.rows / parts);
}
