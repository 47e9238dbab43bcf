//! The materials, colours and textures of a model part.

use std::collections::BTreeMap;

use rastrum_math::nalgebra::Point2;
use rastrum_math::{Rgb, Rgba, parse_srgb_hex};
use rastrum_texture::{Filter, Sampler, Wrap};

use super::package::part_name;
use crate::Cause;
use crate::assembly::flipped_uv;
use crate::context::Context;
use crate::paint::bounded;
use crate::text::{Fault, quoted};
use crate::xml::{Stream, Tag};

/// The most properties that may lie over one another.
const MAX_LAYERS: usize = 16;
/// A group's entry in a table.
const GROUP: usize = 256;

/// One entry of a group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Property {
    pub group: u32,
    pub index: u32,
}

/// How a layer goes over what is below it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Blend {
    Mix,
    Multiply,
}

impl Blend {
    pub fn over(self, below: Rgb, layer: Rgba) -> Rgb {
        match self {
            Self::Mix => below.scaled(1.0 - layer.a) + layer.rgb().scaled(layer.a),
            Self::Multiply => below * layer.rgb(),
        }
    }
}

pub(super) struct Image {
    pub part: String,
    pub sampler: Sampler,
}

enum Group {
    Materials(Vec<(String, Rgba)>),
    Colors(Vec<Rgba>),
    Coordinates {
        image: u32,
        uvs: Vec<Point2<f32>>,
    },
    /// Each entry has an index into each of the groups.
    Layers {
        groups: Vec<(u32, Blend)>,
        indices: Vec<u32>,
    },
}

/// What one layer of a property shows.
#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Material(&'a str, Rgba),
    Color(Rgba),
    Texel { image: u32, uv: Point2<f32> },
}

#[derive(Default)]
pub(super) struct Properties {
    groups: BTreeMap<u32, Group>,
    pub images: BTreeMap<u32, Image>,
}

fn color(tag: Tag, attribute: &str) -> Result<Rgba, Fault> {
    let text = tag.required(attribute)?;
    parse_srgb_hex(text.trim())
        .ok_or_else(|| tag.fault(format_args!("{} is not a colour", quoted(text.as_bytes()))))
}

/// The first of the indices that an attribute lists: one more than there may be layers, at most.
fn indices(tag: Tag, attribute: &str) -> Result<Vec<u32>, Fault> {
    tag.required(attribute)?
        .split_ascii_whitespace()
        .take(MAX_LAYERS + 1)
        .map(|word| tag.whole_number(word))
        .collect()
}

/// What the children of one name stand for.
fn entries<T>(
    stream: &mut Stream,
    name: &str,
    context: &Context,
    read: impl Fn(Tag) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    let mut list = Vec::new();
    stream.rows(name, |tag| Ok(context.push(&mut list, read(tag.checked()?)?)?))?;
    Ok(list)
}

impl Image {
    fn read(tag: Tag) -> Result<Self, Fault> {
        let wrap = |attribute| match tag.attribute(attribute).as_deref() {
            Some("mirror") => Wrap::Mirror,
            Some("clamp" | "none") => Wrap::Clamp,
            _ => Wrap::Repeat,
        };
        let is_blocky = tag.attribute("filter").is_some_and(|filter| filter == "nearest");
        let filter = if is_blocky { Filter::Nearest } else { Filter::default() };
        let sampler = Sampler { filter, wrap: ["tilestyleu", "tilestylev"].map(wrap) };
        Ok(Self { part: part_name(&tag.required("path")?), sampler })
    }
}

impl Properties {
    /// Takes in a resource, unless it is of a kind that changes no colour.
    pub fn read(&mut self, stream: &mut Stream, tag: Tag, context: &Context) -> Result<(), Fault> {
        context.charge::<u8>(GROUP + tag.content.len())?;
        let group = match tag.name {
            "basematerials" => Group::Materials(entries(stream, "base", context, |base| {
                context.charge::<u8>(base.content.len())?;
                Ok((base.attribute("name").unwrap_or_default().into(), color(base, "displaycolor")?))
            })?),
            "colorgroup" => Group::Colors(entries(stream, "color", context, |entry| color(entry, "color"))?),
            "texture2dgroup" => {
                let uv = |entry: Tag| {
                    Ok(flipped_uv(entry.number(&entry.required("u")?)?, entry.number(&entry.required("v")?)?))
                };
                Group::Coordinates {
                    image: tag.required_index("texid")?,
                    uvs: entries(stream, "tex2coord", context, uv)?,
                }
            }
            "compositematerials" => self.composites(stream, tag, context)?,
            "multiproperties" => layers(stream, tag, context)?,
            "texture2d" => {
                self.images.insert(tag.required_index("id")?, Image::read(tag)?);
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.groups.insert(tag.required_index("id")?, group);
        Ok(())
    }

    /// Mixtures of materials, as the colours that they come to.
    fn composites(&self, stream: &mut Stream, tag: Tag, context: &Context) -> Result<Group, Fault> {
        let group = tag.required_index("matid")?;
        let ingredient = |index| match self.value(Property { group, index })? {
            Value::Material(_, color) => Ok(color.rgb()),
            _ => Err(tag.fault("only base materials can be mixed")),
        };
        let mut ingredients = Vec::new();
        for word in tag.required("matindices")?.split_ascii_whitespace() {
            context.push(&mut ingredients, ingredient(tag.whole_number(word)?)?)?;
        }

        let mixture = |entry: Tag| {
            let mut sum = Rgb::BLACK;
            let mut total = 0.0;
            for (share, ingredient) in entry.numbers(&entry.required("values")?).zip(&ingredients) {
                // Where all shares are zero, they are equal.
                let share = bounded(share?, 1.0).max(1e-9);
                sum += ingredient.scaled(share);
                total += share;
            }
            Ok(sum.scaled(total.max(1e-9_f32).recip()).opaque())
        };
        Ok(Group::Colors(entries(stream, "composite", context, mixture)?))
    }

    /// Whether a group exists. Those of extensions that are not read do not.
    pub fn has(&self, group: u32) -> bool {
        self.groups.contains_key(&group)
    }

    /// What a property shows, if it has but one layer.
    pub fn value(&self, Property { group, index }: Property) -> Result<Value<'_>, Cause> {
        let entry = index as usize;
        let value = match self.groups.get(&group) {
            Some(Group::Materials(list)) => {
                list.get(entry).map(|(name, color)| Value::Material(name, *color))
            }
            Some(Group::Colors(list)) => list.get(entry).copied().map(Value::Color),
            Some(&Group::Coordinates { image, ref uvs }) => {
                uvs.get(entry).map(|&uv| Value::Texel { image, uv })
            }
            Some(Group::Layers { .. }) | None => None,
        };
        value.ok_or_else(|| missing(group, index))
    }

    /// Replaces `layers` with those of a property, from the bottom up.
    pub fn layers<'a>(
        &'a self,
        property: Property,
        layers: &mut Vec<(Value<'a>, Blend)>,
    ) -> Result<(), Cause> {
        layers.clear();
        let Some(Group::Layers { groups, indices }) = self.groups.get(&property.group) else {
            layers.push((self.value(property)?, Blend::Mix));
            return Ok(());
        };
        let entry = indices.chunks(groups.len()).nth(property.index as usize);
        for (&(group, blend), &index) in
            groups.iter().zip(entry.ok_or_else(|| missing(property.group, property.index))?)
        {
            layers.push((self.value(Property { group, index })?, blend));
        }
        Ok(())
    }
}

fn missing(group: u32, index: u32) -> Cause {
    Cause::invalid(format_args!("there is no property {index} in the group {group}"))
}

fn layers(stream: &mut Stream, tag: Tag, context: &Context) -> Result<Group, Fault> {
    let ids = indices(tag, "pids")?;
    if !(1..=MAX_LAYERS).contains(&ids.len()) {
        return Err(tag.fault(format_args!("<multiproperties> must have from 1 to {MAX_LAYERS} layers")));
    }
    let methods = tag.attribute("blendmethods").unwrap_or_default();
    let named = methods
        .split_ascii_whitespace()
        .map(|name| if name == "multiply" { Blend::Multiply } else { Blend::Mix });
    // The bottom layer has no method, and those that are not named mix.
    let blends = [Blend::Mix].into_iter().chain(named).chain(std::iter::repeat(Blend::Mix));

    let mut all = Vec::new();
    stream.children(|_, entry| {
        let mut own = indices(entry, "pindices")?;
        own.resize(ids.len(), 0);
        Ok(own.into_iter().try_for_each(|index| context.push(&mut all, index))?)
    })?;
    Ok(Group::Layers { groups: ids.into_iter().zip(blends).collect(), indices: all })
}
