//! The operations of a recording.

use std::fmt;
use std::hash::{Hash, Hasher};

/// A variable of the WGSL around a recorded function, or an element of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    name: &'static str,
    index: Option<u32>,
}

impl Port {
    /// The variable with this name.
    pub const fn new(name: &'static str) -> Self {
        Self { name, index: None }
    }

    /// An element of the array or the vector with this name.
    pub const fn at(name: &'static str, index: usize) -> Self {
        Self { name, index: Some(index as u32) }
    }
}

impl fmt::Display for Port {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.index {
            Some(index) => write!(formatter, "{}[{index}]", self.name),
            None => formatter.write_str(self.name),
        }
    }
}

/// A node's place in its graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The bits of a NaN that carry a message. Arithmetic sets the one above them.
    pub(crate) const PAYLOAD: u32 = (1 << 22) - 1;

    /// The bits of a signalling NaN that stands for the node.
    #[inline]
    pub(crate) fn marker(self) -> u32 {
        f32::INFINITY.to_bits() + 1 + self.0
    }

    pub(crate) fn of_marker(bits: u32) -> Option<Self> {
        Some(bits.wrapping_sub(f32::INFINITY.to_bits() + 1)).filter(|&id| id < Self::PAYLOAD).map(Self)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The type of a node's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Float,
    Int,
    Truth,
    Texel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The word of the recording with this number.
    Uniform(u32),
    /// These bits, in every recording of the same code.
    Literal(u32),
    Input(Port),
    Output(Port),
    Add,
    Sub,
    Mul,
    Div,
    BitAnd,
    BitOr,
    BitXor,
    Neg,
    Not,
    Shl(u32),
    Shr(u32),
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equals,
    /// Of the mask, the value where it is set, and the value where it is not.
    Select,
    Min,
    Max,
    MinUnsigned,
    Abs,
    Sqrt,
    Floor,
    Round,
    /// The same value in the node's type.
    Convert,
    /// The same bits in the node's type.
    Bitcast,
    /// A word of a resident table, at the sum of two numbers.
    LoadResident,
    /// The same among the tables that follow the uniforms.
    LoadCopied,
    Sample {
        image: u16,
        sampler: u8,
    },
    Channel(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    pub kind: Kind,
    operands: [NodeId; 3],
    operand_count: u8,
}

impl Node {
    pub fn new(op: Op, kind: Kind, given: &[NodeId]) -> Self {
        let operands = std::array::from_fn(|index| given.get(index).copied().unwrap_or_default());
        Self { op, kind, operands, operand_count: given.len() as u8 }
    }

    pub fn operands(&self) -> &[NodeId] {
        &self.operands[..self.operand_count.into()]
    }
}

/// The operations of a recording, without the values of its uniforms. Equal graphs print as the same WGSL.
#[derive(Clone, Debug, Default, Eq)]
pub struct Graph {
    /// Each comes after its operands.
    pub(super) nodes: Vec<Node>,
    /// How many nodes there were at each [turn](super::turn).
    pub(super) turns: Vec<usize>,
    pub(super) uniform_count: u32,
}

impl PartialEq for Graph {
    /// Out of line, so that it is optimised whatever its caller is.
    #[inline(never)]
    fn eq(&self, other: &Self) -> bool {
        let Self { nodes, turns, uniform_count } = self;
        *uniform_count == other.uniform_count && *turns == other.turns && *nodes == other.nodes
    }
}

/// The sizes tell nearly all graphs apart. Hashing every node would take as long as recording it.
impl Hash for Graph {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.nodes.len(), self.uniform_count).hash(hasher);
    }
}
