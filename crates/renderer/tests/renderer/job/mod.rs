//! Options, series, edits and comparisons.

mod compare;
mod compositing;
mod edits;
mod errors;
mod face_order;
mod given;
mod ground_truth;
mod options;
mod saving;
mod views;
mod worlds;

use rastrum::geometry::shapes;
use rastrum::job::{Error, Flags, Options, Plan, Subject};
use rastrum::{Camera, Frame, Material, Outputs, Renderer, Scene};

const EVERYTHING: Outputs = Outputs {
    color: true,
    depth: true,
    normals: true,
    ids: true,
    triangles: true,
    barycentrics: true,
    ..Outputs::NONE
};

/// Options from `name=value` words, for a small picture unless they say otherwise.
fn options(words: &str) -> Result<Options, Error> {
    let mut options = Options { size: Some([48, 32]), ..Options::default() };
    for (name, value) in words.split_whitespace().map(|word| word.split_once('=').unwrap()) {
        options.set(name, value)?;
    }
    Ok(options)
}

fn frames<'a>(subject: impl Into<Subject<'a>>, words: &str) -> Vec<(Camera, Frame)> {
    let plan = Plan::new(&options(words).unwrap(), EVERYTHING).unwrap();
    let series = plan.series(subject.into()).unwrap();
    let mut renderer = Renderer::new();
    let draw = |index| {
        let mut frame = Frame::default();
        series.render(index, &mut renderer, &mut frame).unwrap();
        (series.shot(index).unwrap().camera.clone(), frame)
    };
    assert!(series.shot(series.count()).is_err());
    (0..series.count()).map(draw).collect()
}

fn frame<'a>(subject: impl Into<Subject<'a>>, words: &str) -> Frame {
    frames(subject, words).remove(0).1
}

/// A square at the origin that faces +z.
fn wall(side: f32) -> Scene {
    let mut scene = Scene::default();
    scene.add(shapes::quad(side, side).unwrap(), Material::default());
    scene
}

fn fixture(name: &str) -> rastrum::scene::Model {
    let path = format!("{}/../../fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    rastrum::io::load(path, &Default::default()).unwrap().model
}

/// The column and row of each pixel, with its value.
fn pixels<T: Copy>(frame: &Frame, values: &[T]) -> impl Iterator<Item = ([u32; 2], T)> {
    (0..).zip(values).map(|(index, &value)| ([index % frame.size[0], index / frame.size[0]], value))
}
