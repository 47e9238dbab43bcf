//! Lighting a batch of fragments with the built-in models, step by step.
//!
//! [`Fragments::light`](crate::Fragments::light) does it all in one call. These are its parts, from
//! which the shader of [`Material`](crate::Material) is made too: find the [`Points`], gather each
//! parameter's [`Values`], and hand both to a model.

mod classic;
mod microfacets;
mod points;
mod rays;
mod surface;
mod surroundings;
mod values;

pub use self::classic::ClassicTerms;
pub use self::microfacets::{reflect_environment, reflect_microfacets};
pub use self::points::{Incidence, Point, Points};
pub use self::surface::Surface;
pub use self::surroundings::{Lobes, Specular};
pub use self::values::Values;
