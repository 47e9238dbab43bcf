//! From the lists of joints that Collada and FBX give a vertex, to sets of four.

use std::sync::Arc;

use rastrum_geometry::Influence;

use crate::Cause;
use crate::allowance::Allowance;

/// Only this many joints move a vertex: those that weigh most.
const MAX_JOINTS: usize = 16;

/// The joints that move each position of a mesh.
pub(crate) struct Weights {
    /// A joint and its weight, position after position.
    pairs: Vec<(u16, f32)>,
    /// Where each position's pairs start, and where the last ends.
    starts: Vec<usize>,
    /// The skin's own joints. One more, with this index, holds the positions that they do not move.
    joints: u16,
}

impl Weights {
    pub fn new(joints: usize) -> Result<Self, Cause> {
        let too_many =
            |_| Cause::invalid(format_args!("a skin has {joints} joints, and the limit is {}", u16::MAX));
        Ok(Self { pairs: Vec::new(), starts: vec![0], joints: joints.try_into().map_err(too_many)? })
    }

    /// Adds the next position.
    pub fn add(
        &mut self,
        pairs: impl Iterator<Item = (u32, f64)>,
        allowance: &Allowance,
    ) -> Result<(), Cause> {
        let start = self.pairs.len();
        for (joint, weight) in pairs.filter(|&(_, weight)| weight > 0.0 && weight < f32::MAX.into()) {
            allowance.context.push(&mut self.pairs, (joint.min(self.joints.into()) as u16, weight as f32))?;
        }
        self.pairs[start..].sort_by(|a, b| b.1.total_cmp(&a.1));
        self.pairs.truncate(start + MAX_JOINTS);
        allowance.context.push(&mut self.starts, self.pairs.len())
    }

    fn of(&self, position: u32) -> &[(u16, f32)] {
        match self.starts.get(position as usize..) {
            Some(&[start, end, ..]) => &self.pairs[start..end],
            _ => &[],
        }
    }

    /// Those of vertices that came from these positions.
    pub fn influences(&self, sources: &[u32], allowance: &Allowance) -> Result<Arc<[Vec<Influence>]>, Cause> {
        let most = sources.iter().map(|&position| self.of(position).len()).fold(1, usize::max);
        let sets = most.div_ceil(4);
        allowance.charge::<Influence>(sets * sources.len())?;

        let unmoved = [(self.joints, 1.0)];
        let influence = |set: usize, position: u32| {
            let pairs = Some(self.of(position)).filter(|pairs| !pairs.is_empty()).unwrap_or(&unmoved);
            let four = [0, 1, 2, 3].map(|index| pairs.get(4 * set + index).copied().unwrap_or_default());
            Influence { joints: four.map(|pair| pair.0), weights: four.map(|pair| pair.1) }
        };
        Ok((0..sets).map(|set| sources.iter().map(|&position| influence(set, position)).collect()).collect())
    }
}
