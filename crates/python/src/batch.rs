//! Many frames at once, into arrays that numpy owns.

use bytemuck::pod_collect_to_vec;
use numpy::PyReadwriteArray2;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use rastrum::job::{Variations, Worlds};
use rastrum::nalgebra::{Affine3, Matrix4};
use rastrum::{Frame, Layer, Numbers};

use crate::environments;
use crate::error::exception;
use crate::frame::with_renderers;
use crate::jobs::{self, Length};
use crate::moment::Moment;
use crate::notes::Notes;
use crate::options::Keywords;
use crate::scene::{Scene, is_small};
use crate::series::{asks_little, request};

/// [`Variations`], with the bytes of arrays whose shapes Python has checked.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Varying {
    count: usize,
    transforms: PyBackedBytes,
    groups: Vec<usize>,
    joint_names: Vec<String>,
    joints: PyBackedBytes,
    pose: PyBackedBytes,
    intrinsics: PyBackedBytes,
    previous: Vec<Moment>,
}

impl From<Varying> for Variations {
    fn from(varying: Varying) -> Self {
        // numpy has them row by row.
        let matrices =
            |bytes| pod_collect_to_vec::<u8, Matrix4<f64>>(bytes).into_iter().map(|rows| rows.transpose());
        Self {
            count: varying.count,
            transforms: matrices(&varying.transforms).map(Affine3::from_matrix_unchecked).collect(),
            groups: varying.groups,
            joint_names: varying.joint_names,
            joints: pod_collect_to_vec(&varying.joints),
            poses: matrices(&varying.pose).collect(),
            intrinsics: pod_collect_to_vec(&varying.intrinsics),
            previous: varying.previous.iter().map(Moment::as_previous).collect(),
        }
    }
}

/// Where one frame goes.
#[derive(Default)]
struct Place<'a> {
    layers: Vec<(Layer, &'a mut [u8])>,
    notes: Option<Notes>,
}

/// Draws every frame, and returns their notes.
///
/// `arrays_for` gets the name, the type and a frame's shape of each output. It gives the
/// array of each as bytes, with a row for each frame.
#[pyfunction]
pub fn render_batch(
    scene: Scene,
    keywords: Keywords,
    outputs: Vec<String>,
    varying: Varying,
    arrays_for: &Bound<PyAny>,
    threads: usize,
) -> PyResult<Vec<Notes>> {
    let py = arrays_for.py();
    let worlds = plan(py, scene, &keywords, &outputs, varying, threads)?;
    let outputs = worlds.outputs();
    let blank = worlds.layout();
    let layout: Vec<_> =
        outputs.layers().map(|layer| (layer.field(), dtype(layer), blank.shape(layer))).collect();
    let mut arrays: Vec<PyReadwriteArray2<u8>> = arrays_for.call1((layout,))?.extract()?;

    let mut places: Vec<_> = (0..worlds.count()).map(|_| Place::default()).collect();
    for (layer, array) in outputs.layers().zip(&mut arrays) {
        for (place, row) in places.iter_mut().zip(array.as_array_mut().into_outer_iter_mut()) {
            let bytes =
                row.into_slice().ok_or_else(|| PyValueError::new_err("a frame must be contiguous"))?;
            place.layers.push((layer, bytes));
        }
    }

    jobs::run_borrowing(py, threads, |interrupt| {
        let worlds = worlds.with_interrupt(interrupt.clone());
        with_renderers(|renderers| {
            worlds.render(renderers, &mut places, |place, frame, shot| {
                place.notes = Some(Notes::of(frame, outputs.objects, Moment::new(&shot.scene, shot.camera)));
                let drawn = frame.bytes_mut();
                place
                    .layers
                    .iter_mut()
                    .for_each(|(layer, bytes)| bytes.copy_from_slice(drawn[*layer as usize]));
            })
        })
    })?;
    Ok(places.into_iter().filter_map(|place| place.notes).collect())
}

fn plan(
    py: Python,
    scene: Scene,
    keywords: &Keywords,
    names: &[String],
    varying: Varying,
    threads: usize,
) -> PyResult<Worlds> {
    let (mut options, outputs) = request(keywords, names).map_err(|error| exception(py, error))?;
    let length = match asks_little(&options) && is_small(scene.posed()) {
        true => Length::of_bytes(varying.transforms.len() + varying.joints.len() + varying.pose.len()),
        false => Length::Long,
    };
    jobs::run(py, threads, length, move |_| {
        let needs_posing = scene.complete(&mut options)?;
        let plan = environments::plan(&options, outputs)?;
        plan.worlds(scene.subject(needs_posing), varying.into())
    })
}

/// numpy's name for the type of a layer's numbers.
fn dtype(layer: Layer) -> &'static str {
    match Frame::default().numbers(layer) {
        Numbers::Bytes(_) => "uint8",
        Numbers::Floats(_) => "float32",
        Numbers::Integers(_) => "uint32",
    }
}
