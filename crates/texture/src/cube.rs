//! Cube maps that filter across the edges of their faces.

use std::fmt;
use std::sync::OnceLock;

use image::Rgba32FImage;
use rastrum_math::{
    BATCH, Floats, LANES, Packet, Real, Rgba, Simd, SimdLevel, Staged, Vec2, Vec3, dispatch, set_bits, trace,
};
use rayon::prelude::*;

use crate::atlas::Atlas;
use crate::detail::LevelOfDetail;
use crate::faces::{
    Face, assemble, assemble_in_turn, coordinate, direction, face_texel, from_skybox, locate, mirrored,
    side_of, write_directions,
};
use crate::level::Level;
use crate::limits::{MAX_FACE_SIDE, MAX_LEVELS};
use crate::mipmap::halve;
use crate::plan::{Plan, Unweighted};
use crate::strips::strip_step;
use crate::texel::Float;
use crate::texture::checked_size;
use crate::{Lookups, Texture, TextureError};

/// Six square faces, at one or more levels.
///
/// They come and go as the pictures of a skybox: right, left, top, bottom, front and back, each as
/// it is seen from inside. The front is at +Z and the top at +Y, which puts the right at −X.
#[derive(Clone)]
pub struct CubeMap {
    /// The faces stand above each other. Each has a border of its own, copied from its neighbours.
    levels: Vec<Level<Float>>,
    /// Made when a traced shader first reads it.
    atlas: OnceLock<Atlas>,
}

impl CubeMap {
    /// The longest side that a face may have.
    pub const MAX_SIDE: u32 = MAX_FACE_SIDE;

    fn new(levels: Vec<Level<Float>>) -> Self {
        Self { levels, atlas: OnceLock::new() }
    }

    fn checked_side(side: u32) -> Result<usize, TextureError> {
        if (1..=Self::MAX_SIDE).contains(&side) {
            Ok(side as usize)
        } else {
            Err(TextureError::CubeSide(side))
        }
    }

    /// From six equal squares. It has one level.
    pub fn from_faces(faces: &[Texture; 6]) -> Result<Self, TextureError> {
        let side = faces[0].size()[0];
        if let Some(face) = faces.iter().position(|face| face.size() != [side; 2]) {
            let [width, height] = faces[face].size();
            return Err(TextureError::CubeFace { face, width, height, side });
        }

        let side = Self::checked_side(side)?;
        let faces = faces.each_ref().map(|face| face.level(0));
        Ok(Self::new(vec![from_skybox(side, |face, y| &faces[face].as_chunks().0[y * side..])]))
    }

    /// From one picture with the six faces in a row or in a column. It has one level.
    pub fn from_strip(strip: &Texture) -> Result<Self, TextureError> {
        let [width, height] = strip.size();
        if width != 6 * height && height != 6 * width {
            return Err(TextureError::CubeStrip(width, height));
        }

        let side = Self::checked_side(width.min(height))?;
        let strip = strip.level(0);
        let start = |face, y| if width > height { (y * 6 + face) * side } else { (face * side + y) * side };
        Ok(Self::new(vec![from_skybox(side, |face, y| &strip.as_chunks().0[start(face, y)..])]))
    }

    /// A cube of one level, whose texels `radiance` colours from their unit directions.
    pub fn from_directions(
        side: u32,
        mut radiance: impl FnMut(&[Vec3<Packet>], &mut [Rgba<Packet>]),
    ) -> Result<Self, TextureError> {
        let fill = |face, rows: &mut Face| color_face(face, rows, &mut radiance);
        Ok(Self::new(vec![assemble_in_turn(Self::checked_side(side)?, fill)]))
    }

    /// [`from_directions`](Self::from_directions) on all threads. Each face gets a `radiance` of its own.
    pub fn from_directions_in_parallel<R: FnMut(&[Vec3<Packet>], &mut [Rgba<Packet>])>(
        side: u32,
        new_radiance: impl Fn() -> R + Sync,
    ) -> Result<Self, TextureError> {
        let fill = |faces: &mut [Face]| {
            let faces = faces.par_iter_mut().enumerate().with_max_len(1);
            faces.for_each(|(face, rows)| color_face(face, rows, new_radiance()));
        };
        Ok(Self::new(vec![assemble(Self::checked_side(side)?, fill)]))
    }

    /// Adds levels, each half the size of the last, down to one texel a face.
    pub fn with_mipmaps(mut self) -> Self {
        while let Some(last) = self.levels.last().filter(|last| side_of(last) > 1) {
            self.levels.push(halved(last, |color| color));
        }
        Self::new(self.levels)
    }

    /// A copy of the first level alone, with each colour changed.
    pub fn recolored(&self, change: impl Fn(Rgba) -> Rgba) -> Self {
        let level = &self.levels[0];
        let fill = |face, rows: &mut Face| {
            for (y, row) in rows.iter_mut().enumerate() {
                read_row(level, face, y, row, &change);
            }
        };
        Self::new(vec![assemble_in_turn(side_of(level), fill)])
    }

    /// The second mip level of that copy, without making the first.
    pub fn recolored_and_halved(&self, change: impl Fn(Rgba) -> Rgba) -> Self {
        Self::new(vec![halved(&self.levels[0], change)])
    }

    /// Without its other levels.
    pub fn into_first_level(mut self) -> Self {
        self.levels.truncate(1);
        Self::new(self.levels)
    }

    /// Adds the levels of another cube, of any size, after this one's.
    pub fn followed_by(mut self, other: Self) -> Self {
        self.levels.extend(other.levels);
        Self::new(self.levels)
    }

    /// The side of a face at the first level.
    pub fn side(&self) -> u32 {
        side_of(&self.levels[0]) as u32
    }

    /// The first level's faces in a row.
    pub fn strip(&self) -> Result<Rgba32FImage, TextureError> {
        let side = self.side();
        let [width, height] = checked_size(6 * side, side)?;
        let texel = |x: u32, y: u32| {
            let face = mirrored((x / side) as usize);
            face_texel(&self.levels[0], face, (side - 1 - x % side) as usize, y as usize).into()
        };
        Ok(Rgba32FImage::from_fn(width, height, texel))
    }

    /// The direction, solid angle and colour of every texel of a level (or of the last).
    pub fn texels(&self, level: usize) -> impl Iterator<Item = (Vec3, f32, Rgba)> {
        self.texels_where(level, |_| true)
    }

    /// The same for the texels whose colour passes a test. The others cost little.
    pub fn texels_where(
        &self,
        level: usize,
        test: impl Fn(Rgba) -> bool,
    ) -> impl Iterator<Item = (Vec3, f32, Rgba)> {
        let level = &self.levels[level.min(self.levels.len() - 1)];
        let side = side_of(level);
        let rows = (0..6).flat_map(move |face| (0..side).map(move |y| (face, y)));
        let places = rows.flat_map(move |(face, y)| (0..side).map(move |x| (face, x, y)));

        places.filter_map(move |(face, x, y)| {
            let color = face_texel(level, face, x, y).into();
            test(color).then(|| with_place(side, [face, x, y], color))
        })
    }

    /// Texels that cover the cube once, each with its direction, solid angle and colour. They come from the
    /// first level whose side is at most `side`, but one that `is_too_coarse` gives way to the four below it.
    ///
    /// The levels must be [mip levels](Self::with_mipmaps), with a power of two for their sides.
    pub fn cut(&self, side: u32, is_too_coarse: impl Fn(f32, Rgba) -> bool) -> Vec<(Vec3, f32, Rgba)> {
        let first = self.level_number(side);
        let side = side_of(&self.levels[first]);
        let mut waiting: Vec<_> = (0..6 * side * side)
            .map(|texel| (first, [texel / side / side, texel % side, texel / side % side]))
            .collect();

        let mut texels = Vec::new();
        while let Some((number, [face, x, y])) = waiting.pop() {
            let level = &self.levels[number];
            let texel = with_place(side_of(level), [face, x, y], face_texel(level, face, x, y).into());
            if number > 0 && is_too_coarse(texel.1, texel.2) {
                waiting.extend(
                    [0, 1, 2, 3].map(|corner| (number - 1, [face, 2 * x + corner % 2, 2 * y + corner / 2])),
                );
            } else {
                texels.push(texel);
            }
        }
        texels
    }

    #[cold]
    fn trace(&self, directions: &[Vec3<Packet>], levels: &[Packet], colors: &mut [Rgba<Packet>]) {
        for (packet, (direction, color)) in directions.iter().zip(colors).enumerate() {
            let level = levels.get(packet).or(levels.last()).map(|level| level.load());
            if trace::is_rehearsal() {
                let direction = trace::value::<Vec3>(direction.load()).to_packet();
                let level = level.map(|level| trace::value::<f32>(level).to_packet());
                let mut lookups = Lookups::new(SimdLevel::best());
                lookups.sample_cube(self, &[direction], level.as_slice(), std::slice::from_mut(color));
            } else {
                let atlas = self.atlas.get_or_init(|| Atlas::new(&self.levels));
                *color = atlas.sample(direction.load(), level).store();
            }
        }
    }

    /// Of the first level whose side is at most this, or else of the last.
    fn level_number(&self, side: u32) -> usize {
        self.levels.iter().position(|level| side_of(level) <= side as usize).unwrap_or(self.levels.len() - 1)
    }

    #[inline(always)]
    fn plan<S: Simd>(&self, _: S, directions: &[Vec3<Packet>], levels: &[Packet], plan: &mut Plan) {
        let levels = if levels.is_empty() { &[Packet([0.0; LANES])] } else { levels };
        for (batch, directions) in directions.chunks(BATCH).enumerate() {
            self.plan_batch::<S>(directions, &levels[(batch * BATCH).min(levels.len() - 1)..], plan);
        }
    }

    /// Each step is a loop of its own, so that several packets take it at once. There is at least one level.
    #[inline(always)]
    fn plan_batch<S: Simd>(&self, directions: &[Vec3<Packet>], levels: &[Packet], plan: &mut Plan) {
        let mut details = Staged::new();
        for wanted in levels.iter().take(directions.len()) {
            let detail = LevelOfDetail::<S>::new(wanted.load(), self.levels.len().min(MAX_LEVELS));
            details.push((detail, detail.levels()));
        }
        let mut places = Staged::new();
        for direction in directions {
            places.push(locate(direction.load::<S>()));
        }

        for (packet, &(face, at)) in places.iter().enumerate() {
            let (detail, weighted) = details[packet.min(details.len() - 1)];
            for level in set_bits(weighted) {
                let padded = self.levels[level].width;
                // Both the level's border and the face's lie before the first texel.
                let position: Vec2<Floats<S>> =
                    at.scaled((padded - 2) as f32 * 256.0) + Vec2::splat(384.5.into());
                let y = position.y.to_int() + face.to_int() * (padded as i32 * 256);
                plan.push(
                    Unweighted::Stay,
                    level,
                    strip_step(6 * padded),
                    [position.x.to_int(), y],
                    detail.weight(level),
                );
            }
            plan.end_packet();
        }
    }
}

/// Copies a row of a face, with each colour changed.
fn read_row(level: &Level<Float>, face: usize, y: usize, row: &mut [Float], change: impl Fn(Rgba) -> Rgba) {
    for (x, texel) in row.iter_mut().enumerate() {
        *texel = change(face_texel(level, face, x, y).into()).to_array();
    }
}

/// The next mip level, of colours that are changed before they are averaged.
fn halved(level: &Level<Float>, change: impl Fn(Rgba) -> Rgba) -> Level<Float> {
    let side = side_of(level);
    let half = (side / 2).max(1);
    assemble_in_turn(half, |face, rows| {
        let texels = halve([side; 2], |y, row| read_row(level, face, y, row, &change));
        for (row, texels) in rows.iter_mut().zip(texels.chunks(half)) {
            row.copy_from_slice(texels);
        }
    })
}

/// Fills the rows of a face with the colours that `radiance` gives their directions.
fn color_face(
    face: usize,
    rows: &mut [&mut [Float]],
    mut radiance: impl FnMut(&[Vec3<Packet>], &mut [Rgba<Packet>]),
) {
    let side = rows.len();
    // Small faces are coloured whole, so that their packets are full.
    let at_once = (256 / side).clamp(1, side);
    let packets = (at_once * side).div_ceil(LANES);
    let mut directions = vec![Vec3::default(); packets];
    let mut colors = vec![Rgba::default(); packets];

    for (y, row) in rows.iter_mut().enumerate() {
        if y.is_multiple_of(at_once) {
            dispatch!(SimdLevel::best(), simd => write_directions(simd, face, side, y, &mut directions));
            radiance(&directions, &mut colors);
        }

        for (index, texel) in (y % at_once * side..).zip(&mut **row) {
            *texel = colors[index / LANES].lane(index % LANES).to_array();
        }
    }
}

/// A texel's direction and solid angle, with its colour.
fn with_place(side: usize, [face, x, y]: [usize; 3], color: Rgba) -> (Vec3, f32, Rgba) {
    let [s, t] = [x, y].map(|texel| coordinate((texel + 1) as f32, side));
    let towards = direction(face, s, t);
    // The texel's area, times the cosine 1/r at which it is seen, over r².
    let solid_angle = 4.0 / (side * side) as f32 / (towards.dot(towards) * towards.length());
    (towards.normalize(), solid_angle, color)
}

impl Lookups {
    /// Writes the colour that a cube map has in each direction, mixed between levels.
    ///
    /// Directions need not be unit vectors. If `levels` is shorter than `directions`, its last entry
    /// serves for the rest, and if it is empty the first level is read.
    pub fn sample_cube(
        &mut self,
        cube: &CubeMap,
        directions: &[Vec3<Packet>],
        levels: &[Packet],
        colors: &mut [Rgba<Packet>],
    ) {
        self.clear();
        if self.is_traced() {
            return cube.trace(directions, levels, colors);
        }
        dispatch!(self.simd, simd => cube.plan(simd, directions, levels, &mut self.plan));
        self.fetch_from(&cube.levels, colors);
    }
}

impl fmt::Debug for CubeMap {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "CubeMap({}, {} levels)", self.side(), self.levels.len())
    }
}
