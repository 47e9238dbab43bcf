//! The limits on faces with many corners.

use std::sync::atomic::{AtomicU64, Ordering};

use rastrum_geometry::Triangulator;
use rastrum_math::nalgebra::Point3;

use crate::Cause;
use crate::context::Context;

const MAX_CORNERS: usize = 16384;
/// The steps that cutting up a face may take for each of its corners.
const STEPS_PER_CORNER: usize = 256;
/// The steps beyond those, which all the faces of a file share.
const SPARE_STEPS: u64 = 500_000_000;

/// Refuses a face with more corners than any real one.
pub(crate) fn check_face(corners: usize) -> Result<(), Cause> {
    if corners > MAX_CORNERS {
        return Err(Cause::invalid(format!("a face has {corners} corners, and the limit is {MAX_CORNERS}")));
    }
    Ok(())
}

/// The work that one file's concave faces may take, which is quadratic at worst. Threads may share it.
pub(crate) struct FaceBudget {
    spare_steps: u64,
    /// It only grows, so whether a file fits does not depend on the order of the work.
    spent: AtomicU64,
}

impl Default for FaceBudget {
    fn default() -> Self {
        Self { spare_steps: SPARE_STEPS, spent: 0.into() }
    }
}

impl FaceBudget {
    /// The triangles of a face, as positions in its list of corners.
    pub fn triangulate<'a>(
        &self,
        corners: impl ExactSizeIterator<Item = Point3<f64>>,
        triangulator: &'a mut Triangulator,
        context: &Context,
    ) -> Result<&'a [[u32; 3]], Cause> {
        let mut own_steps = STEPS_PER_CORNER * corners.len();
        triangulator.try_triangulate(corners, |steps| {
            let excess = steps.saturating_sub(own_steps) as u64;
            own_steps = own_steps.saturating_sub(steps);
            if excess > 0 && self.spent.fetch_add(excess, Ordering::Relaxed) + excess > self.spare_steps {
                return Err(Cause::Unsupported(format!(
                    "its faces are so intricate that cutting them into triangles passes the limit of {} steps; \
                     export it as triangles",
                    self.spare_steps
                )));
            }
            context.check_interrupt()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::LoadOptions;
    use crate::assets::Assets;

    /// A comb whose slanting teeth are so long that each spans all the others.
    fn comb(teeth: u32) -> Vec<Point3<f64>> {
        let tooth = |index| [[index, 0.0], [index + 1e5, 1e5]];
        let outline = (0..teeth).rev().map(f64::from).flat_map(|index| tooth(index).into_iter().rev());
        outline.chain([[0.0, -1.0], [f64::from(teeth), -1.0]]).map(|[x, y]| Point3::new(x, y, 0.0)).collect()
    }

    #[test]
    fn only_intricate_faces_use_up_the_spare_steps() {
        let options = LoadOptions::default();
        let context = Context::new(&options, Assets::default());
        let budget = FaceBudget { spare_steps: 5_000_000, ..FaceBudget::default() };
        let cut = |teeth| {
            budget
                .triangulate(comb(teeth).into_iter(), &mut Triangulator::default(), &context)
                .map(<[_]>::len)
        };

        assert_eq!(cut(1000).unwrap(), 2000);
        let refusal = (0..20).find_map(|_| cut(1000).err()).unwrap();
        assert!(refusal.to_string().contains("limit of 5000000 steps"), "{refusal}");
        assert_eq!(cut(20).unwrap(), 40);

        options.interrupt.raise();
        assert!(matches!(cut(20), Err(Cause::Interrupted)));
    }
}
