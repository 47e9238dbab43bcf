//! Shadow maps: how far each ray of a light gets.
//!
//! One map covers the whole scene. Where the eye comes so close that its texels would show,
//! finer maps of the parts in view stand in for it.

mod close_up;
mod facet;
mod lookup;
mod view;

pub use self::close_up::Receiver;
pub use self::facet::Facet;
pub(crate) use self::lookup::PlacedShadow;
pub use self::view::ShadowView;

/// The distance to the first surface along each ray of a [`ShadowView`].
#[derive(Debug)]
pub struct ShadowMap {
    view: ShadowView,
    distances: Vec<f32>,
}

impl ShadowMap {
    /// From a square picture for each of the view's [poses](ShadowView::poses), one after the other:
    /// for every pixel the distance along the view axis, or 0 where there is nothing.
    ///
    /// # Panics
    /// If the pictures are not of the view's size.
    pub fn new(view: ShadowView, distances: Vec<f32>) -> Self {
        assert_eq!(distances.len(), view.poses().count() * (view.side as usize).pow(2));
        Self { view, distances }
    }

    pub(crate) fn distances(&self) -> &[f32] {
        &self.distances
    }

    /// Gives the distances back, so that their memory can be used again.
    pub fn into_distances(self) -> Vec<f32> {
        self.distances
    }

    /// What it covers.
    pub fn view(&self) -> &ShadowView {
        &self.view
    }
}
