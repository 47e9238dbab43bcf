//! Numbers and small pictures as text, for snapshots.

use rastrum_math::nalgebra::Point2;

/// In columns, to two decimals. Nothing shows as −0.
pub fn cells<'a>(numbers: impl IntoIterator<Item = &'a f32>) -> String {
    numbers.into_iter().map(|number| format!("{:6.2}", (number * 100.0).round() / 100.0 + 0.0)).collect()
}

/// Marks points of the square from −1 to 1 on a grid, with +y up. Later marks cover earlier ones.
pub fn plot([columns, rows]: [usize; 2], marks: impl IntoIterator<Item = (Point2<f32>, char)>) -> String {
    let mut grid = vec![vec!['.'; columns]; rows];
    for (point, mark) in marks {
        let column = ((1.0 + point.x) / 2.0 * (columns - 1) as f32).round();
        let row = ((1.0 - point.y) / 2.0 * (rows - 1) as f32).round();
        grid[row as usize][column as usize] = mark;
    }
    grid.into_iter().map(String::from_iter).collect::<Vec<_>>().join("\n")
}
