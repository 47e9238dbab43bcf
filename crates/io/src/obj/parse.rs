//! The statements of an OBJ file, read on all threads.

use std::borrow::Cow;
use std::ops::Range;

use rastrum_geometry::{Mesh, MeshError, Topology};
use rastrum_math::nalgebra::{Point2, Point3, Vector3, Vector4};

use crate::Cause;
use crate::assembly::{decode_colors, flipped_uv, usable_normal};
use crate::context::Context;
use crate::costs::{Meter, allocated_bytes};
use crate::face_budget::check_face;
use crate::text::{self, Fault, Words, quoted};

/// The colour of a vertex that has none, among others that have: white on either scale.
const UNCOLORED: Vector4<f32> = Vector4::new(f32::INFINITY, f32::INFINITY, f32::INFINITY, 1.0);

/// How many positions, texture coordinates and normals there are.
type Counts = [usize; 3];
const KINDS: [&str; 3] = ["vertex", "texture coordinate", "normal"];

/// Indices into [`Vertices`], counted from zero and in range.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub position: u32,
    pub uv: u32,
    pub normal: u32,
}

impl Corner {
    /// In place of the index of a texture coordinate or a normal.
    pub const NONE: u32 = u32::MAX;
}

pub(super) enum Statement<'a> {
    /// Consecutive faces, lines or lists of points that have the same number of corners.
    Elements {
        topology: Topology,
        corners_each: usize,
        corners: Range<usize>,
    },
    Object(Cow<'a, str>),
    Group(Cow<'a, str>),
    Material(Cow<'a, str>),
    Library(Cow<'a, str>),
    Smoothing(u32),
}

#[derive(Default)]
pub(super) struct Vertices {
    pub positions: Vec<Point3<f64>>,
    /// One for each position, or none.
    pub colors: Vec<Vector4<f32>>,
    pub uvs: Vec<Point2<f32>>,
    pub normals: Vec<Vector3<f32>>,
}

impl Vertices {
    fn counts(&self) -> Counts {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }
}

#[derive(Default)]
pub(super) struct Chunk<'a> {
    pub statements: Vec<Statement<'a>>,
    pub corners: Vec<Corner>,
}

pub(super) fn parse<'a>(text: &'a [u8], context: &Context) -> Result<(Vertices, Vec<Chunk<'a>>), Cause> {
    // Counting first lets every chunk resolve and check its own indices.
    let chunks = text::chunks(text, |_| true);
    let counts = text::parse_all(&chunks, context, |&words| Ok(count(words))).map_err(Fault::into_cause)?;
    let mut pieces = Vec::new();
    let mut total = [0; 3];
    for (words, own) in chunks.into_iter().zip(counts) {
        pieces.push((words, total, own));
        total = [0, 1, 2].map(|kind| total[kind] + own[kind]);
    }
    if total.iter().any(|&count| count > Mesh::MAX_LEN) {
        return Err(MeshError::TooLarge.into());
    }

    let mut all = Vertices {
        positions: context.reserve(total[0])?,
        colors: Vec::new(),
        uvs: context.reserve(total[1])?,
        normals: context.reserve(total[2])?,
    };
    let parsed = text::parse_all(&pieces, context, |&(words, before, own)| {
        let vertices = Vertices::default();
        Parser { words, before, total, vertices, chunk: Chunk::default(), meter: Meter::default(), context }
            .run(own)
    });

    let mut chunks = Vec::new();
    for (vertices, chunk) in parsed.map_err(|fault| fault.located(text))? {
        if !vertices.colors.is_empty() {
            if all.colors.is_empty() {
                all.colors = context.reserve(total[0])?;
            }
            all.colors.resize(all.positions.len(), UNCOLORED);
            all.colors.extend(vertices.colors);
        }
        all.positions.extend(vertices.positions);
        all.uvs.extend(vertices.uvs);
        all.normals.extend(vertices.normals);
        chunks.push(chunk);
    }
    if !all.colors.is_empty() {
        all.colors.resize(total[0], UNCOLORED);
        decode_colors(&mut all.colors);
    }
    Ok((all, chunks))
}

fn count(mut words: Words) -> Counts {
    let mut counts = [0; 3];
    while words.start_line() {
        match words.word() {
            b"v" => counts[0] += 1,
            b"vt" => counts[1] += 1,
            b"vn" => counts[2] += 1,
            _ => {}
        }
        words.end_line();
    }
    counts
}

struct Parser<'a, 'c> {
    words: Words<'a>,
    /// In the chunks before this one.
    before: Counts,
    /// In the whole file.
    total: Counts,
    vertices: Vertices,
    chunk: Chunk<'a>,
    meter: Meter,
    context: &'c Context<'c>,
}

impl<'a> Parser<'a, '_> {
    fn run(mut self, expected: Counts) -> Result<(Vertices, Chunk<'a>), Fault> {
        let [positions, uvs, normals] = expected;
        self.vertices.positions.reserve_exact(positions);
        self.vertices.uvs.reserve_exact(uvs);
        self.vertices.normals.reserve_exact(normals);

        let mut lines = 0;
        while self.words.start_line() {
            // Backslashes can make one chunk of a whole file.
            if lines % Meter::STRIDE == 0 {
                self.read_meter()?;
            }
            self.statement()?;
            self.words.end_line();
            lines += 1;
        }
        if self.vertices.counts() != expected {
            return Err(self.words.fault("an earlier backslash joins a vertex to the line before it"));
        }
        self.read_meter()?;
        Ok((self.vertices, self.chunk))
    }

    #[cold]
    fn read_meter(&mut self) -> Result<(), Fault> {
        let Vertices { positions, colors, uvs, normals } = &self.vertices;
        let vertices = allocated_bytes(positions)
            + allocated_bytes(colors)
            + allocated_bytes(uvs)
            + allocated_bytes(normals);
        let elements = allocated_bytes(&self.chunk.statements) + allocated_bytes(&self.chunk.corners);
        self.meter.read(vertices + elements, self.context).map_err(Fault::of_file)
    }

    #[inline]
    fn statement(&mut self) -> Result<(), Fault> {
        let Self { words, chunk: Chunk { statements, .. }, context, .. } = self;
        match words.word() {
            b"v" => return self.vertex(),
            b"f" | b"fo" => return self.element(Topology::Triangles),
            b"l" => return self.element(Topology::Lines),
            b"p" => return self.element(Topology::Points),
            b"vt" => {
                let u = words.number()?;
                self.vertices.uvs.push(flipped_uv(u, if words.has_word() { words.number()? } else { 0.0 }));
            }
            b"vn" => self.vertices.normals.push(usable_normal(words.numbers()?)),
            b"o" => statements.push(Statement::Object(words.rest_of_line())),
            b"g" => statements.push(Statement::Group(words.rest_of_line())),
            b"usemtl" => statements.push(Statement::Material(words.rest_of_line())),
            b"mtllib" => statements.push(Statement::Library(words.rest_of_line())),
            b"s" => statements.push(Statement::Smoothing(match { *words }.number() {
                Ok(group) => group as u32,
                Err(_) => words.word().eq_ignore_ascii_case(b"on").into(),
            })),
            // These change nothing in a picture of polygons.
            b"vp" | b"usemap" | b"mg" | b"lod" | b"bevel" | b"shadow_obj" | b"trace_obj" => {}
            other => context.warn(format_args!("statements that start with {} are left out", quoted(other))),
        }
        Ok(())
    }

    #[inline]
    fn vertex(&mut self) -> Result<(), Fault> {
        let Vertices { positions, colors, .. } = &mut self.vertices;
        positions.push(self.words.numbers()?.into());
        let mut more = [0.0; 4];
        let mut count = 0;
        while count < more.len() && self.words.has_word() {
            more[count] = self.words.number()? as f32;
            count += 1;
        }
        // One more number is a weight for free-form geometry; three are a colour.
        if count >= 3 {
            colors.resize(positions.len() - 1, UNCOLORED);
            colors.push(Vector4::new(more[0], more[1], more[2], 1.0));
        }
        Ok(())
    }

    #[inline]
    fn element(&mut self, topology: Topology) -> Result<(), Fault> {
        let start = self.chunk.corners.len();
        while self.words.has_word() {
            let corner = self.corner()?;
            self.chunk.corners.push(corner);
            if self.chunk.corners.len().is_multiple_of(Meter::STRIDE) {
                self.read_meter()?;
            }
        }
        let end = self.chunk.corners.len();
        if end - start < topology.indices_per_primitive() {
            self.chunk.corners.truncate(start);
            let is_last = self.words.remaining().is_empty();
            return if is_last { Err(self.words.fault("the file ends within an element")) } else { Ok(()) };
        }
        if topology == Topology::Triangles {
            check_face(end - start).map_err(|cause| Fault::new(self.words.offset(), cause))?;
        }
        match self.chunk.statements.last_mut() {
            Some(Statement::Elements { topology: same, corners_each, corners })
                if (*same, *corners_each) == (topology, end - start) =>
            {
                corners.end = end
            }
            _ => self.chunk.statements.push(Statement::Elements {
                topology,
                corners_each: end - start,
                corners: start..end,
            }),
        }
        Ok(())
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    #[inline]
    fn corner(&mut self) -> Result<Corner, Fault> {
        let mut start = self.words;
        let mut indices = [Corner::NONE; 3];
        for (kind, index) in indices.iter_mut().enumerate() {
            if let Some((written, length)) = self.words.leading_integer() {
                *index = self.resolve(kind, written)?;
                self.words.advance(length);
            }
            if self.words.remaining().first() != Some(&b'/') {
                break;
            }
            self.words.advance(1);
        }
        let [position, uv, normal] = indices;
        if position == Corner::NONE || !self.words.ends_after(0) {
            return Err(self
                .words
                .fault(format_args!("{} is not the index of a vertex", quoted(start.word()))));
        }
        Ok(Corner { position, uv, normal })
    }

    /// Positive indices count from the start of the file, and negative ones back from here.
    #[inline]
    fn resolve(&self, kind: usize, written: i64) -> Result<u32, Fault> {
        let so_far = self.before[kind] + self.vertices.counts()[kind];
        let total = self.total[kind];
        let index = if written < 0 { so_far as i64 + written } else { written - 1 };
        match index {
            _ if (0..total as i64).contains(&index) => Ok(index as u32),
            // Exporters fill the slots of attributes that they do not write.
            _ if kind > 0 && (written == 0 || total == 0) => Ok(Corner::NONE),
            _ => Err(self
                .words
                .fault(format_args!("there is no {} {written}: the file has {total}", KINDS[kind]))),
        }
    }
}
