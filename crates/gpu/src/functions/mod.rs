//! The functions that are traced. Each reads and writes the ports that the WGSL around it declares, and
//! between those calls the code that the processor runs too.

pub mod blend;
pub mod depth;
pub mod fragment;
pub mod picture;
pub mod truth;
pub mod vertex;

use rastrum_math::trace::{self, Port, Traced};
use rastrum_math::{Components, Corners, Floats, Ints, Simd, SimdLevel};
use rastrum_scene::MotionScratch;
use rastrum_shading::ShaderScratch;

pub use self::vertex::TRANSFORM_WORDS;

pub type Lane = Floats<Traced>;

/// What the stages take in place of an instruction set.
pub const TRACED: SimdLevel = Traced::LEVEL;

/// The large buffers that the stages work in.
pub struct Scratch {
    pub varyings: Corners,
    pub clip: Corners<4>,
    pub own: Corners<4>,
    pub motion: MotionScratch,
    pub shader: Box<ShaderScratch>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self::new(TRACED)
    }
}

impl Scratch {
    pub fn new(simd: SimdLevel) -> Self {
        Self {
            varyings: Corners::default(),
            clip: Corners::default(),
            own: Corners::default(),
            motion: MotionScratch::default(),
            shader: Box::new(ShaderScratch::new(simd)),
        }
    }
}

/// A value from the elements of a port, from the element `first` on.
pub fn read_from<V: Components<Lane>>(name: &'static str, first: usize) -> V {
    let mut elements = first..;
    V::from_numbers(|| trace::input(Port::at(name, elements.next().unwrap_or_default())))
}

pub fn read<V: Components<Lane>>(name: &'static str) -> V {
    read_from(name, 0)
}

/// The other way.
pub fn write_from(name: &'static str, first: usize, value: impl Components<Lane>) {
    let mut elements = first..;
    value.for_each(|number| trace::output(Port::at(name, elements.next().unwrap_or_default()), number));
}

pub fn write(name: &'static str, value: impl Components<Lane>) {
    write_from(name, 0, value);
}

/// Has numbers in memory stand for the elements of a port.
pub fn connect<'a>(name: &'static str, numbers: impl Iterator<Item = &'a mut f32>) {
    for (index, number) in numbers.enumerate() {
        *number = trace::input::<Lane>(Port::at(name, index)).store()[0];
    }
}

/// Hands on a pixel's numbers, layer after layer, as their bits.
fn write_words(words: impl IntoIterator<Item = Ints<Traced>>) {
    for (index, word) in words.into_iter().enumerate() {
        trace::output(Port::at("words", index), word);
    }
}
