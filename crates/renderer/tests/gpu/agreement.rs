//! How closely a GPU's frame must agree with the processor's.

use std::path::Path;
use std::sync::Arc;

use rastrum::compare::Comparison;
use rastrum::{Camera, Frame, Gpu, Layer, Numbers, Outputs, Scene, Settings};

use crate::{on, render};

const SAME_TRIANGLE: f64 = 0.995;
const DEPTH: f32 = 1e-4;
const LEAST_PSNR: f64 = 36.0;
/// For the other layers of floats: relative, or absolute below 1.
const INTERPOLATED: f32 = 2e-3;
/// A sliver at a silhouette is steeper than its neighbours show, so [`snapping_error`] misses one in this many.
const PIXELS_PER_SLIVER: usize = 10_000;

/// Draws on both, with the layers that tell the triangle and its depth. Returns what is wrong.
pub fn faults(
    gpu: &Arc<Gpu>,
    name: &str,
    scene: &Scene,
    camera: &Camera,
    settings: &Settings,
) -> Vec<String> {
    let outputs = Outputs { depth: !settings.uv_space, ids: true, triangles: true, ..settings.outputs };
    let settings = Settings { outputs, ..settings.clone() };
    let expected = render(scene, camera, &settings).unwrap();
    let is_clipped = scene.span(camera)[0] < expected.projection.unwrap().planes().0;
    let faults = match render(scene, camera, &on(gpu, &settings)) {
        Ok(actual) => between(name, &expected, &actual, is_clipped),
        Err(error) => vec![error.to_string()],
    };
    faults.into_iter().map(|fault| format!("{name}: {fault}")).collect()
}

#[track_caller]
pub fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// How much of its depth a pixel's would change by over 1/256 pixel. Where the near plane cuts the scene, each
/// device snaps corners in its own way, and so may differ by that.
fn snapping_error(frame: &Frame, pixel: usize) -> f32 {
    let width = frame.size[0] as usize;
    let neighbors = [pixel.wrapping_sub(1), pixel + 1, pixel.wrapping_sub(width), pixel + width];
    let steps = neighbors
        .into_iter()
        .filter(|&other| frame.ids.get(other) == Some(&frame.ids[pixel]))
        .map(|other| (frame.depth[other] / frame.depth[pixel] - 1.0).abs());
    steps.fold(0.0, f32::max) / 256.0
}

fn between(name: &str, expected: &Frame, actual: &Frame, is_clipped: bool) -> Vec<String> {
    assert_eq!(expected.outputs(), actual.outputs());
    let seen = |frame: &Frame, pixel: usize| (frame.ids[pixel], frame.triangles[pixel]);
    let is_drawn = |&pixel: &usize| expected.triangles[pixel] != 0 || actual.triangles[pixel] != 0;
    let drawn: Vec<_> = (0..expected.ids.len()).filter(is_drawn).collect();
    let same: Vec<_> =
        drawn.iter().copied().filter(|&pixel| seen(expected, pixel) == seen(actual, pixel)).collect();

    let mut faults = Vec::new();
    if same.len() as f64 <= SAME_TRIANGLE * drawn.len() as f64 {
        faults.push(format!("{} of {} pixels have the same triangle", same.len(), drawn.len()));
    }
    for layer in expected.outputs().layers() {
        faults.extend(match (layer, expected.numbers(layer), actual.numbers(layer)) {
            (Layer::Color | Layer::Linear, ..) => color_fault(name, layer, expected, actual),
            (_, Numbers::Floats(ours), Numbers::Floats(theirs)) => {
                let channels = expected.channels(layer);
                let (bound, floor) = if layer == Layer::Depth { (DEPTH, 0.0) } else { (INTERPOLATED, 1.0) };
                let error = |index: usize| (ours[index] - theirs[index]).abs() / ours[index].abs().max(floor);
                let slack = |pixel| {
                    if layer == Layer::Depth && is_clipped { snapping_error(expected, pixel) } else { 0.0 }
                };
                let is_right = |index: usize| {
                    error(index) <= bound + slack(index) || ours[index].to_bits() == theirs[index].to_bits()
                };
                let indices = same.iter().flat_map(|pixel| pixel * channels..(pixel + 1) * channels);
                let wrong: Vec<_> = indices.filter(|&index| !is_right(index)).map(error).collect();
                let excused =
                    if layer == Layer::Depth && is_clipped { same.len() / PIXELS_PER_SLIVER } else { 0 };
                let worst = wrong.iter().copied().max_by(f32::total_cmp).filter(|_| wrong.len() > excused);
                worst.map(|worst| {
                    format!("{} values of {} are off, by up to {worst}", wrong.len(), layer.name())
                })
            }
            _ => None,
        });
    }
    faults
}

/// Leaves both pictures among cargo's temporary files if they disagree.
fn color_fault(name: &str, layer: Layer, expected: &Frame, actual: &Frame) -> Option<String> {
    let [ours, theirs] = [expected, actual].map(|frame| {
        let bytes = frame.view(layer).unwrap().as_flattened().to_vec();
        image::DynamicImage::from(image::RgbaImage::from_raw(frame.size[0], frame.size[1], bytes).unwrap())
    });
    let psnr = Comparison::new(&ours, &theirs).unwrap().psnr;
    println!("{name}: {} at {psnr:.1} dB", layer.name());
    (psnr <= LEAST_PSNR).then(|| {
        let stem = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        expected.save_layer(layer, stem.with_added_extension("cpu.png")).unwrap();
        actual.save_layer(layer, stem.with_added_extension("gpu.png")).unwrap();
        format!("{} agrees to {psnr:.1} dB; see {}.gpu.png", layer.name(), stem.display())
    })
}
