//! Materials, lights and cameras that animations change.

use std::sync::Arc;

use rastrum_shading::{ImageMap, Light, Material};

use crate::Camera;

/// The value of one [`Property::Dial`](crate::Property::Dial) at a moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Dial {
    /// Which dial it is. What that means is up to the [`Maker`].
    pub number: usize,
    /// The numbers that its track gives.
    pub value: Vec<f64>,
}

/// What a reader keeps of a file to make a thing again. It is plain data, so it can go to another process.
#[derive(Clone, Debug, Default)]
pub struct Blueprint {
    /// The thing's name.
    pub name: String,
    /// Its description, in the reader's own terms.
    pub text: String,
    /// The maps that the description names.
    pub maps: Vec<ImageMap>,
}

/// Makes a thing anew from the dials that an animation turns.
///
/// A file's numbers are seldom the thing's own: a colour and a strength make one intensity, and a factor
/// of 0 leaves a whole layer out. So whoever read them turns them into the thing again.
#[derive(Clone, Debug)]
pub struct Maker<T> {
    /// What it makes the thing from.
    pub blueprint: Arc<Blueprint>,
    /// It gives nothing for values that make no sense, and the thing then stays as it is at rest.
    pub build: fn(&Blueprint, &[Dial]) -> Option<T>,
}

impl<T> Maker<T> {
    /// The thing with these dials turned, and the others at rest.
    pub fn make(&self, dials: &[Dial]) -> Option<T> {
        (self.build)(&self.blueprint, dials)
    }
}

/// Something with dials, by its index in the [`Model`](crate::Model)'s list of its kind.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Adjustable {
    /// It changes on every part that shares it with that list.
    Material(usize, Maker<Material>),
    /// With the factor that [exposure](crate::Model::expose_lights) has dimmed it by.
    Light(usize, Maker<Light>, f32),
    Camera(usize, Maker<Camera>),
}
