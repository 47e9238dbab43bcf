// The steps on fragments that are the same for all shaders.

// Each opaque triangle in a pixel becomes one fragment, whatever its samples.
@compute @workgroup_size(8, 8)
fn gather(@builtin(global_invocation_id) thread: vec3u, @builtin(workgroup_id) group: vec3u) {
    view = group.z;
    if !is_in_band(thread.xy, 1u) {
        return;
    }
    var seen = vec4u();
    for (var number = 0u; number < SAMPLES; number++) {
        seen[number] = seen_at(thread.xy, number);
    }
    for (var number = 0u; number < SAMPLES; number++) {
        let id = seen[number];
        let samples = dot(vec4u(seen == vec4(id)), vec4(1u, 2u, 4u, 8u));
        if id != 0u && firstTrailingBit(samples) == number {
            append(thread.xy, draw_of(id - 1u), id - 1u, samples, BEHIND_ALL);
        }
    }
}

// With `sort`, a counting sort of the fragments by their batches.
@compute @workgroup_size(64)
fn allot(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < job.batch_count * job.view_count && fragment_count() > 0u {
        let count = atomicLoad(&counters.batches[thread.x].count);
        counters.batches[thread.x].start = atomicAdd(&counters.ordered, count);
        let first = thread.x % job.batch_count;
        atomicMax(&counters.batches[first].workgroups[0], (count + 63u) / 64u);
        atomicStore(&counters.batches[first].workgroups[1], job.view_count);
        atomicStore(&counters.batches[first].workgroups[2], 1u);
    }
}

@compute @workgroup_size(64)
fn sort(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < fragment_count() {
        order[counters.batches[fragments[thread.x].batch].start + fragments[thread.x].rank] = thread.x;
    }
}
