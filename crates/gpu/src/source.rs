//! Putting traced functions and the WGSL around them together.

use rastrum_math::MAX_VARYINGS;
use rastrum_raster::Samples;

use crate::MAX_LAYERS;
use crate::functions::TRANSFORM_WORDS;
use crate::graphs::Graphs;
use crate::list::DRAW_WORDS;
use crate::pieces::PIECE_WORDS;
use crate::pipelines::{Recipe, Step, Stores};

const COMMON: &str = include_str!("wgsl/common.wgsl");
const WORK: &str = include_str!("wgsl/work.wgsl");
const LAYERS: &str = include_str!("wgsl/layers.wgsl");
const RASTER: &str = include_str!("wgsl/raster.wgsl");
const TRUTH: &str = include_str!("wgsl/truth.wgsl");

/// The whole module of a pipeline.
pub fn source(recipe: &Recipe, graphs: &Graphs, samplers: usize) -> String {
    let files: &[&str] = match recipe.step {
        Step::Raster { is_translucent: false, .. } => &[COMMON, RASTER],
        Step::Raster { .. } => &[COMMON, WORK, RASTER, include_str!("wgsl/translucent.wgsl")],
        Step::Fragments(_) => &[COMMON, WORK, include_str!("wgsl/fragments.wgsl")],
        Step::Shade => &[COMMON, WORK, include_str!("wgsl/shade.wgsl")],
        Step::Dim => &[COMMON, WORK, LAYERS, include_str!("wgsl/dim.wgsl")],
        Step::Resolve => &[COMMON, WORK, LAYERS, include_str!("wgsl/resolve.wgsl")],
        Step::Depth => &[COMMON, WORK, TRUTH],
        Step::Truth => &[COMMON, WORK, include_str!("wgsl/pieces.wgsl"), TRUTH],
    };
    let applies =
        |line: &&str| line.rsplit_once(" // if ").is_none_or(|(_, condition)| holds(recipe, condition));
    let mut lines: Vec<_> =
        files.iter().flat_map(|file| file.lines()).filter(applies).map(String::from).collect();

    lines.extend(constants(recipe));
    lines.extend(load_transforms());
    if !recipe.stores.layers.is_empty() {
        lines.extend(store(&recipe.stores));
    }
    lines.extend((0..samplers).map(|k| format!("@group(0) @binding({}) var sampler{k}: sampler;", 3 + k)));
    let images = recipe.functions.iter().flat_map(|shape| (0..shape.images).map(|k| (shape.name, k)));
    for (binding, (name, k)) in images.enumerate() {
        lines.push(format!("@group(2) @binding({binding}) var {name}_image{k}: texture_2d<f32>;"));
    }
    lines.extend(recipe.functions.iter().map(|shape| graphs.get(shape.graph).wgsl(shape.name)));
    lines.join("\n")
}

fn holds(recipe: &Recipe, condition: &str) -> bool {
    match condition {
        "ONE_SAMPLE" => recipe.samples == 1,
        "FOUR_SAMPLES" => recipe.samples == 4,
        "DISCARDS" => matches!(recipe.step, Step::Raster { discards: true, .. }),
        "PAINTER" => matches!(recipe.step, Step::Raster { is_painter: true, .. }),
        "DEPTH" => recipe.step == Step::Depth,
        "TRIANGLES" => recipe.step == Step::Truth,
        _ => unreachable!("the WGSL has no condition {condition}"),
    }
}

fn constants(recipe: &Recipe) -> Vec<String> {
    let numbers = [
        ("SAMPLES", recipe.samples as usize),
        ("MAX_LAYERS", MAX_LAYERS),
        ("DRAW_WORDS", DRAW_WORDS),
        ("PIECE_WORDS", PIECE_WORDS),
        ("TRANSFORM_WORDS", TRANSFORM_WORDS),
        ("VARYING_WORDS", 3 * MAX_VARYINGS),
        ("OUTPUT_WORDS", recipe.stores.layers.iter().sum::<usize>().max(1)),
    ];
    let mut lines: Vec<_> = numbers.iter().map(|(name, value)| format!("const {name} = {value}u;")).collect();

    let positions = if recipe.samples == 1 { Samples::One } else { Samples::Four }.positions();
    let offsets: Vec<_> = positions.iter().map(|[x, y]| format!("vec2f({x}, {y}) / 256 - 0.5")).collect();
    lines.push(format!("const SAMPLE_OFFSETS = array({});", offsets.join(", ")));
    lines
}

/// With no loop, the compiler keeps the array in registers and drops what goes unread.
fn load_transforms() -> Vec<String> {
    let loads = (0..TRANSFORM_WORDS).map(|k| format!("transforms[{k}] = bitcast<f32>(pool[first + {k}u]);"));
    function("load_transforms(first: u32)", loads)
}

/// Writes the port `words` to one of a view's so many pixels in the band.
fn store(stores: &Stores) -> Vec<String> {
    let mut lines = Vec::new();
    for &channels in &stores.layers {
        let first = lines.len();
        let start =
            format!("view * job.output_words + {}u * count + number * {channels}u", stores.skipped + first);
        lines.extend((0..channels).map(|k| format!("output[{start} + {k}u] = words[{}];", first + k)));
    }
    function("store(number: u32, count: u32)", lines.into_iter())
}

fn function(head: &str, body: impl Iterator<Item = String>) -> Vec<String> {
    [format!("fn {head} {{")].into_iter().chain(body).chain(["}".into()]).collect()
}
