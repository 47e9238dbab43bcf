//! Noticing when the objects that cast shadows have changed.

use rastrum_math::Aabb;
use rastrum_shading::Overrides;

use crate::{Object, Scene};

/// The last scene that had shadows.
#[derive(Debug, Default)]
pub struct Casters {
    objects: Vec<Object>,
    /// They too decide which surfaces cast shadows.
    overrides: Overrides,
    bounds: Aabb,
    revision: u64,
}

impl Casters {
    /// Returns a number that changes whenever the scene's shadows might.
    pub fn update(&mut self, scene: &Scene, overrides: Overrides) -> u64 {
        let mut pairs = self.objects.iter().zip(&scene.objects);
        let is_same = self.overrides == overrides
            && self.objects.len() == scene.objects.len()
            && pairs.all(|(before, now)| before.casts_same_shadow(now, overrides));
        if !is_same {
            *self = Self {
                objects: scene.objects.clone(),
                overrides,
                bounds: scene.bounds(),
                revision: self.revision + 1,
            };
        }
        self.revision
    }

    /// Lets go of the objects.
    pub fn forget(&mut self) {
        *self = Self { revision: self.revision + 1, ..Self::default() };
    }

    /// The box round them.
    pub fn bounds(&self) -> &Aabb {
        &self.bounds
    }
}
