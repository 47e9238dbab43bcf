//! Keeping shadows from frame to frame.

use std::sync::Arc;

use rastrum_scene::Revision;
use rastrum_shading::{ShadowMap, ShadowView, SkyMaps};

use super::Blanks;
use crate::plan::{FramePlan, Target};
use crate::{Device, Error};

/// Pictures of depths, one after the other, whose memory is used again.
#[derive(Default)]
pub struct DepthPictures {
    pub distances: Vec<f32>,
    /// For each picture.
    pub blanks: Vec<Blanks>,
}

/// What the last frame's passes of shadow casters gave.
#[derive(Default)]
pub struct Shadows {
    casters: Revision,
    /// A GPU's maps must not get into the processor's bytes.
    device: Device,
    maps: Vec<(Arc<ShadowMap>, Vec<Blanks>)>,
    pub sky: Option<Arc<SkyMaps>>,
    /// The memory of the maps that this frame dropped, the first one last.
    spare: Vec<DepthPictures>,
    pub maps_drawn: u64,
}

impl Shadows {
    /// Drops all that a plan has no use for.
    pub fn keep_for(&mut self, plan: &FramePlan) {
        let before = std::mem::replace(&mut self.casters, plan.casters);
        let last_device = std::mem::replace(&mut self.device, plan.settings.device.clone());
        let still_hold = before.shadows == plan.casters.shadows && last_device == self.device;
        let targets = || plan.passes.iter().map(|pass| &pass.target).filter(|_| still_hold);
        let is_wanted = |map: &ShadowMap| {
            targets().any(|target| matches!(target, Target::ShadowMap(view) if **view == *map.view()))
        };
        let dropped = self.maps.extract_if(.., |(map, _)| !is_wanted(map));
        self.spare.clear();
        self.spare.extend(dropped.filter_map(|(map, blanks)| {
            Some(DepthPictures { distances: Arc::into_inner(map)?.into_distances(), blanks })
        }));
        self.spare.reverse();
        self.sky.take_if(|kept| {
            before != plan.casters
                || !targets()
                    .any(|target| matches!(target, Target::SkyMaps { view, .. } if **view == *kept.view()))
        });
    }

    /// Has `draw` fill in the distances for a map, unless that was kept.
    pub fn provide_map(
        &mut self,
        view: &ShadowView,
        draw: impl FnOnce(DepthPictures) -> Result<DepthPictures, Error>,
    ) -> Result<(), Error> {
        if self.map(view).is_none() {
            let DepthPictures { distances, blanks } = draw(self.spare.pop().unwrap_or_default())?;
            self.maps.push((Arc::new(ShadowMap::new(*view, distances)), blanks));
            self.maps_drawn += 1;
        }
        Ok(())
    }

    pub fn map(&self, view: &ShadowView) -> Option<Arc<ShadowMap>> {
        self.maps.iter().map(|(map, _)| map).find(|map| map.view() == view).cloned()
    }
}
