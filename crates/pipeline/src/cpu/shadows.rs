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
    /// The memory of the maps that this frame dropped, the first one last.
    spare: Vec<Vec<f32>>,
    maps_drawn: u64,
}

impl Shadows {
    /// Drops all that a plan has no use for.
    pub fn keep_for(&mut self, plan: &FramePlan) {
        let is_current = std::mem::replace(&mut self.casters, plan.casters) == plan.casters;
        let targets = || plan.passes.iter().map(|pass| &pass.target).filter(|_| is_current);
        let is_wanted = |map: &ShadowMap| {
            targets().any(|target| matches!(target, Target::ShadowMap(view) if **view == *map.view()))
        };
        let dropped = self.maps.extract_if(.., |map| !is_wanted(map));
        self.spare.clear();
        self.spare.extend(dropped.filter_map(Arc::into_inner).map(ShadowMap::into_distances));
        self.spare.reverse();
        self.ground.take_if(|(kept, _)| {
            !targets().any(|target| matches!(target, Target::Ground(view) if **view == *kept))
        });
    }

    /// Has `draw` fill in the distances for a map, unless that was kept.
    pub fn provide_map(
        &mut self,
        view: &ShadowView,
        draw: impl FnOnce(Vec<f32>) -> Result<Vec<f32>, Error>,
    ) -> Result<(), Error> {
        if self.map(view).is_none() {
            let distances = draw(self.spare.pop().unwrap_or_default())?;
            self.maps.push(Arc::new(ShadowMap::new(*view, distances)));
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
