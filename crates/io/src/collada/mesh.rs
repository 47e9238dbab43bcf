//! A `<mesh>`, with every kind of primitive.

use std::ops::Range;

use foldhash::HashMap;
use rastrum_math::nalgebra::{Point3, Vector4};

use super::library::Library;
use super::source::{Sources, indices_per_corner, input, offset, read_indices};
use crate::Cause;
use crate::assembly::{decode_tints, flipped_uv, usable_normal};
use crate::face_budget::FaceBudget;
use crate::holes::bridged;
use crate::instancing::Distinct;
use crate::surface::{Corner, NONE, Pieces, Surface};
use crate::text::Fault;
use crate::xml::Element;

const KINDS: [&str; 7] = ["triangles", "polylist", "polygons", "tristrips", "trifans", "lines", "linestrips"];

/// What the material of some primitives depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    /// The name that an instance binds a material to.
    pub symbol: String,
    /// The number of the set of texture coordinates that the mesh has second.
    pub second_set: Option<u32>,
}

/// The look of each piece is the index of a slot.
pub(super) struct Geometry {
    pub pieces: Pieces<usize>,
    pub slots: Vec<Slot>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning {
    Normal,
    Uv(usize),
    Color,
}

/// Where the corners of some primitives get an attribute from.
struct Channel {
    meaning: Meaning,
    /// Which of a corner's indices it reads.
    offset: usize,
    /// The values of its source, in the surface's list.
    values: Range<usize>,
}

struct Layout {
    indices_per_corner: usize,
    position: usize,
    channels: Vec<Channel>,
    second_set: Option<u32>,
}

impl Layout {
    #[inline]
    fn corner(&self, indices: &[u32]) -> Corner {
        let mut corner = Corner::at(indices[self.position]);
        for Channel { meaning, offset, values } in &self.channels {
            let index = values.clone().nth(indices[*offset] as usize).map_or(NONE, |index| index as u32);
            match *meaning {
                Meaning::Normal => corner.normal = index,
                Meaning::Uv(set) => corner.uvs[set] = index,
                Meaning::Color => corner.color = index,
            }
        }
        corner
    }
}

struct Reader<'a> {
    surface: Surface<'a, usize>,
    sources: Sources<'a>,
    vertices: Element<'a>,
    /// The values of each source that has been read, by its place in the document.
    read: HashMap<(usize, Meaning), Range<usize>>,
    indices: Vec<u32>,
    library: &'a Library<'a>,
}

pub(super) fn read<'a>(
    mesh: Element<'a>,
    budget: &'a FaceBudget,
    library: &'a Library<'a>,
) -> Result<Geometry, Fault> {
    library.allowance.spend::<u8>(mesh.size())?;
    let sources = Sources::of(mesh, library);
    let vertices = mesh.required_child("vertices")?;
    let table = sources.table(sources.required(input(vertices, "POSITION")?)?, 3)?;
    let positions = library.context.collect(table.all([0.0; 3]).map(Point3::from))?;

    let surface = Surface::new(positions, budget, library.context);
    let mut reader =
        Reader { surface, sources, vertices, read: HashMap::default(), indices: Vec::new(), library };
    let mut slots = Distinct::default();
    let is_drawn = |element: &Element| KINDS.contains(&element.name) && element.find("p").is_some();
    for primitives in mesh.children().filter(is_drawn) {
        let layout = reader.layout(primitives)?;
        let symbol = primitives.attribute("material").unwrap_or_default();
        let slot = slots.index(Slot { symbol: symbol.into(), second_set: layout.second_set });
        reader.add(primitives, &layout, slot)?;
    }
    Ok(Geometry { pieces: reader.surface.finish()?, slots: slots.list })
}

impl Reader<'_> {
    fn layout(&mut self, primitives: Element) -> Result<Layout, Fault> {
        let position = offset(input(primitives, "VERTEX")?)?;
        let mut layout = Layout {
            indices_per_corner: indices_per_corner(primitives)?,
            position,
            channels: Vec::new(),
            second_set: None,
        };

        // The inputs of the vertices go with the positions.
        self.library.allowance.spend::<u8>(self.vertices.size())?;
        let own = primitives.all("input").map(|input| (input, offset(input)));
        for (input, offset) in own.chain(self.vertices.all("input").map(|input| (input, Ok(position)))) {
            let meanings: &[_] = match input.attribute("semantic").as_deref() {
                Some("NORMAL") => &[Meaning::Normal],
                Some("TEXCOORD") => &[Meaning::Uv(0), Meaning::Uv(1)],
                Some("COLOR") => &[Meaning::Color],
                _ => &[],
            };
            let is_free =
                |meaning: &&Meaning| layout.channels.iter().all(|channel| channel.meaning != **meaning);
            let Some(&meaning) = meanings.iter().find(is_free) else { continue };
            let Some(source) = self.sources.find(input)? else {
                self.library.miss("source", &input.required("source")?);
                continue;
            };

            if meaning == Meaning::Uv(1) {
                layout.second_set = input.index("set").unwrap_or_default().filter(|&set| set > 0);
            }
            layout.channels.push(Channel { meaning, offset: offset?, values: self.values(source, meaning)? });
        }
        Ok(layout)
    }

    /// Adds the values of a source to the surface, once.
    fn values(&mut self, source: Element, meaning: Meaning) -> Result<Range<usize>, Fault> {
        fn append<T>(list: &mut Vec<T>, values: Vec<T>) -> Range<usize> {
            let start = list.len();
            if start == 0 {
                *list = values
            } else {
                list.extend(values)
            }
            start..list.len()
        }

        if let Some(values) = self.read.get(&(source.offset, meaning)) {
            return Ok(values.clone());
        }
        let context = self.library.context;
        let values = match meaning {
            Meaning::Normal => {
                let table = self.sources.table(source, 3)?;
                append(&mut self.surface.normals, context.collect(table.all([0.0; 3]).map(usable_normal))?)
            }
            Meaning::Uv(set) => {
                let table = self.sources.table(source, 2)?;
                append(
                    &mut self.surface.uvs[set],
                    context.collect(table.all([0.0; 2]).map(|[u, v]| flipped_uv(u, v)))?,
                )
            }
            Meaning::Color => {
                let table = self.sources.table(source, 3)?;
                let mut colors =
                    context.collect(table.all([1.0; 4]).map(|color| Vector4::from(color).cast()))?;
                decode_tints(&mut colors);
                append(&mut self.surface.colors, colors)
            }
        };
        self.read.insert((source.offset, meaning), values.clone());
        Ok(values)
    }

    /// Adds the corners in a list of indices to `corners`.
    fn read_corners(
        &mut self,
        list: Element,
        layout: &Layout,
        corners: &mut Vec<Corner>,
    ) -> Result<(), Fault> {
        let context = self.library.context;
        read_indices(list, &mut self.indices, context)?;
        let count = self.indices.len();
        let each = layout.indices_per_corner;
        if !count.is_multiple_of(each) {
            return Err(
                list.fault(format_args!("<{}> has {count} indices, but each corner takes {each}", list.name))
            );
        }
        for indices in self.indices.chunks_exact(each) {
            context.push(corners, layout.corner(indices))?;
        }
        Ok(())
    }

    fn add(&mut self, primitives: Element, layout: &Layout, slot: usize) -> Result<(), Fault> {
        let mut sizes = Vec::new();
        if primitives.name == "polylist" {
            read_indices(primitives.required_child("vcount")?, &mut sizes, self.library.context)?;
        }

        let mut corners = Vec::new();
        for list in primitives.children() {
            corners.clear();
            match list.name {
                "p" => self.read_corners(list, layout, &mut corners)?,
                "ph" => corners = self.with_holes(list, layout)?,
                _ => continue,
            }
            // The sizes describe only the first list.
            let sizes = std::mem::take(&mut sizes);
            let added = add_primitives(&mut self.surface, slot, primitives.name, &corners, &sizes);
            added.map_err(|cause| Fault::new(list.offset, cause))?;
        }
        Ok(())
    }

    fn with_holes(&mut self, polygon: Element, layout: &Layout) -> Result<Vec<Corner>, Fault> {
        let mut rings = Vec::new();
        for list in [polygon.required_child("p")?].into_iter().chain(polygon.all("h")) {
            let mut ring = Vec::new();
            self.read_corners(list, layout, &mut ring)?;
            self.library.context.push(&mut rings, ring)?;
        }
        self.surface.check(&rings.concat()).map_err(|cause| Fault::new(polygon.offset, cause))?;
        Ok(bridged(&rings[0], &rings[1..], &self.surface.positions, self.library.allowance)?)
    }
}

/// Adds the corners of one `<p>` in an element of a `kind`. `sizes` are those of a `<polylist>`'s faces.
fn add_primitives(
    surface: &mut Surface<usize>,
    slot: usize,
    kind: &str,
    corners: &[Corner],
    sizes: &[u32],
) -> Result<(), Cause> {
    let mut add = |corners: &[Corner]| surface.add(slot, corners);
    let misfit =
        || Cause::invalid(format_args!("{} corners do not make up whole faces of a <{kind}>", corners.len()));
    match kind {
        "triangles" | "lines" => {
            let size = if kind == "lines" { 2 } else { 3 };
            if !corners.len().is_multiple_of(size) {
                return Err(misfit());
            }
            corners.chunks(size).try_for_each(add)
        }
        "polylist" => {
            let mut rest = corners;
            sizes.iter().try_for_each(|&size| add(rest.split_off(..size as usize).ok_or_else(misfit)?))?;
            if rest.is_empty() { Ok(()) } else { Err(misfit()) }
        }
        "tristrips" => corners.windows(3).enumerate().try_for_each(|(index, three)| {
            // Every other triangle of a strip runs the other way.
            if index % 2 == 0 { add(three) } else { add(&[three[1], three[0], three[2]]) }
        }),
        "trifans" => corners.windows(2).skip(1).try_for_each(|two| add(&[corners[0], two[0], two[1]])),
        "linestrips" => corners.windows(2).try_for_each(add),
        _ => add(corners),
    }
}
