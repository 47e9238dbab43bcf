// What every pipeline has. A line that ends in `// if NAME` is there only for the pipelines of that kind.

// One draw call or dispatch, in one band: the same rows of one or more views. `commands.rs` writes these.
struct Job {
    // Where in `pool` the uniforms of the job's own traced functions start.
    uniforms: vec3u,
    width: u32,
    top: u32,
    rows: u32,
    // How many times larger than the picture, each way, the raster is.
    scale: u32,
    // The most fragments that there is room for.
    capacity: u32,
    // Where in `pool` the draws start.
    draws: u32,
    draw_count: u32,
    batch_count: u32,
    batch: u32,
    view_count: u32,
    // What each view takes of `pool` and of `output`. Places in `pool` count from the view's own first word.
    pool_words: u32,
    output_words: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
// Meshes and maps, which stay from frame to frame.
@group(0) @binding(1) var<storage> heap: array<u32>;
// Each view's uniforms and draws.
@group(0) @binding(2) var<storage> pool: array<u32>;

// The words of a draw, as `list.rs` writes them. Its transforms follow.
const FIRST_ID = 0u;
const BATCH = 1u;
const IS_MIRRORED = 2u;
const OBJECT_ID = 3u;
const FIRST_NUMBER = 4u;
const PLACE_UNIFORMS = 5u;
const CORNER_UNIFORMS = 6u;
const COVERAGE_UNIFORMS = 7u;
const MEASURE_UNIFORMS = 8u;
const FAR_NEARNESS = 9u;
const NEARNESS_RANGE = 10u;
const CROSSES_NEAR_PLANE = 11u;

// Which of the band's views this thread works on.
var<private> view: u32;

// The ports of the traced functions.
var<private> triangle: i32;
var<private> corner: i32;
var<private> is_mirrored: bool;
var<private> object_id: i32;
var<private> first_number: i32;
var<private> transforms: array<f32, TRANSFORM_WORDS>;
var<private> far_nearness: f32;
var<private> nearness_range: f32;
var<private> crosses_near_plane: bool;
var<private> placed: vec4f;
var<private> centroid_depth: f32;
var<private> is_one_sided: bool;
var<private> clip: array<f32, 12>;
var<private> located: array<f32, 12>;
var<private> varyings: array<f32, VARYING_WORDS>;
var<private> pixel: vec2f;
var<private> offset: vec2f;
var<private> is_discarded: bool;
var<private> is_doubtful: bool;
var<private> light: vec3f;
var<private> passing: vec3f;
var<private> color: vec4f;
var<private> depth: f32;
var<private> words: array<i32, OUTPUT_WORDS>;

fn in_pool(place: u32) -> u32 {
    return view * job.pool_words + place;
}

// Triangles are numbered through the whole picture. This finds where in `pool` the draw of one starts.
// A draw that is culled has the first ID of the next, which is then the one found.
fn draw_of(id: u32) -> u32 {
    var low = 0u;
    var high = job.draw_count;
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if pool[in_pool(job.draws) + middle * DRAW_WORDS + FIRST_ID] <= id {
            low = middle;
        } else {
            high = middle;
        }
    }
    return in_pool(job.draws) + low * DRAW_WORDS;
}

// Fills the ports that tell of a triangle.
fn turn_to(draw: u32, id: u32) {
    triangle = i32(id - pool[draw + FIRST_ID]);
    is_mirrored = pool[draw + IS_MIRRORED] != 0u;
    object_id = i32(pool[draw + OBJECT_ID]);
    first_number = i32(pool[draw + FIRST_NUMBER]);
    load_transforms(draw + DRAW_WORDS - TRANSFORM_WORDS);
}

// A place is a pixel among the view's rows of the band. In the visibility buffer, views lie one below the other.
fn in_band(place: vec2u) -> vec2u {
    return place + vec2(0u, view * job.rows);
}

// A place as a pixel of the view's whole raster.
fn in_raster(place: vec2u) -> vec2f {
    return vec2f(place + vec2(0u, job.top));
}

fn has(mask: u32, number: u32) -> bool {
    return (mask >> number & 1u) == 1u;
}
