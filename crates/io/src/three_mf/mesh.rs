//! From an object's triangles to a mesh for each look.

use std::ops::RangeInclusive;

use foldhash::HashMap;
use rastrum_math::nalgebra::{Point2, Vector3};
use rastrum_math::{Rgb, Rgba};

use super::document::{Object, Triangle};
use super::properties::{Blend, Properties, Property, Value};
use super::slicers::Role;
use super::strokes;
use crate::Cause;
use crate::context::Context;
use crate::face_budget::FaceBudget;
use crate::instancing::Distinct;
use crate::surface::{Corner, NONE, Pieces, Surface, no_vertex};

/// What chooses the material of some triangles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Look {
    /// They take that of the object, or of the one above it.
    Inherited,
    Filament(u32),
    /// A base material or a single colour.
    Flat(Property),
    VertexColors,
    /// One of [`Geometry::stacks`].
    Textured(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Layer {
    /// In sRGB.
    Color([u8; 4]),
    Image(u32),
}

/// Layers from the bottom up, whose images all lie on a triangle in the same way.
pub(super) type Stack = Vec<(Layer, Blend)>;

pub(super) struct Geometry {
    pub pieces: Pieces<Look>,
    pub stacks: Vec<Stack>,
}

/// The property that is the colour of a whole object, if it has one.
pub(super) fn flat_property(object: &Object, properties: &Properties) -> Option<Property> {
    let is_flat = |&property: &Property| {
        matches!(properties.value(property), Ok(Value::Material(..) | Value::Color(_)))
    };
    object.property.filter(is_flat)
}

struct Builder<'a> {
    surface: Surface<'a, Look>,
    properties: &'a Properties,
    /// The layers of each corner of the triangle at hand.
    layers: [Vec<(Value<'a>, Blend)>; 3],
    stacks: Distinct<Stack>,
    /// A corner with the colour or the texture coordinates of each property that was met, so that
    /// neighbours share their vertices.
    known: HashMap<Property, Corner>,
    context: &'a Context<'a>,
}

/// `volumes` are the runs of triangles that a slicer treats as parts of their own.
pub(super) fn build(
    object: &Object,
    volumes: &[(RangeInclusive<usize>, Role)],
    properties: &Properties,
    context: &Context,
) -> Result<Geometry, Cause> {
    let budget = FaceBudget::default();
    let surface = Surface::new(context.collect(object.positions.iter().copied())?, &budget, context);
    let mut builder = Builder {
        surface,
        properties,
        layers: Default::default(),
        stacks: Distinct::default(),
        known: HashMap::default(),
        context,
    };

    let inherited = flat_property(object, properties);
    let mut volumes = volumes.iter().peekable();
    let mut strokes = object.strokes.iter().peekable();
    for (index, triangle) in object.triangles.iter().enumerate() {
        while volumes.next_if(|(run, _)| *run.end() < index).is_some() {}
        let volume = volumes.peek().filter(|(run, _)| run.contains(&index)).map(|(_, role)| role);
        let stroke = std::iter::from_fn(|| strokes.next_if(|stroke| stroke.0 == index)).last();
        if volume.is_some_and(|role| role.is_modifier) {
            continue;
        }

        let filament = volume.map_or(0, |role| role.filament);
        let own = own_properties(triangle, object)
            .filter(|own| own.iter().any(|&corner| Some(corner) != inherited));
        // Strokes add positions, which no triangle of the file may name.
        if let Some(vertex) =
            triangle.vertices.iter().find(|&&vertex| vertex as usize >= object.positions.len())
        {
            return Err(no_vertex(*vertex, object.positions.len()));
        }
        match (stroke, own) {
            (Some((_, stroke)), _) => builder.add_painted(triangle.vertices, stroke, filament)?,
            (None, Some(own)) if properties.has(own[0].group) => {
                builder.add_with_properties(triangle.vertices, own)?
            }
            (None, own) => {
                own.iter().for_each(|own| {
                    context.warn(format_args!("there is no group of properties {}", own[0].group))
                });
                builder.add_in_filament(triangle.vertices, filament)?;
            }
        }
    }
    for beam in &object.beams {
        builder.surface.add(Look::Inherited, &beam.map(Corner::at))?;
    }

    Ok(Geometry { pieces: builder.surface.finish()?, stacks: builder.stacks.list })
}

/// The property of each corner. The object fills in for the triangle, and the first corner for the others.
fn own_properties(triangle: &Triangle, object: &Object) -> Option<[Property; 3]> {
    let [first, ..] = triangle.properties;
    if first == NONE {
        return object.property.map(|property| [property; 3]);
    }
    let group = if triangle.group == NONE { object.property?.group } else { triangle.group };
    Some(
        triangle.properties.map(|index| Property { group, index: if index == NONE { first } else { index } }),
    )
}

fn texel(value: &Value) -> Option<Point2<f32>> {
    if let Value::Texel { uv, .. } = value { Some(*uv) } else { None }
}

impl Builder<'_> {
    fn add_in_filament(&mut self, vertices: [u32; 3], filament: u32) -> Result<(), Cause> {
        let look = if filament == 0 { Look::Inherited } else { Look::Filament(filament) };
        self.surface.add(look, &vertices.map(Corner::at))
    }

    fn add_painted(&mut self, vertices: [u32; 3], stroke: &str, unpainted: u32) -> Result<(), Cause> {
        for (piece, filament) in strokes::split(stroke, vertices, &mut self.surface.positions, self.context)?
        {
            self.add_in_filament(piece, if filament == 0 { unpainted } else { filament })?;
        }
        Ok(())
    }

    fn add_with_properties(&mut self, vertices: [u32; 3], own: [Property; 3]) -> Result<(), Cause> {
        for (layers, property) in self.layers.iter_mut().zip(own) {
            self.properties.layers(property, layers)?;
        }
        // Materials cannot change across a triangle, so the first corner's counts.
        if let Ok(Value::Material(..)) = self.properties.value(own[0]) {
            return self.surface.add(Look::Flat(own[0]), &vertices.map(Corner::at));
        }

        let top_image = self.layers[0].iter().rposition(|(value, _)| texel(value).is_some());
        let look = match top_image {
            Some(top) => Look::Textured(self.stack(top)),
            None => Look::VertexColors,
        };
        let mut corners = vertices.map(Corner::at);
        for (index, corner) in corners.iter_mut().enumerate() {
            *corner = Corner { position: corner.position, ..self.attributes(own[index], index, top_image)? };
        }
        self.surface.add(look, &corners)
    }

    /// The texture coordinates of a corner's top image, or else its colour.
    fn attributes(
        &mut self,
        property: Property,
        corner: usize,
        top_image: Option<usize>,
    ) -> Result<Corner, Cause> {
        if let Some(&known) = self.known.get(&property) {
            return Ok(known);
        }
        let layers = &self.layers[corner];
        let mut attributes = Corner::at(NONE);
        if let Some(uv) = top_image.and_then(|top| texel(&layers[top].0)) {
            attributes.uvs[0] = self.surface.uvs[0].len() as u32;
            self.context.push(&mut self.surface.uvs[0], uv)?;
        } else {
            attributes.color = self.surface.colors.len() as u32;
            self.context
                .push(&mut self.surface.colors, Vector3::from(blended(layers).to_array()).push(1.0))?;
        }

        self.context.charge::<[(Property, Corner); 4]>(1)?;
        self.known.insert(property, attributes);
        Ok(attributes)
    }

    /// The index of the stack of the triangle at hand, whose top image is the layer `top`.
    fn stack(&mut self, top: usize) -> usize {
        let lies_alike =
            |layer: usize| self.layers.iter().all(|corner| texel(&corner[layer].0) == texel(&corner[top].0));
        let mut stack = Stack::new();
        for (index, &(value, blend)) in self.layers[0].iter().enumerate() {
            match value {
                Value::Material(_, color) | Value::Color(color) => {
                    let color = if index == 0 { color.rgb().opaque() } else { color };
                    stack.push((Layer::Color(color.to_srgb8()), blend));
                }
                Value::Texel { image, .. } if index == top || lies_alike(index) => {
                    stack.push((Layer::Image(image), blend))
                }
                Value::Texel { .. } => {
                    self.context.warn("a texture is left out: it lies under one with other coordinates")
                }
            }
        }

        self.stacks.index(stack)
    }
}

/// Colours over one another. The bottom one is opaque.
fn blended(layers: &[(Value, Blend)]) -> Rgb {
    let colors = layers.iter().filter_map(|&(value, blend)| match value {
        Value::Material(_, color) | Value::Color(color) => Some((color, blend)),
        Value::Texel { .. } => None,
    });
    let over = |below: Option<Rgb>, (color, blend): (Rgba, Blend)| {
        Some(below.map_or(color.rgb(), |below| blend.over(below, color)))
    };
    colors.fold(None, over).unwrap_or(Rgb::WHITE)
}
