//! Recording what lane code does, so that a GPU can do the same.
//!
//! [`Traced`] is an instruction set whose lanes hold no numbers. Each operation on them adds a node to a
//! graph, and the lanes carry that node's number. The graph prints as a function in WGSL.
//!
//! ```
//! use rastrum_math::trace::{self, Port};
//! use rastrum_math::{Floats, Real};
//!
//! fn falloff<R: Real>(distance: R) -> R {
//!     (distance * distance).recip()
//! }
//!
//! let recording = trace::record(&[], || {
//!     let distance: Floats<_> = trace::input(Port::new("distance"));
//!     trace::output(Port::new("light"), falloff(distance) * 3.0);
//! })?;
//! assert!(recording.wgsl("falloff").contains("let v1 = v0 * v0;"));
//! # Ok::<(), trace::TraceError>(())
//! ```
//!
//! - An `f32` or `i32` that joins the lanes becomes a *uniform*. Other values give the same [`Graph`].
//! - Rust's own `if` and `for` run while recording. `any` is true and `all` is false, so nothing is skipped.
//! - In a [`Packet`](crate::Packet), a node's number is a signalling NaN, which passes through memory.
//! - An operation across lanes has no meaning for one fragment, and fails the recording.
//! - Nothing shows that code has compared a single lane, or has hung a result on `any`. [`rehearse`] finds that out.

mod evaluate;
mod graph;
mod loops;
pub(crate) mod recorder;
mod wgsl;

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

pub use self::graph::{Graph, Port};
pub(crate) use self::graph::{Kind, NodeId, Op};
pub use self::recorder::{is_rehearsal, record, rehearse};
pub use crate::simd::{Traced, TracedValue};
use crate::{Components, Floats, Ints, Real, Rgba, Simd, Vec2};

/// Whether shaders are compiled for [`Traced`] too, which the feature `trace` asks for.
pub const ENABLED: bool = cfg!(feature = "trace");

/// Why some code cannot be recorded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum TraceError {
    #[error("it uses {0}, which works across lanes")]
    AcrossLanes(&'static str),
    #[error("it computes with single lanes of a packet")]
    SingleLanes,
    #[error("it calls code that is compiled for the processor alone, through `dispatch!`")]
    Dispatched,
    #[error("it is too long, or has a loop that only `any` or `all` would end")]
    TooLong,
    #[error("it looks into a single lane, or a branch under `any` or `all` changes its result")]
    Differs,
    #[error("it reads a cube map that is too large for one texture")]
    CubeTooLarge,
}

/// What some code did.
#[derive(Default)]
pub struct Recording {
    /// The operations.
    pub graph: Graph,
    /// The bits of the uniforms, and then of the tables that it reads and that are not [`Resident`].
    pub words: Vec<u32>,
    /// The images that it [samples](sample), in the order of their numbers in the graph.
    pub images: Vec<Box<dyn Any + Send>>,
}

/// A large table that code may [`gather`](crate::gather) from. It stays the same while its owner lives, so a GPU
/// can keep a copy for as long.
pub struct Shared<'a> {
    /// What holds it.
    pub owner: Arc<dyn Any + Send + Sync>,
    /// Its bits.
    pub words: &'a [u32],
}

impl<'a> Shared<'a> {
    /// From values that are made of 32-bit numbers.
    pub fn new<T: bytemuck::Pod>(owner: &Arc<impl Any + Send + Sync>, values: &'a [T]) -> Self {
        Self { owner: owner.clone(), words: bytemuck::cast_slice(values) }
    }
}

/// A table that the GPU has already, so that a recording need not copy it.
#[derive(Clone, Debug)]
pub struct Resident {
    /// Its addresses here.
    pub addresses: Range<usize>,
    /// Its first word's place in the GPU's `heap`.
    pub place: u32,
}

/// A value that the code around the function provides.
pub fn input<T: TracedValue>(port: Port) -> T {
    T::of_node(recorder::push(Op::Input(port), T::KIND, &[]))
}

/// Hands a value to the code around the function.
pub fn output<T: TracedValue>(port: Port, value: T) {
    recorder::push(Op::Output(port), T::KIND, &[value.node()]);
}

/// Fails the recording, unless it has failed already.
pub fn fail(error: TraceError) {
    recorder::fail(error);
}

/// Whether a number from a packet stands for a node.
pub fn is_node(number: f32) -> bool {
    NodeId::of_marker(number.to_bits()).is_some()
}

/// In a [rehearsal](rehearse), the numbers that some lanes have come to. Outside one, they are all 0.
pub fn value<V: Components<f32>>(lanes: impl Components<Floats<Traced>>) -> V {
    let mut numbers = Vec::new();
    lanes.for_each(|lane| numbers.push(f32::from_bits(recorder::bits_of(lane.node()))));
    let mut numbers = numbers.into_iter();
    V::from_numbers(|| numbers.next().unwrap_or_default())
}

/// Marks the start of each turn of a loop, and the end of the last. Turns that do the same with other
/// uniforms are then printed as a loop, which compiles far quicker than their sequence.
#[inline(always)]
pub fn turn<S: Simd>() {
    if S::IS_TRACED {
        recorder::mark_turn();
    }
}

/// The hardware's lookup in an image, at a mip level and with one of the GPU's samplers.
pub fn sample<I: Any + Clone + PartialEq + Send>(
    image: &I,
    sampler: u8,
    uv: Vec2<Floats<Traced>>,
    level: Floats<Traced>,
) -> Rgba<Floats<Traced>> {
    let op = Op::Sample { image: recorder::number_of(image), sampler };
    let texel = recorder::push(op, Kind::Texel, &[uv.x.node(), uv.y.node(), level.node()]);
    let channel = |channel| Floats::of_node(recorder::push(Op::Channel(channel), Kind::Float, &[texel]));
    [0, 1, 2, 3].map(channel).into()
}

/// A slice of 32-bit words that traced code reads.
#[derive(Clone, Copy)]
pub struct Words<'a> {
    words: &'a [u32],
    /// How the GPU reads them, and from which index on. A rehearsal reads them where they are.
    place: Option<(Op, Ints<Traced>)>,
}

impl<'a> Words<'a> {
    /// Finds it among the [`Resident`] ones, or else copies it into the recording.
    pub fn of(words: &'a [u32]) -> Self {
        let place = (!is_rehearsal()).then(|| recorder::place(words));
        Self { words, place: place.map(|(load, start)| (load, start.cast_signed().into())) }
    }

    /// The `N` words from an index on, as floats. An index out of range reads the last ones.
    ///
    /// # Panics
    /// If there are fewer than `N`.
    pub fn at<const N: usize>(&self, index: Ints<Traced>) -> [Floats<Traced>; N] {
        let last = self.words.len().checked_sub(N).expect("gathering from too short a slice");
        let Some((load, start)) = self.place else {
            let words = &self.words[last.min(recorder::bits_of(index.node()) as usize)..];
            return std::array::from_fn(|offset| Floats::from_bits(words[offset].cast_signed().into()));
        };
        let last = Ints::<Traced>::from(last.min(i32::MAX as usize) as i32);
        let limited = recorder::push(Op::MinUnsigned, Kind::Int, &[index.node(), last.node()]);
        let first = (Ints::of_node(limited) + start).node();
        std::array::from_fn(|offset| {
            let offset = recorder::push(Op::Literal(offset as u32), Kind::Int, &[]);
            Floats::from_bits(Ints::of_node(recorder::push(load, Kind::Int, &[first, offset])))
        })
    }
}
