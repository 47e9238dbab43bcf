//! The joints of a robot.

use foldhash::HashMap;
use rastrum_math::nalgebra::{Affine3, Translation3, Unit, UnitQuaternion, Vector3, convert};

use crate::{Choice, Model, ModelError};

/// How a joint moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Movement {
    /// About its axis, by radians.
    Turn,
    /// Along its axis, by the model's units.
    Slide,
}

/// Ties a joint to another: its position is `multiplier` times the leader's, plus `offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Mimic {
    /// One of [`Model::joints`] that mimics none itself.
    pub leader: usize,
    pub multiplier: f64,
    pub offset: f64,
}

/// One degree of freedom. It moves a node away from the place that the node's transform gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    /// The name in the file.
    pub name: String,
    /// The node that it moves.
    pub node: usize,
    /// How it moves.
    pub movement: Movement,
    /// In the node's coordinates.
    pub axis: Unit<Vector3<f64>>,
    /// Its least and greatest position, if the file gives them. They are not enforced.
    pub limits: Option<[f64; 2]>,
    /// The joint that it follows.
    pub mimic: Option<Mimic>,
}

impl Joint {
    /// What it does to its node at a position.
    pub fn displacement(&self, position: f64) -> Affine3<f64> {
        match self.movement {
            Movement::Turn => convert(UnitQuaternion::from_axis_angle(&self.axis, position)),
            Movement::Slide => convert(Translation3::from(self.axis.scale(position))),
        }
    }
}

impl Model {
    /// The position of every joint of a valid model. One that is neither `named` nor a mimic is at 0.
    pub(crate) fn joint_positions(&self, named: &[(String, f64)]) -> Result<Vec<f64>, ModelError> {
        let names = || self.joints.iter().map(|joint| joint.name.as_str());
        let indices: HashMap<_, _> = names().zip(0..).collect();

        let mut own = vec![0.0; self.joints.len()];
        for (name, position) in named {
            let index = match indices.get(name.as_str()) {
                Some(&index) => index,
                None => Choice::Name(name.clone()).among("joint", names())?,
            };
            if let Some(Mimic { leader, .. }) = self.joints[index].mimic {
                return Err(ModelError::Mimic {
                    joint: name.clone(),
                    leader: self.joints[leader].name.clone(),
                });
            }
            if !position.is_finite() {
                return Err(ModelError::JointPosition(name.clone()));
            }
            own[index] = *position;
        }

        let position = |(joint, &position): (&Joint, &f64)| {
            joint.mimic.map_or(position, |mimic| mimic.multiplier * own[mimic.leader] + mimic.offset)
        };
        Ok(self.joints.iter().zip(&own).map(position).collect())
    }
}
