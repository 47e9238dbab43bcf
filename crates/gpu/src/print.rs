//! The WGSL of a shader, for reading. No GPU is needed for it.

use std::any::type_name;

use rastrum_geometry::{Transforms, Vertex, VertexShader};
use rastrum_math::trace::{self, Port, Traced};
use rastrum_math::{Barycentrics, Mask, Projection, Rgb, Rgba, Vec2};
use rastrum_shading::{FragmentBatch, FragmentStage, Lighting, Pass, Screen, TilePlace};

use crate::GpuError;
use crate::functions::fragment::read_triangle;
use crate::functions::{Lane, Scratch, read, read_from, write};

/// A vertex shader as a function in WGSL, with these transforms and its uniforms written in.
///
/// It reads the fields of [`Vertex`] by their names, and writes `clip` and `varyings`.
pub fn vertex_wgsl<V: VertexShader>(shader: &V, transforms: &Transforms) -> Result<String, GpuError> {
    print("vertex_shader", type_name::<V>(), || {
        let vertex = Vertex::<Lane> {
            position: read("position"),
            normal: read("normal"),
            tangent: read("tangent"),
            uv: read("uv"),
            second_uv: read("second_uv"),
            color: read("color"),
            attributes: [read("attributes"), read_from("attributes", 4)],
        };
        let (clip, varyings) = shader.shade(vertex, transforms);
        write("clip", clip);
        write("varyings", varyings);
    })
}

/// A fragment shader as a function in WGSL, with these lights and its uniforms written in. It is as in a
/// perspective picture of `size` pixels.
///
/// `varyings` has each varying's value at the first corner and its steps to the other two, and `weights` are
/// those corners' barycentrics. The result is `color`.
pub fn fragment_wgsl<F: FragmentStage>(
    shader: &F,
    lighting: &Lighting,
    size: [u32; 2],
) -> Result<String, GpuError> {
    let mut scratch = Scratch::default();
    let projection = Projection::perspective(1.0, 1.0, 1.0, 2.0).expect("these sizes are valid");
    print("fragment_shader", type_name::<F>(), || {
        read_triangle(&mut scratch);
        let [weights, per_x, per_y, pixels] = ["weights", "weights_per_x", "weights_per_y", "pixel"]
            .map(|name| read::<Vec2<Lane>>(name).store());
        let front_facing = trace::input::<Mask<Traced>>(Port::new("front_facing")).stored();
        let at =
            Barycentrics { weights, per_x, per_y, pixels, front_facing, uniform: true, ..Default::default() };

        let tile = TilePlace { first: Vec2::splat(0.5), step: 1.0, samples: &[], toward_eye: None };
        let size = size.map(|side| side as f32).into();
        let mut colors = [Rgba::default()];
        let batch = FragmentBatch {
            varyings: &scratch.varyings,
            packets: &[at],
            lighting,
            screen: Screen { size, projection: &projection, corners: &scratch.clip, tile: Some(&tile) },
            pass: Pass::Color,
            colors: &mut colors,
            filters: &mut [Rgb::default()],
        };
        shader.shade_batch(batch, &mut scratch.shader);
        write("color", colors[0].load::<Traced>());
    })
}

fn print(name: &str, shader: &str, body: impl FnOnce()) -> Result<String, GpuError> {
    let recording =
        trace::record(&[], body).map_err(|cause| GpuError::Untraceable { shader: shader.into(), cause })?;
    Ok(recording.wgsl(name))
}
