// Writes layers of ground truth where a triangle is seen: the depth, or those of one batch's triangles.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u, @builtin(workgroup_id) group: vec3u) {
    view = group.z;
    if !is_in_band(thread.xy, 1u) || seen_at(thread.xy, 0u) == 0u {
        return;
    }
    depth = depth_seen_at(thread.xy, 0u);
    pixel = in_raster(thread.xy);
    measure(in_pool(job.uniforms[0])); // if DEPTH

    let id = seen_at(thread.xy, 0u) - 1u; // if TRIANGLES
    let draw = draw_of(id); // if TRIANGLES
    if pool[draw + BATCH] != job.batch { // if TRIANGLES
        return; // if TRIANGLES
    } // if TRIANGLES
    turn_to(draw, id); // if TRIANGLES
    find_piece(id); // if TRIANGLES
    measure(in_pool(pool[draw + MEASURE_UNIFORMS])); // if TRIANGLES

    store(thread.y * job.width + thread.x, job.width * job.rows);
}
