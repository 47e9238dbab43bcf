// Depths that differ by less than this share count as equal, and the earlier triangle stays.
const ROUNDING = 1e-6;

// A shader that writes to memory runs before the depth test, so it makes its own.
@fragment
fn translucent(at: Corner, @builtin(sample_mask) covered: u32) {
    var plane = vec3(at.position.z, dpdx(at.position.z), dpdy(at.position.z));
    plane = vec3(at.centroid_depth, 0.0, 0.0); // if PAINTER
    let place = turn_to_view(at);

    var samples = 0u;
    for (var number = 0u; number < SAMPLES; number++) {
        let margin = select(ROUNDING, -ROUNDING, at.id < seen_at(place, number));
        let shows = depth_at(plane, number) > depth_seen_at(place, number) * (1.0 + margin);
        samples |= u32(shows && has(covered, number)) << number;
    }
    if samples != 0u { // if DISCARDS
        samples &= kept_samples(at); // if DISCARDS
    } // if DISCARDS
    if samples != 0u {
        append(place, at.draw, at.id, samples, plane);
    }
}
