//! The whole pipeline, one triangle and one pixel at a time.

use rastrum_geometry::math::nalgebra::{Affine3, Isometry3, Point2};
use rastrum_geometry::math::{Projection, SurfaceVaryings};
use rastrum_geometry::{Mesh, SurfaceVertexShader, Transforms, VertexShader};
use rastrum_raster::{Cull, Interpolation, RasterError, Rasterizer, VisibilityBuffer, interpolate};
use rastrum_shading::{Light, Lighting, Material, ToneMap};
use rastrum_texture::image::RgbaImage;
use rastrum_texture::{Footprint, Sampler, Texture};

/// A square picture of a textured mesh under one light.
pub fn draw(
    mesh: &Mesh,
    (texture, material): (&Texture, &Material),
    light: &Light,
    (pose, projection): (&Isometry3<f64>, &Projection),
    side: u32,
) -> Result<RgbaImage, RasterError> {
    // Geometry: each corner goes to clip space, and gets the values that will be interpolated.
    let transforms = Transforms::new(pose, projection, &Affine3::identity());
    let mut triangles = Vec::new();
    let mut varyings = Vec::new();
    for triangle in 0..mesh.triangles().len() {
        let corners = mesh.corners(triangle).map(|vertex| SurfaceVertexShader.shade(vertex, &transforms));
        triangles.push(corners.map(|(clip, _)| clip.into()));
        varyings.push(corners.map(|(_, values)| values));
    }

    // Rasterisation: the Z-buffer finds the triangle that each pixel sees.
    let mut rasterizer = Rasterizer::new(side, side)?;
    rasterizer.cull = Cull::Back;
    let mut buffer = VisibilityBuffer::new(rasterizer);
    buffer.draw(&triangles);

    let mut lighting = Lighting::new(pose, projection.is_orthographic());
    lighting.add(light, pose);
    let mut picture = RgbaImage::new(side, side);
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let Some(seen) = buffer.sample(x, y, 0) else { continue };
        let triangle = seen.id as usize;

        // The values at the pixel's centre and at two neighbours', which tell how fast they change.
        let [here, right, below] = [[0.5, 0.5], [1.5, 0.5], [0.5, 1.5]].map(|[across, down]| {
            let center = Point2::new(x as f32 + across, y as f32 + down);
            interpolate(
                &triangles[triangle],
                varyings[triangle],
                [side; 2],
                center,
                Interpolation::Perspective,
            )
        });

        // Texturing: the mean colour of the patch that the pixel covers.
        let footprint = Footprint { uv: here.uv, per_x: right.uv - here.uv, per_y: below.uv - here.uv };
        let color = texture.sample(&Sampler::default(), footprint);

        // Shading: from a surface and its light to the colour of a pixel.
        let reflected = material.shade_point(&lighting, [SurfaceVaryings { color, ..here }, right, below]);
        pixel.0 = ToneMap::Neutral.apply(reflected.rgb()).opaque().to_srgb8();
    }
    Ok(picture)
}
