//! One model part of a 3MF file, as it is written.

use std::collections::BTreeMap;
use std::sync::Arc;

use rastrum_math::nalgebra::{Affine3, Matrix3x4, Matrix4, Point3};

use super::package::part_name;
use super::properties::{Properties, Property};
use crate::context::Context;
use crate::instancing::affine;
use crate::surface::NONE;
use crate::text::{Fault, quoted};
use crate::xml::{Stream, Tag};

/// An object's entry in a table.
const OBJECT: usize = 3 * size_of::<Object>();

/// A component of an object, or an item of the build.
pub(super) struct Placement {
    /// The part that holds the object, unless it is this one.
    pub part: Option<String>,
    pub object: u32,
    pub transform: Affine3<f64>,
    pub is_printable: bool,
}

pub(super) struct Triangle {
    pub vertices: [u32; 3],
    /// Its group of properties, and each corner's index into that. Any may be [`NONE`].
    pub group: u32,
    pub properties: [u32; 3],
}

#[derive(Default)]
pub(super) struct Object {
    pub name: String,
    /// Whether it is of the type that is never printed.
    pub is_other: bool,
    /// For the triangles that have none.
    pub property: Option<Property>,
    pub positions: Vec<Point3<f64>>,
    pub triangles: Vec<Triangle>,
    /// What a slicer's brush has left on some triangles, by their indices.
    pub strokes: Vec<(usize, Box<str>)>,
    pub beams: Vec<[u32; 2]>,
    pub components: Vec<Placement>,
    /// Cura's settings for it.
    pub settings: Vec<(String, String)>,
}

#[derive(Default)]
pub(super) struct Document {
    /// In metres.
    pub unit: f64,
    pub objects: BTreeMap<u32, Object>,
    pub properties: Properties,
    pub build: Vec<Placement>,
}

/// Every model part that the build needs, by its name.
pub(super) type Documents = BTreeMap<Arc<str>, Document>;

impl Document {
    pub fn parse(text: &str, context: &Context) -> Result<Self, Fault> {
        let mut stream = Stream::new(text);
        let model = stream.root("model")?;
        let mut document = Self { unit: unit(model)?, ..Self::default() };
        stream.children(|stream, section| match section.name {
            "resources" => {
                stream.children(|stream, resource| document.add_resource(stream, resource, context))
            }
            "build" => placements(stream, &mut document.build, context),
            _ => Ok(()),
        })?;
        Ok(document)
    }

    fn add_resource(&mut self, stream: &mut Stream, tag: Tag, context: &Context) -> Result<(), Fault> {
        if tag.name != "object" {
            return self.properties.read(stream, tag, context);
        }
        context.charge::<u8>(OBJECT + tag.content.len())?;
        let id = tag.required_index("id")?;
        match self.objects.insert(id, Object::read(stream, tag, context)?) {
            Some(_) => Err(tag.fault(format_args!("there are two objects with the ID {id}"))),
            None => Ok(()),
        }
    }

    /// The other parts that it draws objects from.
    pub fn parts_named(&self) -> impl Iterator<Item = &str> {
        let components = self.objects.values().flat_map(|object| &object.components);
        components.chain(&self.build).filter_map(|placement| placement.part.as_deref())
    }
}

fn unit(model: Tag) -> Result<f64, Fault> {
    Ok(match model.attribute("unit").unwrap_or_default().to_ascii_lowercase().as_str() {
        "micron" => 1e-6,
        "millimeter" | "" => 0.001,
        "centimeter" => 0.01,
        "inch" => 0.0254,
        "foot" => 0.3048,
        "meter" => 1.0,
        other => return Err(model.fault(format_args!("{} is not a unit", quoted(other.as_bytes())))),
    })
}

fn placements(stream: &mut Stream, list: &mut Vec<Placement>, context: &Context) -> Result<(), Fault> {
    stream.children(|_, tag| {
        if !matches!(tag.name, "item" | "component") {
            return Ok(());
        }
        // 3MF multiplies row vectors, so its rows are our columns.
        let mut matrix = Matrix4::identity();
        if let Some(numbers) = tag.attribute("transform").filter(|numbers| !numbers.is_empty()) {
            matrix
                .fixed_rows_mut::<3>(0)
                .copy_from(&Matrix3x4::from_column_slice(&tag.array::<12>(&numbers)?));
        }

        context.charge::<u8>(tag.content.len())?;
        let placement = Placement {
            part: tag.attribute("path").map(|path| part_name(&path)).filter(|name| !name.is_empty()),
            object: tag.required_index("objectid")?,
            transform: affine(matrix),
            is_printable: !matches!(tag.attribute("printable").as_deref(), Some("0" | "false")),
        };
        Ok(context.push(list, placement)?)
    })
}

impl Object {
    fn read(stream: &mut Stream, tag: Tag, context: &Context) -> Result<Self, Fault> {
        let index = tag.index("pindex")?.unwrap_or(0);
        let mut object = Self {
            name: tag.attribute("name").unwrap_or_default().into(),
            is_other: tag.attribute("type").is_some_and(|kind| kind == "other"),
            property: tag.index("pid")?.map(|group| Property { group, index }),
            ..Self::default()
        };
        stream.children(|stream, child| match child.name {
            "mesh" => stream.children(|stream, list| object.read_list(stream, list, context)),
            "components" => placements(stream, &mut object.components, context),
            "metadatagroup" | "settings" => {
                stream.children(|stream, entry| object.read_setting(stream, entry, context))
            }
            "booleanshape" | "displacementmesh" | "levelset" => {
                context.warn(format_args!("an object is left out: <{}> is not supported", child.name));
                Ok(())
            }
            _ => Ok(()),
        })?;
        Ok(object)
    }

    fn read_setting(&mut self, stream: &mut Stream, entry: Tag, context: &Context) -> Result<(), Fault> {
        let key = entry.attribute("name").or(entry.attribute("key")).unwrap_or_default();
        let value = stream.first_text()?;
        context.charge::<u8>(key.len() + value.len())?;
        Ok(context.push(&mut self.settings, (key.trim_start_matches("cura:").into(), value.trim().into()))?)
    }

    fn read_list(&mut self, stream: &mut Stream, list: Tag, context: &Context) -> Result<(), Fault> {
        match list.name {
            "vertices" => stream.rows("vertex", |tag| self.read_vertex(tag, context)),
            "triangles" => stream.rows("triangle", |tag| self.read_triangle(tag, context)),
            "beamlattice" => {
                context.warn("the beams of a lattice are drawn as lines");
                stream.children(|stream, list| match list.name {
                    "beams" => self.read_beams(stream, context),
                    _ => Ok(()),
                })
            }
            _ => Ok(()),
        }
    }

    fn read_beams(&mut self, stream: &mut Stream, context: &Context) -> Result<(), Fault> {
        stream.children(|_, beam| {
            let ends = [beam.required_index("v1")?, beam.required_index("v2")?];
            Ok(context.push(&mut self.beams, ends)?)
        })
    }

    #[inline]
    fn read_vertex(&mut self, tag: Tag, context: &Context) -> Result<(), Fault> {
        let mut position = [None; 3];
        for attribute in tag.attributes() {
            let (name, value) = attribute?;
            if let &[axis @ b'x'..=b'z'] = name.as_bytes() {
                position[usize::from(axis - b'x')] = Some(tag.number(value)?);
            }
        }
        let [Some(x), Some(y), Some(z)] = position else {
            return Err(tag.fault("a vertex needs x, y and z"));
        };
        Ok(context.push(&mut self.positions, Point3::new(x, y, z))?)
    }

    #[inline]
    fn read_triangle(&mut self, tag: Tag, context: &Context) -> Result<(), Fault> {
        let mut triangle = Triangle { vertices: [NONE; 3], group: NONE, properties: [NONE; 3] };
        for attribute in tag.attributes() {
            let (name, value) = attribute?;
            match name.as_bytes() {
                &[b'v', corner @ b'1'..=b'3'] => {
                    triangle.vertices[usize::from(corner - b'1')] = tag.whole_number(value)?
                }
                &[b'p', corner @ b'1'..=b'3'] => {
                    triangle.properties[usize::from(corner - b'1')] = tag.whole_number(value)?
                }
                b"pid" => triangle.group = tag.whole_number(value)?,
                b"paint_color" | b"mmu_segmentation" if !value.is_empty() => {
                    context.charge::<u8>(value.len().max(32))?;
                    context.push(&mut self.strokes, (self.triangles.len(), value.into()))?;
                }
                _ => {}
            }
        }
        if triangle.vertices.contains(&NONE) {
            return Err(tag.fault("a triangle needs v1, v2 and v3"));
        }
        Ok(context.push(&mut self.triangles, triangle)?)
    }
}
