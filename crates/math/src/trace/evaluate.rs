//! Working out the nodes of a [rehearsal](super::rehearse), as the WGSL that they print as would.

use super::graph::Node;
use super::{Kind, Op};
use crate::Real;

impl Node {
    /// Its bits, from those of the `earlier` nodes and of the `uniforms`. Truth is 1.
    pub(super) fn evaluate(&self, earlier: &[u32], nodes: &[Node], uniforms: &[u32]) -> u32 {
        let operand = |number: usize| self.operands().get(number);
        let [a, b, c] = [0, 1, 2].map(|number| operand(number).map_or(0, |node| earlier[node.index()]));
        match (self.op, operand(0).map(|node| nodes[node.index()].kind)) {
            (Op::Uniform(slot), _) => uniforms[slot as usize],
            (Op::Literal(bits), _) => bits,
            (Op::Bitcast, _) => a,
            (Op::Select, _) if a == 1 => b,
            (Op::Select, _) => c,
            (Op::Not, _) => a ^ 1,
            (op, Some(Kind::Float)) => of_floats(op, f32::from_bits(a), f32::from_bits(b)),
            (op, _) => of_integers(op, a.cast_signed(), b.cast_signed()).cast_unsigned(),
        }
    }
}

fn of_floats(op: Op, a: f32, b: f32) -> u32 {
    let float = match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::Div => a / b,
        Op::Neg => -a,
        Op::Min => Real::min(a, b),
        Op::Max => Real::max(a, b),
        Op::Abs => a.abs(),
        Op::Sqrt => a.sqrt(),
        Op::Floor => a.floor(),
        Op::Round => return (a.round_ties_even() as i32).cast_unsigned(),
        Op::Convert => return (a as i32).cast_unsigned(),
        _ => return compare(op, a, b).into(),
    };
    float.to_bits()
}

fn of_integers(op: Op, a: i32, b: i32) -> i32 {
    match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
        Op::Neg => a.wrapping_neg(),
        Op::BitAnd => a & b,
        Op::BitOr => a | b,
        Op::BitXor => a ^ b,
        Op::Shl(bits) => a.wrapping_shl(bits),
        Op::Shr(bits) => a.wrapping_shr(bits),
        Op::Min => a.min(b),
        Op::Max => a.max(b),
        Op::Convert => (a as f32).to_bits().cast_signed(),
        _ => compare(op, a, b).into(),
    }
}

/// The other operations read ports, tables and images, which a rehearsal does not record.
fn compare<T: PartialOrd>(op: Op, a: T, b: T) -> bool {
    match op {
        Op::Less => a < b,
        Op::AtMost => a <= b,
        Op::Greater => a > b,
        Op::AtLeast => a >= b,
        Op::Equals => a == b,
        _ => false,
    }
}
