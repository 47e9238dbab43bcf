//! What can be wrong with a model, or with a request to pose it.

use rastrum_geometry::MeshError;

/// Why a model cannot be posed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum ModelError {
    #[error("{kind} {index} does not exist: there are {count}")]
    Missing { kind: &'static str, index: usize, count: usize },
    #[error("there is no {kind} {wanted}; the model has {available}")]
    Choice { kind: &'static str, wanted: String, available: String },
    #[error("node {0} is its own ancestor: the nodes form a cycle")]
    Cycle(usize),
    #[error("node {0} is listed as a child more than once")]
    SharedNode(usize),
    #[error("the time must be a finite number of seconds, not {0}")]
    Time(f64),
    #[error("the times of an animation's keys must be finite and must not decrease")]
    KeyTimes,
    #[error("an animation has {values} numbers for {keys} keys, which does not fit what it moves")]
    KeyValues { values: usize, keys: usize },
    #[error("the joint {joint:?} mimics {leader:?}, and has no position of its own")]
    Mimic { joint: String, leader: String },
    #[error("the position of the joint {0:?} must be finite")]
    JointPosition(String),
    #[error("node {node}: {source}")]
    Mesh { node: usize, source: MeshError },
}

/// The item at an index that came from a file.
pub(crate) fn lookup<'a, T>(kind: &'static str, items: &'a [T], index: usize) -> Result<&'a T, ModelError> {
    items.get(index).ok_or(ModelError::Missing { kind, index, count: items.len() })
}
