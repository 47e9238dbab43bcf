//! A robot whose joints have other positions in each world.

use rastrum_io::OptionName;
use rastrum_scene::{Model, Pose, Scene};

use super::Variations;
use crate::Error;
use crate::error::require;
use crate::scenes::Subject;

#[derive(Debug)]
pub(super) struct Robot {
    model: Model,
    /// What holds in every frame.
    shared: Pose,
    names: Vec<String>,
    /// Frame after frame, one for each name.
    positions: Vec<f64>,
}

impl Robot {
    /// Takes the joints out of the variations, if any move.
    pub fn take(subject: Subject, shared: &Pose, variations: &mut Variations) -> Result<Option<Self>, Error> {
        if variations.joint_names.is_empty() {
            return Ok(None);
        }
        let name = OptionName("joints");
        let model =
            subject.model().ok_or_else(|| Error::usage(format_args!("{name} needs a model, not a scene")))?;
        // From world to world only the objects' transforms change.
        let is_rigid = model.skins.is_empty() && model.lights.is_empty() && model.cameras.is_empty();
        require(is_rigid, format_args!("{name} cannot vary in a model with skins, lights or cameras"))?;
        Ok(Some(Self {
            model: model.clone(),
            shared: shared.clone(),
            names: std::mem::take(&mut variations.joint_names),
            positions: std::mem::take(&mut variations.joints),
        }))
    }

    /// The robot at a frame's positions. Every frame has the same objects, in the same order.
    pub fn posed(&self, frame: usize) -> Result<Scene, Error> {
        let positions = &self.positions[frame * self.names.len()..];
        let mut pose = self.shared.clone();
        pose.joints.extend(self.names.iter().cloned().zip(positions.iter().copied()));
        Ok(self.model.pose(&pose)?)
    }
}
