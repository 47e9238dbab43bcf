//! What differs from one world to the next.

use rastrum_io::OptionName;
use rastrum_math::Calibration;
use rastrum_math::nalgebra::{Affine3, Isometry3, Matrix4};
use rastrum_scene::{Lens, Previous};

use crate::Error;
use crate::error::{require, require_of};
use crate::views::{Axes, MAX_VIEWS, named_pose};

/// What differs from frame to frame in [`Worlds`](super::Worlds). A list that is empty changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Variations {
    /// The number of frames.
    pub count: usize,
    /// Frame after frame, a transform for each group of objects. It applies after an object's own.
    pub transforms: Vec<Affine3<f64>>,
    /// How many of the scene's objects, in order, each group has. Without groups, each object is one.
    pub groups: Vec<usize>,
    /// The joints of a robot that move. The others keep the positions of the options.
    pub joint_names: Vec<String>,
    /// Frame after frame, a position for each of those.
    pub joints: Vec<f64>,
    /// Each frame's camera-to-world matrix, in the `axes` of the options.
    pub poses: Vec<Matrix4<f64>>,
    /// Each frame's fx, fy, cx, cy and skew. The distortion is that of the options.
    pub intrinsics: Vec<[f64; 5]>,
    /// What each frame's optical flow leads back to.
    pub previous: Vec<Previous>,
}

impl Variations {
    /// Refuses lists of the wrong length, for a scene of so many objects.
    pub(super) fn validate(&self, objects: usize) -> Result<(), Error> {
        let count = self.count;
        let fits = (1..=MAX_VIEWS as usize).contains(&count);
        require(fits, format_args!("there must be from 1 to {MAX_VIEWS} frames, not {count}"))?;
        let covers_all = self.groups.is_empty() || self.groups.iter().sum::<usize>() == objects;
        require(covers_all, format_args!("the groups must hold the scene's {objects} objects"))?;

        let groups = if self.groups.is_empty() { objects } else { self.groups.len() };
        for (name, length, expected) in [
            ("transforms", self.transforms.len(), count * groups),
            ("pose", self.poses.len(), count),
            ("intrinsics", self.intrinsics.len(), count),
            ("previous", self.previous.len(), count),
        ] {
            let rule = format_args!("must have {expected} entries for {count} frames, not {length}");
            require_of(name, length == 0 || length == expected, rule)?;
        }

        let expected = count * self.joint_names.len();
        let rule = format_args!("must have {expected} entries for {count} frames, not {}", self.joints.len());
        require_of("joints", self.joints.len() == expected, rule)?;
        require_of("joints", self.joints.iter().all(|position| position.is_finite()), "must be finite")
    }

    /// The group of each object.
    pub(super) fn group_of_each(&self, objects: usize) -> Vec<usize> {
        if self.groups.is_empty() {
            return (0..objects).collect();
        }
        self.groups.iter().enumerate().flat_map(|(group, &size)| std::iter::repeat_n(group, size)).collect()
    }

    pub(super) fn rigid_poses(&self, axes: Option<Axes>) -> Result<Vec<Isometry3<f64>>, Error> {
        let rigid =
            |(index, matrix)| named_pose(format_args!("{}[{index}]", OptionName("pose")), matrix, axes);
        self.poses.iter().enumerate().map(rigid).collect()
    }

    pub(super) fn lenses(&self, shared: Option<Lens>, size: [u32; 2]) -> Result<Vec<Lens>, Error> {
        let shared = shared.and_then(|lens| lens.calibration(size)).unwrap_or_default();
        let lens = |(index, &[fx, fy, cx, cy, skew]): (usize, &[f64; 5])| {
            let rule = format_args!("cannot go with {} that have a skew", OptionName("intrinsics"));
            require_of("skew", skew == 0.0 || shared.skew == 0.0, rule)?;
            let skew = skew + shared.skew;
            let lens = Lens::from(Calibration { focal: [fx, fy], principal: [cx, cy], skew, ..shared });
            let refusal =
                |fault| Error::usage(format_args!("{}[{index}]: {fault}", OptionName("intrinsics")));
            lens.projection(size, 1.0, 2.0).map(|_| lens).map_err(refusal)
        };
        self.intrinsics.iter().enumerate().map(lens).collect()
    }
}
