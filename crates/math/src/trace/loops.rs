//! Finding the loops in a graph again. Recording has unrolled them.

use std::ops::Range;

use super::graph::Node;
use super::{Graph, NodeId, Op};

/// Fewer turns stay unrolled.
const FEWEST_TURNS: usize = 4;

/// Consecutive runs of nodes that differ only in the values of their uniforms.
pub struct Loop {
    pub start: usize,
    /// The nodes in each turn.
    pub len: usize,
    pub turns: usize,
    /// The uniforms in each turn.
    pub stride: u32,
}

impl Loop {
    pub fn nodes(&self) -> Range<usize> {
        self.start..self.start + self.len * self.turns
    }

    pub fn turn(&self, turn: usize) -> Range<usize> {
        self.start + self.len * turn..self.start + self.len * (turn + 1)
    }

    /// If an operand of a node of the first turn is handed on from turn to turn, the node that the second takes.
    pub fn carrier(&self, nodes: &[Node], node: usize, operand: usize) -> Option<NodeId> {
        Some(nodes[node + self.len].operands()[operand]).filter(|later| self.turn(0).contains(&later.index()))
    }

    fn between(nodes: &[Node], marks: &[usize]) -> Option<Self> {
        let first_turn = &nodes[marks[0]..marks[1]];
        let stride = first_turn.iter().filter(|node| matches!(node.op, Op::Uniform(_))).count() as u32;
        let found = Self { start: marks[0], len: first_turn.len(), turns: marks.len() - 1, stride };

        let earlier_turns = found.start..found.turn(found.turns - 1).start;
        let mut later_operands = nodes[found.nodes().end..].iter().flat_map(Node::operands);
        let is_loop = found.turns >= FEWEST_TURNS
            && found.len > 0
            && (found.turn(1).start..found.nodes().end).all(|node| found.repeats(nodes, node))
            && later_operands.all(|operand| !earlier_turns.contains(&operand.index()));
        is_loop.then_some(found)
    }

    /// Whether a node does what its counterpart in the turn before did.
    fn repeats(&self, nodes: &[Node], index: usize) -> bool {
        let node = &nodes[index];
        let before = &nodes[index - self.len];
        let turn = (index - self.start) / self.len;
        let expected = match before.op {
            Op::Uniform(slot) => Op::Uniform(slot + self.stride),
            op => op,
        };
        let follows = |(operand, earlier): (&NodeId, &NodeId)| {
            let is_invariant = operand == earlier && operand.index() < self.start;
            let has_moved_on = operand.index() == earlier.index() + self.len && earlier.index() >= self.start;
            let is_first_carried =
                turn == 1 && self.turn(0).contains(&operand.index()) && earlier.index() < self.start;
            is_invariant || has_moved_on || is_first_carried
        };
        node.op == expected
            && node.kind == before.kind
            && node.operands().iter().zip(before.operands()).all(follows)
    }
}

impl Graph {
    pub(super) fn loops(&self) -> Vec<Loop> {
        let mut loops = Vec::new();
        let mut marks = &self.turns[..];
        while let [first, second, ..] = *marks {
            let turns = marks.windows(2).take_while(|pair| pair[1] - pair[0] == second - first).count();
            loops.extend(Loop::between(&self.nodes, &marks[..=turns]));
            marks = &marks[turns..];
        }
        loops
    }

    /// Which nodes an output depends on. In a loop, what any turn needs counts for all.
    pub(super) fn needed(&self, loops: &[Loop]) -> Vec<bool> {
        let mut needed: Vec<_> = self.nodes.iter().map(|node| matches!(node.op, Op::Output(_))).collect();
        loop {
            for (index, node) in self.nodes.iter().enumerate().rev() {
                if needed[index] {
                    node.operands().iter().for_each(|operand| needed[operand.index()] = true);
                }
            }

            let before = needed.clone();
            for found in loops {
                for first in found.turn(0) {
                    let counterparts = (first..found.nodes().end).step_by(found.len);
                    if counterparts.clone().any(|node| needed[node]) {
                        counterparts.for_each(|node| needed[node] = true);
                    }
                }
            }
            if needed == before {
                return needed;
            }
        }
    }
}
