//! Keeping shadows from frame to frame.

use std::sync::Arc;

use rastrum_shading::{GroundShadow, GroundView, ShadowMap, ShadowView};

use crate::Error;
use crate::plan::{FramePlan, Target};

/// What the last frame's passes of shadow casters gave.
#[derive(Default)]
pub struct Shadows {
    casters: u64,
    maps: Vec<Arc<ShadowMap>>,
    ground: Option<(GroundView, GroundShadow)>,
    maps_drawn: u64,
}

impl Shadows {
    /// Drops all that a plan has no use for.
    pub fn keep_for(&mut self, plan: &FramePlan) {
        let is_current = std::mem::replace(&mut self.casters, plan.casters) == plan.casters;
        let targets = || plan.passes.iter().map(|pass| &pass.target).filter(|_| is_current);
        self.maps.retain(|map| {
            targets().any(|target| matches!(target, Target::ShadowMap(view) if **view == *map.view()))
        });
        self.ground.take_if(|(kept, _)| {
            !targets().any(|target| matches!(target, Target::Ground(view) if **view == *kept))
        });
    }

    /// Has `draw` give the distances for a map, unless that was kept.
    pub fn provide_map(
        &mut self,
        view: &ShadowView,
        draw: impl FnOnce() -> Result<Vec<f32>, Error>,
    ) -> Result<(), Error> {
        if self.map(view).is_none() {
            self.maps.push(Arc::new(ShadowMap::new(*view, draw()?)));
            self.maps_drawn += 1;
        }
        Ok(())
    }

    /// The same for the shadow on the ground.
    pub fn provide_ground(
        &mut self,
        view: &GroundView,
        draw: impl FnOnce() -> Result<Vec<f32>, Error>,
    ) -> Result<(), Error> {
        if self.ground.is_none() {
            self.ground = Some((*view, GroundShadow::new(view, &draw()?)));
        }
        Ok(())
    }

    pub fn map(&self, view: &ShadowView) -> Option<Arc<ShadowMap>> {
        self.maps.iter().find(|map| map.view() == view).cloned()
    }

    pub fn ground(&self) -> Option<&GroundShadow> {
        self.ground.as_ref().map(|(_, shadow)| shadow)
    }

    pub fn maps_drawn(&self) -> u64 {
        self.maps_drawn
    }
}
