//! The rules of coverage, one sample at a time, and the means to hold the rasteriser to them.

use rastrum_math::nalgebra::Vector4;
use rastrum_raster::{Rasterizer, VisibilityBuffer};

/// In 1/256 pixel, right and down from the picture's corner.
pub type Point = [i64; 2];

pub fn covers([a, b, c]: [Point; 3], sample: Point) -> bool {
    let side = |from: Point, to: Point, p: Point| {
        (to[0] - from[0]) * (p[1] - from[1]) - (to[1] - from[1]) * (p[0] - from[0])
    };
    let clockwise = if side(a, b, c) > 0 { [(a, b), (b, c), (c, a)] } else { [(a, c), (c, b), (b, a)] };
    side(a, b, c) != 0
        && clockwise.into_iter().all(|(from, to)| {
            let is_top = from[1] == to[1] && to[0] > from[0];
            let is_left = to[1] < from[1];
            side(from, to, sample) > 0 || (side(from, to, sample) == 0 && (is_top || is_left))
        })
}

/// Exact, if the picture's sides are powers of two.
pub fn clip_space(rasterizer: &Rasterizer, triangle: [Point; 3], nearness: f32) -> [Vector4<f32>; 3] {
    let [half_width, half_height] = rasterizer.size().map(|side| i64::from(side) * 128);
    triangle.map(|[x, y]| {
        Vector4::new(
            (x - half_width) as f32 / half_width as f32,
            (half_height - y) as f32 / half_height as f32,
            nearness,
            1.0,
        )
    })
}

pub fn drawn(rasterizer: Rasterizer, triangles: &[[Vector4<f32>; 3]]) -> VisibilityBuffer {
    let mut buffer = VisibilityBuffer::new(rasterizer);
    buffer.draw(triangles);
    buffer
}

pub fn pixels(columns: std::ops::Range<u32>, rows: std::ops::Range<u32>) -> impl Iterator<Item = (u32, u32)> {
    rows.flat_map(move |y| columns.clone().map(move |x| (x, y)))
}

/// The ID at the first sample of every pixel.
pub fn ids(rasterizer: Rasterizer, triangles: &[[Vector4<f32>; 3]]) -> Vec<Option<u32>> {
    let buffer = drawn(rasterizer, triangles);
    let [width, height] = rasterizer.size();
    pixels(0..width, 0..height).map(|(x, y)| buffer.sample(x, y, 0).map(|seen| seen.id)).collect()
}

pub fn text(width: u32, height: u32, symbol: impl Fn(u32, u32) -> Option<u32>) -> String {
    let row = |y| {
        (0..width)
            .map(|x| symbol(x, y).and_then(|digit| char::from_digit(digit, 36)).unwrap_or('.'))
            .collect()
    };
    (0..height).map(row).collect::<Vec<String>>().join("\n")
}

/// Numbers with two decimals, a row to a line.
pub fn table(width: u32, height: u32, value: impl Fn(u32, u32) -> f32) -> String {
    let row = |y| (0..width).map(|x| format!(" {:5.2}", value(x, y))).collect::<String>() + "\n";
    (0..height).map(row).collect()
}

/// The ID at the first sample of each pixel, as a picture.
pub fn picture(rasterizer: Rasterizer, triangles: &[[Vector4<f32>; 3]]) -> String {
    let [width, height] = rasterizer.size();
    let ids = ids(rasterizer, triangles);
    text(width, height, |x, y| ids[(y * width + x) as usize])
}

/// A triangle from the `x`, `y` and nearness of its corners.
pub fn flat(corners: [[f32; 3]; 3]) -> [Vector4<f32>; 3] {
    corners.map(|[x, y, nearness]| Vector4::new(x, y, nearness, 1.0))
}

/// A triangle over the whole picture, with a nearness at the left and at the right edge.
pub fn wall([left, right]: [f32; 2]) -> [Vector4<f32>; 3] {
    flat([[-1.0, -1.0, left], [3.0, -1.0, 2.0 * right - left], [-1.0, 3.0, left]])
}
