// The rasteriser's two shaders. Opaque triangles leave their IDs, and translucent ones append fragments.

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) draw: u32,
    @location(1) @interpolate(flat) id: u32,
    @location(2) @interpolate(flat) centroid_depth: f32,
    @location(3) @interpolate(flat) view: u32,
}

// There are no vertex buffers: `place` gathers from the heap. Each view has two instances, and the second draws back faces.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
    view = instance / 2u;
    let id = index / 3u;
    let draw = draw_of(id);
    turn_to(draw, id);
    // Taking a mirrored triangle's corners the other way round keeps its front counter-clockwise.
    corner = i32(select(index % 3u, 2u - index % 3u, is_mirrored));
    far_nearness = bitcast<f32>(pool[draw + FAR_NEARNESS]);
    nearness_range = bitcast<f32>(pool[draw + NEARNESS_RANGE]);
    crosses_near_plane = pool[draw + CROSSES_NEAR_PLANE] != 0u;
    place(in_pool(pool[draw + PLACE_UNIFORMS]));
    return Corner(select(placed, vec4f(), is_one_sided && instance % 2u == 1u), draw, id, centroid_depth, view);
}

// Returns the fragment's place in its view.
fn turn_to_view(at: Corner) -> vec2u {
    view = at.view;
    return vec2u(at.position.xy) - in_band(vec2u());
}

// The samples that the shader keeps. It runs at the centre, and at each sample only near the edge of a cut-out.
fn kept_samples(at: Corner) -> u32 {
    turn_to(at.draw, at.id);
    pixel = in_raster(turn_to_view(at));
    corners(in_pool(pool[at.draw + CORNER_UNIFORMS])); // if DISCARDS
    var kept = 0u;
    // Run 0 is at the centre, and run k at sample k - 1, whose bit it sets.
    for (var run = 0u; run <= SAMPLES; run++) {
        offset = select(SAMPLE_OFFSETS[max(run, 1u) - 1u], vec2f(), run == 0u);
        coverage(in_pool(pool[at.draw + COVERAGE_UNIFORMS])); // if DISCARDS
        if run == 0u && (!is_doubtful || SAMPLES == 1u) {
            return select(15u, 0u, is_discarded);
        }
        kept |= u32(!is_discarded) << run >> 1u;
    }
    return kept;
}

struct Verdict {
    @location(0) id: vec2u,
    @builtin(sample_mask) samples: u32, // if DISCARDS
    @builtin(frag_depth) depth: f32, // if PAINTER
}

@fragment
fn opaque(at: Corner) -> Verdict {
    var verdict: Verdict;
    verdict.id = vec2((at.id + 1u) & 0xffffu, (at.id + 1u) >> 16u);
    verdict.samples = kept_samples(at); // if DISCARDS
    verdict.depth = at.centroid_depth; // if PAINTER
    return verdict;
}
