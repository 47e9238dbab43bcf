//! Displaces a ball into a star, and prints it as an OBJ file.

use std::io::{BufWriter, Write, stdout};

use rastrum_geometry::shapes;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let star = shapes::icosphere(1.0, 4)?.displaced(0, |positions, _, heights| {
        for (height, position) in heights.iter_mut().zip(positions) {
            *height = (position.coords.amax() - 0.8).max(0.0) * 4.0;
        }
    })?;

    let mut obj = BufWriter::new(stdout().lock());
    for (position, normal) in star.positions().iter().zip(star.normals().unwrap_or_default()) {
        writeln!(obj, "v {} {} {}", position.x, position.y, position.z)?;
        writeln!(obj, "vn {} {} {}", normal.x, normal.y, normal.z)?;
    }
    for [a, b, c] in star.triangles().iter().map(|triangle| triangle.map(|index| index + 1)) {
        writeln!(obj, "f {a}//{a} {b}//{b} {c}//{c}")?;
    }
    Ok(obj.flush()?)
}
