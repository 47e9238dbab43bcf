//! A mesh's memory, for a GPU to copy.

use rastrum_math::trace::Shared;

use crate::Mesh;

impl Mesh {
    /// Every array that the vertex stage may read. Clones and poses of a mesh share most of them.
    pub fn tables(&self) -> impl Iterator<Item = Shared<'_>> {
        let fixed = [
            self.indices.shared(),
            self.positions.shared(),
            self.normals.shared(),
            self.tangents.shared(),
            self.uvs[0].shared(),
            self.uvs[1].shared(),
            self.colors.shared(),
            self.numbers.shared(),
            self.one_sided.shared(),
        ];
        fixed.into_iter().chain(self.attributes.iter().map(|slot| slot.shared())).flatten()
    }

    /// For each triangle, 1 if [`separate_twins`](crate::separate_twins) has made it one-sided.
    pub fn one_sided(&self) -> Option<&[u32]> {
        self.one_sided.values()
    }
}
