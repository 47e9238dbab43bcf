//! What can be wrong with a mesh.

use crate::Mesh;

/// Why a mesh cannot be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum MeshError {
    #[error("index {index} is out of range for {vertices} vertices")]
    IndexOutOfRange { index: u32, vertices: usize },
    #[error("{indices} indices do not make whole primitives of {per_primitive}")]
    PartialPrimitive { indices: usize, per_primitive: usize },
    #[error("there are {values} {name} for {vertices} vertices")]
    AttributeLength { name: &'static str, values: usize, vertices: usize },
    #[error("joint {joint} is out of range for a skin of {joints} joints")]
    JointOutOfRange { joint: usize, joints: usize },
    #[error("a mesh has texture coordinate sets 0 and 1, not {0}")]
    UvSet(usize),
    #[error("a mesh holds at most {} vertices and as many primitives", Mesh::MAX_LEN)]
    TooLarge,
    #[error("the mesh has no texture coordinates in set {0}")]
    MissingUvs(usize),
    #[error("{name} must be {requirement}")]
    Argument { name: &'static str, requirement: &'static str },
    #[error(
        "{triangles} triangles would not fit in memory: the most that can be generated is {}",
        Mesh::MAX_GENERATED_TRIANGLES
    )]
    TooFine { triangles: u64 },
}

impl MeshError {
    /// Refuses an argument unless it meets a requirement.
    pub(crate) fn require(is_met: bool, name: &'static str, requirement: &'static str) -> Result<(), Self> {
        if is_met { Ok(()) } else { Err(Self::Argument { name, requirement }) }
    }
}
