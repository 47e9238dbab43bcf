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
    let faults = match render(scene, camera, &on(gpu, &settings)) {
        Ok(actual) => between(name, &expected, &actual),
        Err(error) => vec![error.to_string()],
    };
    faults.into_iter().map(|fault| format!("{name}: {fault}")).collect()
}

#[track_caller]
pub fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

pub fn between(name: &str, expected: &Frame, actual: &Frame) -> Vec<String> {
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
    if expected.outputs().linear {
        faults.extend(linear_fault(expected, actual));
    }
    for layer in expected.outputs().layers() {
        faults.extend(match (layer, expected.numbers(layer), actual.numbers(layer)) {
            (Layer::Color | Layer::Linear, ..) => color_fault(name, layer, expected, actual),
            (_, Numbers::Floats(ours), Numbers::Floats(theirs)) => {
                let channels = expected.channels(layer);
                let (bound, floor) = if layer == Layer::Depth { (DEPTH, 0.0) } else { (INTERPOLATED, 1.0) };
                let error = |index: usize| (ours[index] - theirs[index]).abs() / ours[index].abs().max(floor);
                let is_right = |index: usize| {
                    let is_same = ours[index].to_bits() == theirs[index].to_bits();
                    is_same || error(index) <= bound
                };
                let indices = same.iter().flat_map(|pixel| pixel * channels..(pixel + 1) * channels);
                let wrong: Vec<_> = indices.filter(|&index| !is_right(index)).map(error).collect();
                wrong.iter().copied().max_by(f32::total_cmp).map(|worst| {
                    format!("{} values of {} are off, by up to {worst}", wrong.len(), layer.name())
                })
            }
            _ => None,
        });
    }
    faults
}

/// The floats themselves, since 8 bits hide all that is above 1. There the error is relative.
fn linear_fault(expected: &Frame, actual: &Frame) -> Option<String> {
    let [ours, theirs] = [expected, actual].map(|frame| frame.linear.as_flattened());
    let errors =
        ours.iter().zip(theirs).map(|(ours, theirs)| f64::from((ours - theirs) / ours.abs().max(1.0)));
    let psnr = -10.0 * libm::log10(errors.map(|error| error * error).sum::<f64>() / ours.len() as f64);
    (psnr <= LEAST_PSNR || psnr.is_nan()).then(|| format!("the floats of linear agree to {psnr:.1} dB"))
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
