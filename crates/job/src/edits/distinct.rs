//! Editing once what many objects share.

use std::collections::HashMap;
use std::sync::Arc;

use rastrum_geometry::Mesh;
use rayon::prelude::*;

use super::error::Error;

/// Shared things with an extent each, without repeats.
pub struct Distinct<'a, T> {
    items: Vec<(&'a Arc<T>, f32)>,
    /// For each use, its place among the items.
    uses: Vec<usize>,
}

impl Distinct<'_, Mesh> {
    pub fn triangle_count(&self) -> u64 {
        self.items.iter().map(|(mesh, _)| mesh.triangles().len() as u64).sum()
    }
}

impl<'a, T: Send + Sync> Distinct<'a, T> {
    pub fn of(uses: impl Iterator<Item = (&'a Arc<T>, f32)>) -> Self {
        let mut items = Vec::new();
        let mut places = HashMap::new();
        let place = |(item, extent): (&'a Arc<T>, f32)| {
            *places.entry((Arc::as_ptr(item), extent.to_bits())).or_insert_with(|| {
                items.push((item, extent));
                items.len() - 1
            })
        };
        let uses = uses.map(place).collect();
        Self { items, uses }
    }

    /// The replacement for each use. Uses that shared an item share its replacement.
    pub fn edited(self, edit: impl Fn(&T, f32) -> Result<T, Error> + Sync) -> Result<Vec<Arc<T>>, Error> {
        let edited: Vec<_> = self.items.par_iter().map(|&(item, extent)| edit(item, extent)).collect();
        let edited: Vec<_> = edited.into_iter().map(|item| item.map(Arc::new)).collect::<Result<_, _>>()?;
        Ok(self.uses.iter().map(|&place| edited[place].clone()).collect())
    }
}
