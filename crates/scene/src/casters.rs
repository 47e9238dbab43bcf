//! Noticing when the objects that cast shadows have changed.

use rastrum_math::Aabb;
use rastrum_shading::Overrides;

use crate::{Object, Scene};

/// Numbers that change whenever something about a scene might have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revision {
    /// Its shadows.
    pub shadows: u64,
    /// Those, or its colours.
    pub looks: u64,
}

/// The last scene that had shadows.
#[derive(Debug, Default)]
pub struct Casters {
    objects: Vec<Object>,
    /// They too decide which surfaces cast shadows.
    overrides: Overrides,
    bounds: Aabb,
    revision: Revision,
}

impl Casters {
    /// Compares a scene with the last.
    pub fn update(&mut self, scene: &Scene, overrides: Overrides) -> Revision {
        let pairs = || self.objects.iter().zip(&scene.objects);
        let casts_same = self.overrides == overrides
            && self.objects.len() == scene.objects.len()
            && pairs().all(|(before, now)| before.casts_same_shadow(now, overrides));
        if casts_same && pairs().all(|(before, now)| before.appearance.is_same(&now.appearance)) {
            return self.revision;
        }

        if !casts_same {
            self.bounds = scene.bounds();
            self.revision.shadows += 1;
        }
        self.objects.clone_from(&scene.objects);
        self.overrides = overrides;
        self.revision.looks += 1;
        self.revision
    }

    /// Lets go of the objects.
    pub fn forget(&mut self) {
        let Revision { shadows, looks } = self.revision;
        *self = Self { revision: Revision { shadows: shadows + 1, looks: looks + 1 }, ..Self::default() };
    }

    /// The box round them.
    pub fn bounds(&self) -> &Aabb {
        &self.bounds
    }
}
