//! What a frame knows besides its pixels, on its way to Python.

use pyo3::prelude::*;
use rastrum::nalgebra::{Matrix4, Vector3};
use rastrum::raster::{Extent, TileMask};
use rastrum::{Calibration, Distortion, Frame, Lens, ObjectMask};

use crate::moment::Moment;

/// The camera of a frame, its objects if they were asked for, and its moment.
#[derive(IntoPyObject)]
pub struct Notes(
    /// From the camera, with OpenCV's axes, to the world, column by column.
    [f64; 16],
    /// The names of the options that describe the lens, with their numbers.
    Vec<(&'static str, Vec<f64>)>,
    Option<Vec<Sighting>>,
    Moment,
);

/// An ID; the pixels and the box of its full and its visible mask; and the bytes of the full mask's tiles.
/// Each of those is 66 little-endian words: its column and row in pixels, and then its rows.
#[derive(IntoPyObject)]
struct Sighting(u32, [(u64, Option<[u32; 4]>); 2], Vec<u8>);

impl Notes {
    pub fn of(frame: &Frame, has_objects: bool, moment: Moment) -> Self {
        let to_opencv = Matrix4::new_nonuniform_scaling(&Vector3::new(1.0, -1.0, -1.0));
        let pose = moment.camera.pose.to_homogeneous() * to_opencv;
        let objects = has_objects.then(|| frame.objects.iter().map(Sighting::of).collect());
        Self(bytemuck::cast(pose), keywords(moment.camera.lens, frame.size), objects, moment)
    }
}

impl Sighting {
    fn of(mask: &ObjectMask) -> Self {
        let extents = [mask.full, mask.visible].map(|extent: Extent| (extent.pixels, extent.coco_box()));
        let words = |tile: &TileMask| tile.origin.map(|at| at as u64).into_iter().chain(tile.rows);
        Self(mask.id, extents, mask.tiles.iter().flat_map(words).flat_map(u64::to_le_bytes).collect())
    }
}

fn keywords(lens: Lens, size: [u32; 2]) -> Vec<(&'static str, Vec<f64>)> {
    let Some(Calibration { focal, principal, skew, distortion }) = lens.calibration(size) else {
        return match lens {
            Lens::Orthographic { height } => vec![("orthographic", vec![height])],
            _ => vec![("panorama", Vec::new())],
        };
    };
    let model = match distortion {
        Distortion::None => None,
        Distortion::OpenCv(_) => Some("distortion"),
        Distortion::Fisheye(_) => Some("fisheye"),
    };
    let intrinsics = ("intrinsics", [&focal[..], &principal, &[skew]].concat());
    [intrinsics].into_iter().chain(model.map(|name| (name, distortion.coefficients().into()))).collect()
}
