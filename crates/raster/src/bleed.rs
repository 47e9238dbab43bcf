//! Spreading the colours of a baked texture a little past its charts.

/// How many texels wide the margin is.
const MARGIN: usize = 4;

/// Gives the transparent pixels near others a neighbour's colour, so that filtering reads no black at the
/// edge of a chart. They stay transparent.
pub fn bleed(pixels: &mut [[u8; 4]], width: usize) {
    let count = pixels.len();
    let neighbors = |index: usize| {
        let x = index % width;
        let left = (x > 0).then(|| index - 1);
        let right = (x + 1 < width).then_some(index + 1);
        let below = (index + width < count).then_some(index + width);
        [left, right, index.checked_sub(width), below].into_iter().flatten()
    };

    let mut has_color: Vec<bool> = pixels.iter().map(|pixel| pixel[3] > 0).collect();
    // A pixel at the edge of a chart differs from the one before it or the one above it.
    let changes = |step: usize| {
        let pairs = has_color.iter().zip(&has_color[step..]).enumerate();
        pairs
            .filter(|(_, (a, b))| a != b)
            .map(move |(index, (&first, _))| if first { index } else { index + step })
    };
    let mut front: Vec<usize> = changes(1).chain(changes(width)).collect();

    for _ in 0..MARGIN {
        for from in std::mem::take(&mut front) {
            let [r, g, b, _] = pixels[from];
            for to in neighbors(from) {
                if !std::mem::replace(&mut has_color[to], true) {
                    pixels[to] = [r, g, b, 0];
                    front.push(to);
                }
            }
        }
    }
}
