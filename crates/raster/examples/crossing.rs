//! Prints two triangles that pass through each other, by the Z-buffer and by the painter's algorithm.

use rastrum_raster::math::nalgebra::Vector4;
use rastrum_raster::{RasterError, Rasterizer, Visibility, VisibilityBuffer};

fn main() -> Result<(), RasterError> {
    let triangles = [
        [[-0.9, -0.9, 0.1], [0.9, 0.0, 0.9], [-0.9, 0.9, 0.1]],
        [[0.9, 0.9, 0.2], [-0.9, 0.0, 0.9], [0.9, -0.9, 0.2]],
    ]
    .map(|corners| corners.map(|[x, y, nearness]| Vector4::new(x, y, nearness, 1.0)));

    for visibility in [Visibility::ZBuffer, Visibility::Painter] {
        let mut rasterizer = Rasterizer::new(64, 16)?;
        rasterizer.visibility = visibility;
        let mut buffer = VisibilityBuffer::new(rasterizer);
        buffer.draw(&triangles);

        println!("{visibility:?}");
        for y in 0..16 {
            let mark = |x| buffer.sample(x, y, 0).map_or(' ', |seen| ['#', '.'][seen.id as usize]);
            println!("{}", (0..64).map(mark).collect::<String>());
        }
    }
    Ok(())
}
