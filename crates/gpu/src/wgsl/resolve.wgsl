// Fills the ports `all_light` and `shown` from the fragments of one pixel of the raster.
fn add_up(place: vec2u) {
    all_light = vec3f();
    show_all();
    var next = atomicLoad(&heads[number_of(place)]);
    while next != 0u {
        own = layer_of(next - 1u);
        light = fragments[next - 1u].light;
        add_layer(in_pool(job.uniforms[0]));
        next = fragments[next - 1u].next;
    }
}

// Writes one pixel of the picture: the mean of its pixels of the raster, each over the backdrop.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(workgroup_id) group: vec3u) {
    view = group.z;
    if !is_in_band(thread.xy, job.scale) {
        return;
    }
    let parts = job.scale * job.scale;
    var sum = vec4f();
    for (var part = 0u; part < parts; part++) {
        let place = thread.xy * job.scale + vec2(part % job.scale, part / job.scale);
        add_up(place);
        pixel = in_raster(place);
        cover(in_pool(job.uniforms[1]));
        sum += color;
    }
    color = sum / f32(parts);
    encode(in_pool(job.uniforms[2]));
    store(thread.y * (job.width / job.scale) + thread.x, job.width * job.rows / parts);
}
