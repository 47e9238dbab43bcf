//! The recording that a thread is making. Lanes have no room for a reference to it.

use std::any::Any;
use std::cell::RefCell;

use super::graph::Node;
use super::{Kind, NodeId, Op, Recording, Resident, TraceError};

#[derive(Default)]
struct Recorder {
    recording: Recording,
    resident: Vec<Resident>,
    /// The tables that are not resident.
    copies: Vec<u32>,
    /// A mask has only 16 bits, so it holds a place in this list, counted from 1.
    masks: Vec<NodeId>,
    failure: Option<TraceError>,
    /// In a rehearsal, the bits of the nodes that have been worked out.
    values: Option<Vec<u32>>,
}

thread_local! {
    static RECORDER: RefCell<Recorder> = RefCell::default();
}

/// Records what `body` does with [`Traced`](super::Traced) lanes, on this thread.
pub fn record(resident: &[Resident], body: impl FnOnce()) -> Result<Recording, TraceError> {
    let outer = RECORDER.replace(Recorder { resident: resident.into(), ..Recorder::default() });
    body();
    let Recorder { mut recording, copies, failure, .. } = RECORDER.replace(outer);
    recording.graph.uniform_count = recording.words.len() as u32;
    recording.words.extend(copies);
    failure.map_or(Ok(recording), Err)
}

/// Traces code that reads no port, so that the [`value`](super::value) of all its lanes is known. If that is not
/// what the same code gives on the processor, its recording is wrong.
pub fn rehearse<T>(body: impl FnOnce() -> T) -> Result<T, TraceError> {
    let outer = RECORDER.replace(Recorder { values: Some(Vec::new()), ..Recorder::default() });
    let result = body();
    RECORDER.replace(outer).failure.map_or(Ok(result), Err)
}

/// Whether this thread is in [`rehearse`]. Textures are then filtered as on the processor.
#[inline(never)]
pub fn is_rehearsal() -> bool {
    RECORDER.with_borrow(|recorder| recorder.values.is_some())
}

/// What a node of a rehearsal comes to.
#[inline(never)]
pub fn bits_of(wanted: NodeId) -> u32 {
    RECORDER.with_borrow_mut(|Recorder { recording, values, .. }| {
        let Some(values) = values else { return 0 };
        let nodes = &recording.graph.nodes;
        for node in &nodes[values.len()..] {
            values.push(node.evaluate(values, nodes, &recording.words));
        }
        values.get(wanted.index()).copied().unwrap_or_default()
    })
}

impl Recorder {
    fn fail(&mut self, error: TraceError) {
        self.failure.get_or_insert(error);
    }

    fn push(&mut self, op: Op, kind: Kind, operands: &[NodeId]) -> NodeId {
        let nodes = &mut self.recording.graph.nodes;
        if operands.iter().any(|operand| operand.index() >= nodes.len()) {
            self.fail(TraceError::SingleLanes);
        } else if nodes.len() >= NodeId::PAYLOAD as usize {
            self.fail(TraceError::TooLong);
        } else if op == Op::Bitcast && nodes[operands[0].index()].op == Op::Bitcast {
            // An integer that passed through a float on the GPU might be flushed to zero.
            return nodes[operands[0].index()].operands()[0];
        } else {
            nodes.push(Node::new(op, kind, operands));
            return NodeId(nodes.len() as u32 - 1);
        }
        NodeId::default()
    }
}

#[inline(never)]
pub fn push(op: Op, kind: Kind, operands: &[NodeId]) -> NodeId {
    RECORDER.with_borrow_mut(|recorder| recorder.push(op, kind, operands))
}

#[inline(never)]
pub fn fail(error: TraceError) {
    RECORDER.with_borrow_mut(|recorder| recorder.fail(error));
}

/// From then on no lane is set, which ends any loop that waits for that.
#[inline(never)]
pub fn has_failed() -> bool {
    RECORDER.with_borrow(|recorder| recorder.failure.is_some())
}

#[inline(never)]
pub fn uniform(kind: Kind, bits: u32) -> NodeId {
    RECORDER.with_borrow_mut(|recorder| {
        let slot = recorder.recording.words.len() as u32;
        recorder.recording.words.push(bits);
        recorder.push(Op::Uniform(slot), kind, &[])
    })
}

/// The node that a number from memory stands for, or else a new uniform.
#[inline(never)]
pub fn recall(kind: Kind, bits: u32) -> NodeId {
    if let Some(node) = NodeId::of_marker(bits) {
        return node;
    }
    // Arithmetic on a marker leaves its message in a quiet NaN.
    if kind == Kind::Float && f32::from_bits(bits).is_nan() && bits & NodeId::PAYLOAD != 0 {
        fail(TraceError::SingleLanes);
    }
    uniform(kind, bits)
}

/// The same for a packet, whose lanes must agree.
#[inline(never)]
pub fn recall_all(kind: Kind, lanes: &[u32]) -> NodeId {
    if lanes.iter().any(|&bits| bits != lanes[0]) {
        fail(TraceError::AcrossLanes("a packet whose lanes differ"));
    }
    recall(kind, lanes[0])
}

#[inline(never)]
pub fn handle_of_mask(node: NodeId) -> u16 {
    RECORDER.with_borrow_mut(|recorder| {
        recorder.masks.push(node);
        if recorder.masks.len() >= u16::MAX.into() {
            recorder.fail(TraceError::TooLong);
        }
        recorder.masks.len() as u16
    })
}

/// No bits and all bits keep their meaning.
#[inline(never)]
pub fn mask_of_handle(handle: u16) -> NodeId {
    RECORDER.with_borrow_mut(|recorder| match recorder.masks.get(usize::from(handle).wrapping_sub(1)) {
        Some(&node) => node,
        None => recorder.push(Op::Literal(u32::from(handle != 0)), Kind::Truth, &[]),
    })
}

#[inline(never)]
pub fn mark_turn() {
    RECORDER.with_borrow_mut(|recorder| {
        let graph = &mut recorder.recording.graph;
        graph.turns.push(graph.nodes.len());
    });
}

/// An image's number in the recording.
pub fn number_of<I: Any + Clone + PartialEq + Send>(image: &I) -> u16 {
    RECORDER.with_borrow_mut(|recorder| {
        let images = &mut recorder.recording.images;
        let known = images.iter().position(|other| other.downcast_ref() == Some(image));
        known.unwrap_or_else(|| {
            images.push(Box::new(image.clone()));
            images.len() - 1
        }) as u16
    })
}

/// How a table is read, and from which index on.
pub fn place(words: &[u32]) -> (Op, u32) {
    RECORDER.with_borrow_mut(|recorder| {
        let start = words.as_ptr().addr();
        let holds = |table: &&Resident| {
            table.addresses.start <= start && start + size_of_val(words) <= table.addresses.end
        };
        if let Some(table) = recorder.resident.iter().find(holds) {
            return (Op::LoadResident, table.place + ((start - table.addresses.start) / 4) as u32);
        }
        let place = recorder.copies.len() as u32;
        recorder.copies.extend_from_slice(words);
        (Op::LoadCopied, place)
    })
}
