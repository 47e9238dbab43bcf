// The table of `pieces.rs`, which follows the draws.

var<private> is_cut: bool;
var<private> piece: array<f32, 12>;
var<private> is_past_piece: bool;

// If the processor cuts a triangle up, this fills the ports with the piece that holds `pixel`.
fn find_piece(id: u32) {
    let table = in_pool(job.draws + job.draw_count * DRAW_WORDS);
    let count = pool[table];
    var low = 0u;
    var high = count;
    while low < high {
        let middle = (low + high) / 2u;
        if pool[table + 1u + middle * PIECE_WORDS] < id {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }

    for (var number = low; number < count; number++) {
        let first = table + 1u + number * PIECE_WORDS;
        if pool[first] != id || (is_cut && !is_past_piece) {
            return;
        }
        is_cut = true;
        for (var word = 0u; word < 12u; word++) {
            piece[word] = bitcast<f32>(pool[first + 1u + word]);
        }
        test_piece(in_pool(job.uniforms[0]));
    }
}
