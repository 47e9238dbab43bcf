// Each fragment is dimmed by those in front of it. A product needs no order, so layers are never sorted.
// Its uniforms are the same in every view, so the first one's serve.
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= fragment_count() {
        return;
    }
    own = layer_of(thread.x);
    show_all();

    var layers = 0u;
    var next = atomicLoad(&heads[fragments[thread.x].pixel]);
    while next != 0u && layers <= MAX_LAYERS {
        let index = next - 1u;
        if index != thread.x {
            other = layer_of(index);
            dim(job.uniforms[0]);
        }
        layers += u32(fragments[index].plane.x != BEHIND_ALL.x);
        next = fragments[index].next;
    }
    if layers > MAX_LAYERS {
        atomicMax(&counters.most_layers, layers);
    }

    light = fragments[thread.x].light;
    weigh(job.uniforms[1]);
    fragments[thread.x].light = light;
}
