//! Materials, lights and cameras that animations change.

use std::fmt;
use std::sync::Arc;

use rastrum_shading::{Light, Material};

use crate::Camera;

/// The value of one [`Property::Dial`](crate::Property::Dial) at a moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Dial {
    /// Which dial it is. What that means is up to the [`Maker`].
    pub number: usize,
    /// The numbers that its track gives.
    pub value: Vec<f64>,
}

type Function<T> = dyn Fn(&[Dial]) -> Option<T> + Send + Sync;

/// Makes a thing anew from the dials that an animation turns.
///
/// A file's numbers are seldom the thing's own: a colour and a strength make one intensity, and a factor
/// of 0 leaves a whole layer out. So whoever read them turns them into the thing again.
#[derive(Clone)]
pub struct Maker<T>(Arc<Function<T>>);

impl<T> Maker<T> {
    /// `make` gives nothing for values that make no sense, and the thing then stays as it is at rest.
    pub fn new(make: impl Fn(&[Dial]) -> Option<T> + Send + Sync + 'static) -> Self {
        Self(Arc::new(make))
    }

    /// The thing with these dials turned, and the others at rest.
    pub fn make(&self, dials: &[Dial]) -> Option<T> {
        self.0(dials)
    }
}

impl<T> fmt::Debug for Maker<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Maker")
    }
}

/// Something with dials, by its index in the [`Model`](crate::Model)'s list of its kind.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Adjustable {
    /// It changes on every part that shares it with that list.
    Material(usize, Maker<Material>),
    Light(usize, Maker<Light>),
    Camera(usize, Maker<Camera>),
}
