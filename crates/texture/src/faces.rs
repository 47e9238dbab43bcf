//! The six faces of a cube: the directions that they show, and the borders that join them.

use rastrum_math::{Ints, LANES, Packet, Real, Rgba, Simd, Vec2, Vec3};

use crate::level::Level;
use crate::texel::Float;

/// The direction through a point of a face, whose coordinates run from −1 to 1, right and down.
#[inline(always)]
pub fn direction<R: Real>(face: usize, s: R, t: R) -> Vec3<R> {
    let one = R::from(1.0);
    match face {
        0 => Vec3::new(one, -t, -s),
        1 => Vec3::new(-one, -t, s),
        2 => Vec3::new(s, one, t),
        3 => Vec3::new(s, -one, -t),
        4 => Vec3::new(s, -t, one),
        _ => Vec3::new(-s, -t, -one),
    }
}

/// The picture that a face is the mirror image of, and the other way round. [`direction`] follows
/// OpenGL, whose cube is left-handed.
pub fn mirrored(face: usize) -> usize {
    [1, 0, 2, 3, 4, 5][face]
}

/// Makes a level from a skybox. `row` gives a row of one of its pictures, and what follows it.
pub fn from_skybox<'a>(side: usize, row: impl Fn(usize, usize) -> &'a [Float]) -> Level<Float> {
    assemble_in_turn(side, |face, rows| {
        for (y, texels) in rows.iter_mut().enumerate() {
            texels.copy_from_slice(&row(mirrored(face), y)[..side]);
            texels.reverse();
        }
    })
}

/// The inverse of [`direction`]: the face's number, and coordinates on it from 0 to 1.
///
/// The largest component picks the face, and the other two over it are the place on that face.
#[inline(always)]
pub fn locate<R: Real>(d: Vec3<R>) -> (R, Vec2<R>) {
    let x = d.x.abs();
    let y = d.y.abs();
    let z = d.z.abs();
    let on_x = x.at_least(y) & x.at_least(z);
    let on_y = y.at_least(z);
    let major = R::select(on_x, d.x, R::select(on_y, d.y, d.z));

    let scale = R::from(0.5) / major;
    let negative = major.less(0.0);
    let s = R::select(on_x, -d.z * scale, d.x * R::select(on_y, scale.abs(), scale));
    let t = R::select(!on_x & on_y, d.z * scale, -d.y * scale.abs());

    let face =
        R::select(on_x, 0.0.into(), R::select(on_y, 2.0.into(), 4.0.into())) + R::from(1.0).masked(negative);
    (face, Vec2::new(s + 0.5, t + 0.5).clamp(0.0, 1.0))
}

/// The coordinate, from −1 to 1, of the centre of a texel. Texel 0 is the border.
#[inline(always)]
pub fn coordinate<R: Real>(texel: R, side: usize) -> R {
    (texel * 2.0 - 1.0) / side as f32 - 1.0
}

/// Writes the unit directions of a face's texels, in reading order from the start of a row on.
#[inline(always)]
pub fn write_directions<S: Simd>(
    _: S,
    face: usize,
    side: usize,
    row: usize,
    directions: &mut [Vec3<Packet>],
) {
    for (packet, towards) in directions.iter_mut().enumerate() {
        let index = (Ints::<S>::lane_numbers() + (packet * LANES) as i32).to_float();
        let down = ((index + 0.5) / side as f32).floor();
        let across = index - down * side as f32;

        let s = coordinate(across + 1.0, side);
        let t = coordinate(down + (row + 1) as f32, side);
        *towards = direction(face, s, t).normalize().store();
    }
}

pub fn side_of(level: &Level<Float>) -> usize {
    level.width - 2
}

#[inline(always)]
pub fn face_texel(level: &Level<Float>, face: usize, x: usize, y: usize) -> Float {
    level.texel(x + 1, face * level.width + y + 1)
}

/// The rows of a face, without their border.
pub type Face<'a> = Vec<&'a mut [Float]>;

/// Makes a level, whose six faces `fill` writes.
pub fn assemble(side: usize, fill: impl FnOnce(&mut [Face])) -> Level<Float> {
    let padded = side + 2;
    let mut grid = vec![[0.0; 4]; 6 * padded * padded];
    let mut faces = Vec::<Face>::new();
    for texels in grid.chunks_mut(padded * padded) {
        let rows = texels.chunks_mut(padded).skip(1).take(side);
        faces.push(rows.map(|row| &mut row[1..=side]).collect());
    }
    fill(&mut faces);
    with_borders(side, grid)
}

/// The same, one face after the other. `fill` gets the number of each.
pub fn assemble_in_turn(side: usize, mut fill: impl FnMut(usize, &mut Face)) -> Level<Float> {
    assemble(side, |faces| faces.iter_mut().enumerate().for_each(|(number, face)| fill(number, face)))
}

/// Gives each face its border.
fn with_borders(side: usize, mut grid: Vec<Float>) -> Level<Float> {
    let padded = side + 2;
    let place = |face: usize, x: usize, y: usize| (face * padded + y) * padded + x;
    for face in 0..6 {
        for (along, edge) in (1..=side).flat_map(|along| [(along, 0), (along, side + 1)]) {
            for (x, y) in [(along, edge), (edge, along)] {
                // Just past the edge lies the neighbour's texel that touches this one.
                let beyond = |texel: usize| coordinate(texel as f32, side).clamp(-1.00001, 1.00001);
                let (neighbor, at) = locate(direction(face, beyond(x), beyond(y)));
                let texel = |coordinate: f32| ((coordinate * side as f32) as usize).min(side - 1);
                grid[place(face, x, y)] = grid[place(neighbor as usize, texel(at.x) + 1, texel(at.y) + 1)];
            }
        }

        // Three texels meet at a corner. With their mean as the fourth, all three faces agree there.
        for (x, inner_x) in [(0, 1), (side + 1, side)] {
            for (y, inner_y) in [(0, 1), (side + 1, side)] {
                let at = |x: usize, y| Rgba::from(grid[place(face, x, y)]);
                let mean = (at(inner_x, y) + at(x, inner_y) + at(inner_x, inner_y)) / 3.0;
                grid[place(face, x, y)] = mean.to_array();
            }
        }
    }
    Level::from_grid(padded, &grid)
}
