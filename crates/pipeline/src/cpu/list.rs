//! Numbering a scene's triangles.

use rastrum_geometry::CLUSTER_SIZE;
use rastrum_raster::Group;
use rastrum_scene::{OBJECTS_PER_JOB, Scene};
use rayon::prelude::*;

use crate::Error;

/// Gives every triangle of a scene an ID. Each object starts on a whole cluster, so that an ID
/// leads to its object in one step.
#[derive(Default)]
pub struct DrawList {
    /// For each object, and once more for the end.
    first_clusters: Vec<u32>,
    objects_of_clusters: Vec<u32>,
    /// For each object: the triangles that are drawn, and the primitives.
    counts: Vec<[usize; 2]>,
    /// For each object, what its primitives' numbers count from, after the objects just before it that have its ID.
    pub first_numbers: Vec<u32>,
}

impl DrawList {
    pub fn fill(&mut self, scene: &Scene) -> Result<(), Error> {
        let counts = scene.objects.par_iter().with_min_len(OBJECTS_PER_JOB);
        counts
            .map(|object| [object.mesh.drawn_triangle_count(), object.mesh.primitive_count()])
            .collect_into_vec(&mut self.counts);
        self.first_clusters.clear();
        self.objects_of_clusters.clear();
        self.first_numbers.clear();

        let mut previous_id = 0;
        let mut primitives_of_id = 0;
        for (index, (object, &[triangles, primitives])) in scene.objects.iter().zip(&self.counts).enumerate()
        {
            let first = self.objects_of_clusters.len();
            let end = first + triangles.div_ceil(CLUSTER_SIZE);
            if end * CLUSTER_SIZE >= i32::MAX as usize {
                return Err(Error::TooManyTriangles);
            }
            self.first_clusters.push(first as u32);
            self.objects_of_clusters.resize(end, index as u32);

            if std::mem::replace(&mut previous_id, object.id) != object.id {
                primitives_of_id = 0;
            }
            self.first_numbers.push(object.mesh.first_number(primitives_of_id));
            primitives_of_id += primitives as u32;
        }
        self.first_clusters.push(self.objects_of_clusters.len() as u32);
        Ok(())
    }

    pub fn cluster_count(&self) -> usize {
        self.objects_of_clusters.len()
    }

    #[inline(always)]
    pub fn group_of(&self, id: i32) -> Group {
        self.groups()(id)
    }

    /// [`group_of`](Self::group_of), for a loop to keep at hand.
    #[inline(always)]
    pub fn groups(&self) -> impl Fn(i32) -> Group + Copy {
        let (objects, first_clusters) = (&self.objects_of_clusters[..], &self.first_clusters[..]);
        // Since this cannot fail, it costs nothing where only the index is used.
        let first_id = move |object: usize| {
            first_clusters.get(object).map_or(0, |&cluster| cluster * CLUSTER_SIZE as u32)
        };
        move |id| {
            let index = objects[id as usize / CLUSTER_SIZE] as usize;
            Group { index, ids: first_id(index) as i32..first_id(index + 1) as i32 }
        }
    }
}
