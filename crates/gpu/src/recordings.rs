//! The recordings of the built-in vertex stage. They read the camera and the poses from ports, and so serve
//! one picture after another.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use foldhash::HashMap;
use rastrum_geometry::{Mesh, VertexInput};
use rastrum_pipeline::PassPicture;
use rastrum_pipeline::plan::{Draw, Placement};
use rastrum_raster::Visibility;

use crate::linker::Recorded;

/// A recording is dropped once so many pictures have not needed it. One frame may have dozens.
const PATIENCE: u64 = 256;

/// All that such a recording depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VertexLikeness {
    mesh_address: usize,
    tangent_set: Option<usize>,
    stroke_radius: [u32; 2],
    sizes: [[u32; 2]; 2],
    flags: [bool; 6],
}

impl VertexLikeness {
    pub fn of(picture: &PassPicture, draw: &Draw) -> Self {
        // Every field is named, so that a new one cannot be forgotten.
        let VertexInput {
            mesh,
            transforms,
            first_id: _,
            flat,
            tangent_set,
            stroke_radius,
            size,
            has_wide_lens,
        } = picture.culler.vertex_input(draw);
        let is_unwrapped = draw.placement == Placement::Unwrapped;
        let is_painter = picture.rasterizer.visibility == Visibility::Painter;
        Self {
            mesh_address: std::ptr::from_ref(mesh).addr(),
            tangent_set,
            stroke_radius: stroke_radius.to_array().map(f32::to_bits),
            sizes: [size, picture.rasterizer.size()],
            flags: [transforms.is_mirrored(), flat, has_wide_lens, draw.is_plain, is_unwrapped, is_painter],
        }
    }
}

struct Kept {
    recorded: Recorded,
    /// While this lives, the mesh stays as it is, and no other has its address.
    mesh: Weak<Mesh>,
    last_picture: u64,
}

#[derive(Default)]
pub struct Recordings {
    kept: HashMap<(&'static str, VertexLikeness), Kept>,
    picture: u64,
}

impl Recordings {
    pub fn begin_picture(&mut self) {
        self.picture += 1;
        self.kept
            .retain(|_, kept| kept.mesh.strong_count() > 0 && self.picture - kept.last_picture < PATIENCE);
    }

    /// The function with a name, which is recorded only if it is not known.
    pub fn recall<E>(
        &mut self,
        name: &'static str,
        likeness: VertexLikeness,
        mesh: &Arc<Mesh>,
        record: impl FnOnce() -> Result<Recorded, E>,
    ) -> Result<&Recorded, E> {
        let kept = match self.kept.entry((name, likeness)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Kept { recorded: record()?, mesh: Arc::downgrade(mesh), last_picture: 0 })
            }
        };
        kept.last_picture = self.picture;
        Ok(&kept.recorded)
    }
}
