//! Shadow maps: how far each ray of a light gets.
//!
//! One map covers the whole scene. Where the eye comes so close that its texels would show,
//! finer maps of the parts in view stand in for it.

mod close_up;
mod lookup;
mod view;

use rastrum_math::Projection;
use rastrum_math::nalgebra::Isometry3;

pub use self::close_up::Receiver;
pub(crate) use self::lookup::PlacedShadow;
pub use self::view::ShadowView;

/// The distance to the first surface along each ray of a [`ShadowView`].
#[derive(Debug)]
pub struct ShadowMap {
    view: ShadowView,
    distances: Vec<f32>,
}

impl ShadowMap {
    /// Has `draw` fill in a square picture for each of the view's cameras: for every pixel the
    /// distance along the view axis, or 0 where there is nothing.
    pub fn new<E>(
        view: ShadowView,
        mut draw: impl FnMut(&Isometry3<f64>, &Projection, u32, &mut [f32]) -> Result<(), E>,
    ) -> Result<Self, E> {
        let texels = (view.side as usize).pow(2);
        let mut distances = vec![0.0; view.poses().count() * texels];
        for (pose, distances) in view.poses().zip(distances.chunks_mut(texels)) {
            draw(&pose, &view.projection, view.side, distances)?;
            for distance in distances {
                *distance = if *distance > 0.0 { *distance } else { f32::INFINITY };
            }
        }
        Ok(Self { view, distances })
    }

    /// What it covers.
    pub fn view(&self) -> &ShadowView {
        &self.view
    }
}
