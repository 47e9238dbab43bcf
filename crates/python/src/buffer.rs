//! Memory that numpy borrows, and that later frames draw into once numpy has let go of it.
//!
//! The pages of a new buffer cost more to fault in than a small scene costs to draw.

use std::any::Any;
use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::error::{exception, not_granted};
use crate::locked;

/// The most bytes, and the most buffers, that wait for another frame.
const SPARE_BYTES: usize = 256 << 20;
const SPARE_BUFFERS: usize = 64;

/// The oldest is first.
static SPARE: Mutex<Vec<Memory>> = Mutex::new(Vec::new());

/// A vector of any kind of pixel.
struct Memory {
    pixels: Box<dyn Any + Send + Sync>,
    bytes: usize,
}

/// What a buffer holds for each pixel.
pub trait Pixel: bytemuck::Zeroable + Send + Sync + 'static {
    /// The numpy type of its channels, without the byte order.
    const TYPE: &str;
    /// The number of channels, unless it is a bare number.
    const CHANNELS: Option<usize> = None;
}

impl Pixel for u8 {
    const TYPE: &str = "u1";
}

impl Pixel for u32 {
    const TYPE: &str = "u4";
}

impl Pixel for f32 {
    const TYPE: &str = "f4";
}

impl<T: Pixel, const N: usize> Pixel for [T; N] {
    const TYPE: &str = T::TYPE;
    const CHANNELS: Option<usize> = Some(N);
}

/// The owner of an array's memory. `numpy.asarray` makes the array, which keeps its owner alive.
#[pyclass(frozen, module = "rastrum._rastrum")]
pub struct Buffer {
    /// Rust neither reads nor moves the pixels until the buffer is dropped.
    memory: Option<Memory>,
    address: usize,
    shape: Vec<usize>,
    channel_type: &'static str,
}

impl Buffer {
    /// None, for a buffer that was not drawn.
    pub fn of_picture<T: Pixel>(pixels: Vec<T>, [width, height]: [u32; 2]) -> Option<Self> {
        (!pixels.is_empty()).then(|| Self::with_shape(pixels, &[height as usize, width as usize]))
    }

    pub fn with_shape<T: Pixel>(mut pixels: Vec<T>, shape: &[usize]) -> Self {
        assert_eq!(pixels.len(), shape.iter().product::<usize>(), "numpy would read past the end");
        Self {
            address: pixels.as_mut_ptr().expose_provenance(),
            shape: shape.iter().copied().chain(T::CHANNELS).collect(),
            channel_type: T::TYPE,
            memory: Some(Memory { bytes: size_of_val(&pixels[..]), pixels: Box::new(pixels) }),
        }
    }

    /// A released buffer for so many pixels, or else a new one if the system grants it.
    pub fn spare<T: Pixel>(pixels: usize) -> Option<Vec<T>> {
        let fits = |memory: &Memory| memory.bytes == pixels * size_of::<T>() && memory.pixels.is::<Vec<T>>();
        let mut spare = locked(&SPARE);
        match spare.iter().rposition(fits) {
            Some(index) => spare.remove(index).pixels.downcast().ok().map(|boxed| *boxed),
            None => bytemuck::try_zeroed_vec(pixels).ok(),
        }
    }
}

#[pymethods]
impl Buffer {
    /// So many 32-bit words, which may hold what an earlier frame left in them.
    #[new]
    fn new(py: Python, words: usize) -> PyResult<Self> {
        let memory = Self::spare::<u32>(words).ok_or_else(|| exception(py, not_granted("the batch")))?;
        Ok(Self::with_shape(memory, &[words]))
    }

    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let interface = PyDict::new(py);
        let is_read_only = false;
        let order = if cfg!(target_endian = "little") { '<' } else { '>' };
        interface.set_item("version", 3)?;
        interface.set_item("shape", PyTuple::new(py, &self.shape)?)?;
        interface.set_item("typestr", format!("{order}{}", self.channel_type))?;
        interface.set_item("data", (self.address, is_read_only))?;
        Ok(interface)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let mut spare = locked(&SPARE);
        spare.extend(self.memory.take());
        while spare.len() > SPARE_BUFFERS
            || spare.iter().map(|memory| memory.bytes).sum::<usize>() > SPARE_BYTES
        {
            spare.remove(0);
        }
    }
}
