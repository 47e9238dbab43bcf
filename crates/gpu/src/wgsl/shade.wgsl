// Runs the shaders of one batch on its fragments.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(workgroup_id) group: vec3u) {
    view = group.y;
    let batch = own_batch(job.batch);
    if thread.x >= atomicLoad(&counters.batches[batch].count) {
        return;
    }
    let index = order[counters.batches[batch].start + thread.x];
    let fragment = fragments[index];
    let sample_count = f32(countOneBits(fragment.samples));
    turn_to(fragment.draw, fragment.id);
    pixel = in_raster(vec2(fragment.pixel % job.width, fragment.pixel / job.width - view * job.rows));
    // The centroid of its samples.
    for (var number = 0u; number < SAMPLES; number++) {
        offset += SAMPLE_OFFSETS[number] * f32(has(fragment.samples, number)) / sample_count;
    }

    corners(in_pool(pool[fragment.draw + CORNER_UNIFORMS]));
    shade(in_pool(job.uniforms[0]));
    fragments[index].light = light;
    fragments[index].passing = passing;
}
