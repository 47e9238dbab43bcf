//! The two halves of a series' first frame, for a front end that changes one and keeps the other.

use rastrum_pipeline::Settings;
use rastrum_scene::{Camera, Pose, Scene};

use crate::budget::Budget;
use crate::scenes::{Scenes, Staging, Subject};
use crate::{Error, Plan, views};

impl Plan {
    /// A subject in a pose, with the plan's edits, and the bytes that it leaves of the memory limit.
    pub fn scene(&self, subject: Subject, pose: Pose) -> Result<(Scene, u64), Error> {
        let staging = Staging { pose, ..self.staging.clone() };
        let mut budget = self.budget(subject, self.load_options.limits.memory)?;
        let scenes = Scenes::new(&staging, subject, Vec::new(), &mut budget)?;
        Ok((scenes.first.into_owned(), budget.0))
    }

    /// The plan's first camera in such a scene, for a picture of some size.
    pub fn camera(&self, scene: &Scene, size: [u32; 2]) -> Result<Camera, Error> {
        let as_it_is = Staging::default();
        let scenes = Scenes::new(&as_it_is, scene.into(), Vec::new(), &mut Budget(u64::MAX))?;
        let settings = Settings { size, ..self.settings.clone() };
        Ok(views::place(&self.views, &scenes, &settings, 1)?.swap_remove(0))
    }
}
