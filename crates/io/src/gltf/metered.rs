//! Parses JSON within the memory limit, and reads whole numbers however they are written.
//!
//! Both must hold for every type, the `gltf` crate's too. So [`Metered`] stands between the parser and
//! the types, and wraps whatever one hands to the other. A list or a string is charged before it grows,
//! and what no type asks for is skipped at no cost.

use std::cell::OnceCell;
use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::Cause;
use crate::context::Context;

/// What an allocator may take beyond the bytes that are asked for.
const RECORD: usize = 32;
/// The largest of the structs that are put in a box.
const BOX: usize = 128;

pub fn parse<T: DeserializeOwned>(text: &str, context: &Context) -> Result<T, Cause> {
    let meter = Meter { context, refusal: OnceCell::new() };
    let mut parser = serde_json::Deserializer::from_str(text);
    let value = T::deserialize(meter.wrap(&mut parser)).and_then(|value| parser.end().map(|()| value));

    let invalid = |error| Cause::invalid(error).within("invalid glTF JSON");
    value.map_err(|error| meter.refusal.into_inner().unwrap_or_else(|| invalid(error)))
}

struct Meter<'a> {
    context: &'a Context<'a>,
    /// Why parsing was stopped. Serde's errors hold only text.
    refusal: OnceCell<Cause>,
}

impl Meter<'_> {
    fn charge<E: de::Error>(&self, bytes: usize) -> Result<(), E> {
        self.context.charge::<u8>(bytes).map_err(|cause| E::custom(self.refusal.get_or_init(|| cause)))
    }

    fn wrap<T>(&self, inner: T) -> Metered<'_, T> {
        Metered { inner, meter: self, entries: Some(0) }
    }
}

/// A parser, a visitor, a seed, or the entries of a list or a map.
struct Metered<'a, T> {
    inner: T,
    meter: &'a Meter<'a>,
    /// How many entries were read. Those of a struct or an array are not counted: they have their places.
    entries: Option<usize>,
}

impl<T> Metered<'_, T> {
    /// Counts an entry, and charges for it if it finds no room. Room is made for `first` entries at
    /// first, and then doubles.
    fn grow<E: de::Error>(&mut self, size: usize, first: usize) -> Result<(), E> {
        let Some(entries) = &mut self.entries else { return Ok(()) };
        let held = std::mem::replace(entries, *entries + 1);
        if held == 0 || (held >= first && held.is_power_of_two()) {
            self.meter.charge(held.max(first).saturating_mul(size).saturating_add(RECORD))?;
        }
        Ok(())
    }
}

/// Methods that ask the parser for a value, with the visitor that `$wrap` makes.
macro_rules! ask {
    ($wrap:expr; $($method:ident($($name:ident: $kind:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($name: $kind,)* visitor: V) -> Result<V::Value, D::Error> {
            self.inner.$method($($name,)* $wrap(self.meter.wrap(visitor)))
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Metered<'_, D> {
    type Error = D::Error;

    ask! { |visitor| visitor;
        deserialize_any() deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_unit() deserialize_seq() deserialize_map()
        deserialize_unit_struct(name: &'static str) deserialize_newtype_struct(name: &'static str)
    }

    ask! { |visitor| Metered { entries: None, ..visitor };
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_tuple(length: usize) deserialize_tuple_struct(name: &'static str, length: usize)
    }

    // Nothing of these is kept.
    ask! { |visitor: Metered<V>| visitor.inner;
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
        deserialize_ignored_any() deserialize_identifier()
    }
}

/// Methods that pass a plain value on.
macro_rules! pass {
    ($($method:ident($($name:ident: $kind:ty)?))*) => {$(
        fn $method<E: de::Error>(self, $($name: $kind)?) -> Result<V::Value, E> {
            self.inner.$method($($name)?)
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Metered<'_, V> {
    type Value = V::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.inner.expecting(formatter)
    }

    pass! { visit_bool(value: bool) visit_i64(value: i64) visit_u64(value: u64) visit_unit() visit_none() }

    /// glTF lets an integer be written as 4.0 or 4e0. What wants a float takes an integer as well.
    fn visit_f64<E: de::Error>(self, value: f64) -> Result<V::Value, E> {
        if value.is_sign_positive() && value.fract() == 0.0 && value < u64::MAX as f64 {
            self.inner.visit_u64(value as u64)
        } else {
            self.inner.visit_f64(value)
        }
    }

    /// Text with escapes, which the parser has copied too.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<V::Value, E> {
        self.meter.charge(2 * text.len() + RECORD)?;
        self.inner.visit_str(text)
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<V::Value, E> {
        self.meter.charge(text.len() + RECORD)?;
        self.inner.visit_borrowed_str(text)
    }

    fn visit_some<D: Deserializer<'de>>(self, parser: D) -> Result<V::Value, D::Error> {
        // An optional value that is one pointer and owns something is a box.
        if size_of::<V::Value>() == size_of::<Box<()>>() && std::mem::needs_drop::<V::Value>() {
            self.meter.charge(BOX + RECORD)?;
        }
        self.inner.visit_some(self.meter.wrap(parser))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, parser: D) -> Result<V::Value, D::Error> {
        self.inner.visit_newtype_struct(self.meter.wrap(parser))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<V::Value, A::Error> {
        self.inner.visit_seq(Metered { inner: list, meter: self.meter, entries: self.entries })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.inner.visit_map(Metered { inner: map, meter: self.meter, entries: self.entries })
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Metered<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<S::Value, D::Error> {
        self.inner.deserialize(self.meter.wrap(parser))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Metered<'_, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        let element = self.inner.next_element_seed(self.meter.wrap(seed))?;
        if element.is_some() {
            self.grow(size_of::<S::Value>(), 4)?;
        }
        Ok(element)
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Metered<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_key_seed(self.meter.wrap(seed))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        // A B-tree's nodes have 11 places for a key and a value, and may be half empty.
        self.grow(2 * (size_of::<String>() + size_of::<S::Value>()), 8)?;
        self.inner.next_value_seed(self.meter.wrap(seed))
    }
}
