//! Geomview's Object File Format.

use std::sync::Arc;

use rastrum_math::nalgebra::{Point3, Vector4};
use rastrum_scene::{Model, Part};
use rastrum_shading::{AlphaMode, Material};

use crate::Cause;
use crate::assembly::{add_object, decode_colors, default_material, flipped_uv, usable_normal};
use crate::context::Context;
use crate::face_budget::{FaceBudget, check_face};
use crate::surface::{Corner, NONE, Piece, Surface};
use crate::text::{Fault, Words, decode, quoted};

/// For colours that are given as an index. The map that it refers to is the viewer's, not the file's.
const COLOR_MAP: [[u8; 3]; 8] = [
    [200, 200, 200],
    [214, 69, 65],
    [82, 168, 83],
    [66, 115, 212],
    [235, 200, 60],
    [160, 90, 190],
    [70, 190, 200],
    [235, 140, 50],
];

/// What the letters before "OFF" say that a vertex has.
#[derive(Clone, Copy, Default)]
pub(crate) struct Layout {
    uv: bool,
    color: bool,
    normal: bool,
    /// A fourth coordinate that divides the others.
    divisor: bool,
    /// Whether the number of coordinates comes before the counts.
    dimension: bool,
}

/// The keyword that a text starts with, and its length. ModelNet has no space after it.
pub(crate) fn keyword(text: &[u8]) -> Option<(Layout, usize)> {
    const LONGEST: usize = "STCN4nOFF".len();
    let start =
        text[..text.len().min(LONGEST)].windows(3).position(|word| word.eq_ignore_ascii_case(b"OFF"))?;

    let mut layout = Layout::default();
    for letter in &text[..start] {
        match letter {
            b'S' | b'T' => layout.uv = true,
            b'C' | b'c' => layout.color = true,
            b'N' => layout.normal = true,
            b'4' => layout.divisor = true,
            b'n' => layout.dimension = true,
            _ => return None,
        }
    }
    Some((layout, start + 3))
}

pub(crate) fn read(bytes: &[u8], context: &Context) -> Result<Model, Cause> {
    let text = decode(bytes, context)?;
    let budget = FaceBudget::default();
    let words = Words::new(text.as_bytes(), 0);
    let mut reader = Reader { words, surface: Surface::new(Vec::new(), &budget, context), context };
    reader.read().map_err(|fault| fault.located(text.as_bytes()))?;

    let colors = &mut reader.surface.colors;
    // An alpha that is zero everywhere was never set.
    if colors.iter().all(|color| color.w == 0.0) {
        colors.iter_mut().for_each(|color| color.w = 1.0);
    }
    decode_colors(colors);
    let alpha_mode =
        if colors.iter().any(|color| color.w < 1.0) { AlphaMode::Blend } else { AlphaMode::Opaque };

    let mut model = Model::default();
    let pieces = reader.surface.finish()?;
    let materials =
        [default_material(false), Material { alpha_mode, ..default_material(true) }].map(Arc::new);
    let part = |piece: Piece<bool>| Part::new(piece.mesh, materials[usize::from(piece.look)].clone());
    if !pieces.list.is_empty() {
        add_object(&mut model, "", pieces.list.into_iter().map(part).collect(), pieces.origin, context)?;
    }
    Ok(model)
}

struct Reader<'a> {
    words: Words<'a>,
    /// A face's look is whether it has colours.
    surface: Surface<'a, bool>,
    context: &'a Context<'a>,
}

impl Reader<'_> {
    fn read(&mut self) -> Result<(), Fault> {
        let (layout, dimension) = self.header()?;
        let vertex_count = self.whole_number()?;
        let face_count = self.whole_number()?;
        // The number of edges may follow, and nothing uses it.
        self.words.end_line();

        let mut vertices = Vec::new();
        for index in 0..vertex_count {
            self.expect_more("vertices", index, vertex_count)?;
            let vertex = self.vertex(layout, dimension)?;
            self.context.push(&mut vertices, vertex)?;
        }

        let mut corners = Vec::new();
        for index in 0..face_count {
            self.expect_more("faces", index, face_count)?;
            self.face(&vertices, &mut corners)?;
        }
        if self.words.start_line() {
            self.context.warn(format_args!(
                "the header announces {face_count} faces, and what follows them is left out"
            ));
        }

        for vertex in vertices.iter().filter(|_| face_count == 0) {
            if self.surface.positions[vertex.position as usize].iter().all(|value| value.is_finite()) {
                self.surface.add(vertex.color != NONE, &[*vertex])?;
            }
        }
        Ok(())
    }

    /// What a vertex has, and its number of coordinates. The keyword is optional.
    fn header(&mut self) -> Result<(Layout, usize), Fault> {
        self.words.start_line();
        let (layout, length) = keyword(self.words.remaining()).unwrap_or_default();
        self.words.advance(length);
        if self.words.has_word() && self.words.remaining().starts_with(b"BINARY") {
            return Err(Cause::Unsupported("binary OFF is not supported; save it as text".into()).into());
        }
        match if layout.dimension { self.whole_number()? } else { 3 } {
            dimension @ 1..=3 => Ok((layout, dimension as usize)),
            dimension => {
                Err(self.words.fault(format_args!("vertices of {dimension} dimensions cannot be drawn")))
            }
        }
    }

    fn expect_more(&mut self, things: &str, read: u32, announced: u32) -> Result<(), Cause> {
        if self.words.start_line() {
            return Ok(());
        }
        Err(Cause::invalid(format_args!(
            "the header announces {announced} {things}, but the file holds {read}"
        )))
    }

    #[inline]
    fn whole_number(&mut self) -> Result<u32, Fault> {
        if !self.words.start_line() {
            return Err(self.words.fault("a number is missing"));
        }
        let found = self.words.leading_integer().filter(|&(_, length)| self.words.ends_after(length));
        let Some((Ok(number), length)) = found.map(|(number, length)| (u32::try_from(number), length)) else {
            let word = quoted(self.words.word());
            return Err(self.words.fault(format_args!("{word} is not a count or an index")));
        };
        self.words.advance(length);
        Ok(number)
    }

    fn vertex(&mut self, layout: Layout, dimension: usize) -> Result<Corner, Fault> {
        let mut position = Point3::origin();
        for axis in 0..dimension {
            position[axis] = self.words.number()?;
        }
        if layout.divisor {
            position /= self.words.number()?;
        }
        let index = self.surface.positions.len() as u32;
        let mut vertex = Corner::at(index);
        self.context.push(&mut self.surface.positions, position)?;

        if layout.normal {
            self.context.push(&mut self.surface.normals, usable_normal(self.words.numbers()?))?;
            vertex.normal = index;
        }
        if layout.color || layout.uv {
            let (numbers, count) = self.rest_of_line()?;
            let mut numbers = &numbers[..count];
            if let (true, [color @ .., u, v]) = (layout.uv, numbers) {
                vertex.uvs[0] = self.surface.uvs[0].len() as u32;
                self.context.push(&mut self.surface.uvs[0], flipped_uv(*u, *v))?;
                numbers = color;
            }
            vertex.color = self.color(numbers)?;
        }
        self.words.end_line();
        Ok(vertex)
    }

    fn face(&mut self, vertices: &[Corner], corners: &mut Vec<Corner>) -> Result<(), Fault> {
        let count = self.whole_number()?;
        check_face(count as usize).map_err(|cause| Fault::new(self.words.offset(), cause))?;
        corners.clear();
        for _ in 0..count {
            let index = self.whole_number()?;
            corners.push(vertices.get(index as usize).copied().unwrap_or(Corner::at(index)));
        }

        let (numbers, count) = self.rest_of_line()?;
        if corners.iter().all(|corner| corner.color == NONE) {
            let color = self.color(&numbers[..count])?;
            corners.iter_mut().for_each(|corner| corner.color = color);
        }
        let is_colored = corners.iter().any(|corner| corner.color != NONE);
        self.surface.add(is_colored, corners).map_err(|cause| Fault::new(self.words.offset(), cause))
    }

    /// The numbers that end a line, and their count: a colour and texture coordinates at most.
    #[inline]
    fn rest_of_line(&mut self) -> Result<([f64; 6], usize), Fault> {
        let mut numbers = [0.0; 6];
        let mut count = 0;
        while count < numbers.len() && self.words.has_word() {
            numbers[count] = self.words.number()?;
            count += 1;
        }
        self.words.end_line();
        Ok((numbers, count))
    }

    /// Adds the colour that some numbers give, if any, and returns its index.
    #[inline]
    fn color(&mut self, numbers: &[f64]) -> Result<u32, Cause> {
        /// An alpha that is opaque on any scale.
        const NO_ALPHA: f64 = -1.0;
        let color = match *numbers {
            [r, g, b, a, ..] => [r, g, b, a],
            [r, g, b] => [r, g, b, NO_ALPHA],
            [index] => {
                let [r, g, b] =
                    COLOR_MAP[index as usize % COLOR_MAP.len()].map(|code| f64::from(code) / 255.0);
                [r, g, b, NO_ALPHA]
            }
            _ => return Ok(NONE),
        };

        // Neighbours of one colour can then share their vertices.
        let color = Vector4::from(color).cast();
        if self.surface.colors.last() != Some(&color) {
            self.context.push(&mut self.surface.colors, color)?;
        }
        Ok(self.surface.colors.len() as u32 - 1)
    }
}
