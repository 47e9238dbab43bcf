//! Typed arrays within buffer views.

use bytemuck::Pod;
use gltf::json::accessor::ComponentType;
use gltf::json::{self, Accessor};

use super::data::Data;
use super::lists::item;
use super::values::{defined, size};
use crate::Cause;

/// What components are read as.
pub trait Number: Pod {
    /// The component type that needs no conversion.
    const NATIVE: ComponentType;
    /// `one` is the integer that stands for 1.
    fn from_integer(value: i64, one: f32) -> Self;
    fn from_float(value: f32) -> Self;
}

impl Number for f32 {
    const NATIVE: ComponentType = ComponentType::F32;

    #[inline]
    fn from_integer(value: i64, one: f32) -> Self {
        // The lowest signed code would otherwise fall a little below −1.
        if one == 1.0 { value as f32 } else { (value as f32 / one).max(-1.0) }
    }

    #[inline]
    fn from_float(value: f32) -> Self {
        value
    }
}

/// An index. What is negative or fractional becomes one that is out of range.
impl Number for u32 {
    const NATIVE: ComponentType = ComponentType::U32;

    #[inline]
    fn from_integer(value: i64, _: f32) -> Self {
        value.try_into().unwrap_or(u32::MAX)
    }

    #[inline]
    fn from_float(value: f32) -> Self {
        if value as u32 as f32 == value { value as u32 } else { u32::MAX }
    }
}

/// The type of an array's elements.
#[derive(Clone, Copy)]
pub struct Layout {
    pub component: ComponentType,
    /// The components in one element.
    pub width: usize,
    pub normalized: bool,
}

impl Layout {
    pub fn size(&self) -> usize {
        self.component.size() * self.width
    }
}

/// Elements that are known to lie within their bytes.
#[derive(Clone, Copy)]
pub struct Elements<'a> {
    /// From the start of the first to the end of the last.
    bytes: &'a [u8],
    stride: usize,
    count: usize,
    layout: Layout,
}

impl<'a> Elements<'a> {
    pub fn new(
        bytes: &'a [u8],
        offset: usize,
        stride: Option<usize>,
        count: usize,
        layout: Layout,
    ) -> Result<Self, Cause> {
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(layout.size());
        if stride < layout.size() {
            return Err(Cause::invalid(format_args!("a stride of {stride} is less than one element")));
        }
        let length =
            count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(layout.size()));
        let bytes = bytes.get(offset..offset.saturating_add(length)).ok_or_else(|| {
            let available = bytes.len();
            Cause::invalid(format_args!(
                "{count} elements from byte {offset} on do not fit in a view of {available} bytes"
            ))
        })?;
        Ok(Self { bytes, stride, count, layout })
    }

    /// The elements, which must have `N` components, as any type that consists of just those.
    fn read<C: Number, const N: usize, T: Pod>(&self, data: &Data) -> Result<Vec<T>, Cause> {
        const { assert!(size_of::<T>() == N * size_of::<C>()) };
        let mut values = data.collect(self.count, [])?;
        let is_native = self.layout.component == C::NATIVE && self.stride == size_of::<T>();
        if let (true, Ok(same)) =
            (is_native && cfg!(target_endian = "little"), bytemuck::try_cast_slice(self.bytes))
        {
            values.extend_from_slice(same);
            return Ok(values);
        }
        macro_rules! convert {
            (f32) => {
                convert!(|bytes| C::from_float(f32::from_le_bytes(bytes)))
            };
            ($integer:ident) => {{
                let one = if self.layout.normalized { $integer::MAX as f32 } else { 1.0 };
                convert!(|bytes| C::from_integer($integer::from_le_bytes(bytes).into(), one))
            }};
            ($component:expr) => {
                values.extend(self.bytes.chunks(self.stride).map(|element| {
                    let components = &element.as_chunks().0[..N];
                    bytemuck::cast::<[C; N], T>(
                        std::array::from_fn(|index| components[index]).map($component),
                    )
                }))
            };
        }
        match self.layout.component {
            ComponentType::I8 => convert!(i8),
            ComponentType::U8 => convert!(u8),
            ComponentType::I16 => convert!(i16),
            ComponentType::U16 => convert!(u16),
            ComponentType::U32 => convert!(u32),
            ComponentType::F32 => convert!(f32),
        }
        Ok(values)
    }
}

/// An accessor whose bounds have been checked.
#[derive(Clone, Copy)]
pub struct Array<'a> {
    data: &'a Data<'a>,
    /// The accessor's index, for messages.
    index: usize,
    pub count: usize,
    pub layout: Layout,
    /// Without them, every element is zero.
    dense: Option<Elements<'a>>,
    /// The indices of elements that are replaced, and their values.
    sparse: Option<[Elements<'a>; 2]>,
}

impl<'a> Array<'a> {
    pub fn new(data: &'a Data, index: usize) -> Result<Self, Cause> {
        let accessor = item("accessor", &data.document.accessors, index)?;
        Self::checked(data, index, accessor).map_err(|cause| cause.within(format_args!("accessor {index}")))
    }

    /// An accessor whose elements come from a decompressor instead.
    #[cfg(feature = "draco")]
    pub fn replaced(data: &'a Data, index: usize, dense: Elements<'a>) -> Self {
        Self { data, index, count: dense.count, layout: dense.layout, dense: Some(dense), sparse: None }
    }

    fn checked(data: &'a Data, index: usize, accessor: &Accessor) -> Result<Self, Cause> {
        let layout = Layout {
            component: defined(accessor.component_type, "componentType")?.0,
            width: defined(accessor.type_, "type")?.multiplicity(),
            normalized: accessor.normalized,
        };
        let elements = |view: json::Index<json::buffer::View>, offset, count, layout| {
            let bytes = data.view(view.value())?;
            let stride = data.document.buffer_views[view.value()].byte_stride.map(|stride| stride.0);
            Elements::new(bytes, offset, stride, count, layout)
        };
        let offset = accessor.byte_offset.map_or(0, size);
        let count = size(accessor.count);
        let dense = accessor.buffer_view.map(|view| elements(view, offset, count, layout)).transpose()?;
        let mut sparse = None;
        if let Some(json::accessor::sparse::Sparse { count, indices, values, .. }) = &accessor.sparse {
            let component = defined(indices.component_type, "sparse componentType")?.0;
            let index = Layout { component, width: 1, normalized: false };
            sparse = Some([
                elements(indices.buffer_view, size(indices.byte_offset), size(*count), index)?,
                elements(values.buffer_view, size(values.byte_offset), size(*count), layout)?,
            ]);
        }
        Ok(Self { data, index, count, layout, dense, sparse })
    }

    fn invalid(&self, problem: std::fmt::Arguments) -> Cause {
        Cause::invalid(format_args!("accessor {} {problem}", self.index))
    }

    /// Refuses an array whose length is not `count`.
    pub fn of_length(self, count: usize) -> Result<Self, Cause> {
        let actual = self.count;
        if actual == count {
            Ok(self)
        } else {
            Err(self.invalid(format_args!("has {actual} elements, not {count}")))
        }
    }

    /// With integers read as fractions, whatever the file says.
    pub fn normalized(mut self) -> Self {
        self.layout.normalized = true;
        self
    }

    /// The elements as `N` floats each.
    pub fn floats<const N: usize, T: Pod>(&self) -> Result<Vec<T>, Cause> {
        self.read::<f32, N, T>()
    }

    /// The elements as `N` indices each.
    pub fn indices<const N: usize, T: Pod>(&self) -> Result<Vec<T>, Cause> {
        self.read::<u32, N, T>()
    }

    fn read<C: Number, const N: usize, T: Pod>(&self) -> Result<Vec<T>, Cause> {
        if self.layout.width != N {
            return Err(
                self.invalid(format_args!("has {} components in an element, not {N}", self.layout.width))
            );
        }
        let read =
            |elements: Elements| Elements { layout: self.layout, ..elements }.read::<C, N, T>(self.data);
        let mut values = match self.dense {
            Some(elements) => read(elements)?,
            None => self.data.collect(self.count, std::iter::repeat_n(T::zeroed(), self.count))?,
        };
        if let Some([indices, replacements]) = self.sparse {
            for (index, value) in indices.read::<u32, 1, u32>(self.data)?.into_iter().zip(read(replacements)?)
            {
                let beyond = || {
                    self.invalid(format_args!("has the sparse index {index}, but {} elements", self.count))
                };
                *values.get_mut(index as usize).ok_or_else(beyond)? = value;
            }
        }
        Ok(values)
    }
}

/// The elements of an array as `N` floats each, or none if there is no array.
pub fn floats<const N: usize, T: Pod>(array: Option<Array>) -> Result<Vec<T>, Cause> {
    array.map_or(Ok(Vec::new()), |array| array.floats::<N, T>())
}
