// The workspace: the visibility buffer, and a list of fragments for each pixel.

// Each view has its own of each batch.
struct Batch {
    // What the indirect dispatch takes from the first view's: the workgroups of the fullest view, the views, and 1.
    workgroups: array<atomic<u32>, 3>,
    count: atomic<u32>,
    // Where its fragments start in `order`.
    start: u32,
}

struct Counters {
    // It counts on past the capacity. The band is then drawn again.
    fragments: atomic<u32>,
    most_layers: atomic<u32>,
    ordered: atomic<u32>,
    batches: array<Batch>,
}

// What one triangle covers of one pixel.
struct Fragment {
    // The depth at the pixel's centre, and its steps to the right and down. Opaque fragments lie behind all.
    plane: vec3f,
    id: u32,
    // Its colour times its alpha. Where there are layers, it is then weighed by what shows of it.
    light: vec3f,
    pixel: u32,
    // The share of what lies behind that shows through it.
    passing: vec3f,
    // The pixel's next fragment, counted from 1.
    next: u32,
    draw: u32,
    samples: u32,
    batch: u32,
    // Its number among those of its batch.
    rank: u32,
}

const BEHIND_ALL = vec3f(-1.0, 0.0, 0.0);

@group(1) @binding(0) var<storage, read_write> counters: Counters;
// Each pixel's first fragment, counted from 1.
@group(1) @binding(1) var<storage, read_write> heads: array<atomic<u32>>;
@group(1) @binding(2) var<storage, read_write> fragments: array<Fragment>;
// The fragments' numbers, batch after batch.
@group(1) @binding(3) var<storage, read_write> order: array<u32>;
// The band's rows of each layer, one layer after the other, and one view after the other.
@group(1) @binding(4) var<storage, read_write> output: array<i32>;
@group(1) @binding(5) var ids: texture_2d<u32>; // if ONE_SAMPLE
@group(1) @binding(6) var depths: texture_depth_2d; // if ONE_SAMPLE
@group(1) @binding(5) var ids: texture_multisampled_2d<u32>; // if FOUR_SAMPLES
@group(1) @binding(6) var depths: texture_depth_multisampled_2d; // if FOUR_SAMPLES

// 1 + the ID of the opaque triangle at a sample, or 0.
fn seen_at(place: vec2u, number: u32) -> u32 {
    let halves = textureLoad(ids, in_band(place), i32(number));
    return halves.x | halves.y << 16u;
}

fn depth_seen_at(place: vec2u, number: u32) -> f32 {
    return textureLoad(depths, in_band(place), i32(number));
}

// The place in `heads`.
fn number_of(place: vec2u) -> u32 {
    return in_band(place).y * job.width + place.x;
}

// The place in `counters.batches`.
fn own_batch(batch: u32) -> u32 {
    return view * job.batch_count + batch;
}

fn depth_at(plane: vec3f, number: u32) -> f32 {
    return plane.x + dot(plane.yz, SAMPLE_OFFSETS[number]);
}

fn is_in_band(place: vec2u, scale: u32) -> bool {
    return all(place * scale < vec2(job.width, job.rows));
}

// None, if they did not all fit.
fn fragment_count() -> u32 {
    let count = atomicLoad(&counters.fragments);
    return select(count, 0u, count > job.capacity);
}

fn append(place: vec2u, draw: u32, id: u32, samples: u32, plane: vec3f) {
    // Stopping here keeps the counter from wrapping round.
    if atomicLoad(&counters.fragments) > 1u << 30u {
        return;
    }
    let index = atomicAdd(&counters.fragments, 1u);
    if index < job.capacity {
        let number = number_of(place);
        let next = atomicExchange(&heads[number], index + 1u);
        let batch = own_batch(pool[draw + BATCH]);
        let rank = atomicAdd(&counters.batches[batch].count, 1u);
        fragments[index] = Fragment(plane, id, vec3f(), number, vec3f(), next, draw, samples, batch, rank);
    }
}
