//! Joins the holes of a polygon to its outline, so that it can be cut into triangles like any other.

use rastrum_math::nalgebra::{Point2, Point3, Vector3};

use crate::Cause;
use crate::allowance::Allowance;
use crate::surface::Corner;

/// A corner, and its place in the polygon's plane.
type Flat = (Corner, Point2<f64>);

/// Twice the area of a triangle; positive if it runs counter-clockwise.
fn turn(a: Point2<f64>, b: Point2<f64>, c: Point2<f64>) -> f64 {
    (b - a).perp(&(c - a))
}

fn edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// One ring that runs to each hole, around it the other way, and back. All positions must exist.
pub(crate) fn bridged(
    outline: &[Corner],
    holes: &[Vec<Corner>],
    positions: &[Point3<f64>],
    allowance: &Allowance,
) -> Result<Vec<Corner>, Cause> {
    let Some(first) = outline.first() else { return Ok(Vec::new()) };
    let offset = |corner: Corner| positions[corner.position as usize] - positions[first.position as usize];
    let area = |ring: &[Corner]| edges(ring).map(|(a, b)| offset(a).cross(&offset(b))).sum::<Vector3<f64>>();

    // Seen along this axis, and mirrored if need be, the outline runs counter-clockwise.
    let normal = area(outline);
    let axis = normal.iamax();
    let flat = |&corner: &Corner| {
        let offset = offset(corner);
        (corner, Point2::new(offset[(axis + 1) % 3], offset[(axis + 2) % 3] * normal[axis].signum()))
    };

    let mut flat_holes = Vec::new();
    for hole in holes.iter().filter(|hole| hole.len() >= 3) {
        let mut ring: Vec<Flat> = hole.iter().map(flat).collect();
        if area(hole).dot(&normal) > 0.0 {
            ring.reverse();
        }
        let rightmost = (0..ring.len()).max_by(|&a, &b| ring[a].1.x.total_cmp(&ring[b].1.x));
        ring.rotate_left(rightmost.unwrap_or(0));
        flat_holes.push(ring);
    }
    // Bridges lead to the right, where no hole is then left to be in their way.
    flat_holes.sort_by(|a, b| b[0].1.x.total_cmp(&a[0].1.x));

    let mut ring: Vec<Flat> = outline.iter().map(flat).collect();
    for hole in flat_holes {
        if let Some(landing) = landing(&ring, hole[0].1, allowance)? {
            let way_back = [hole[0], ring[landing]];
            ring.splice(landing + 1..landing + 1, hole.into_iter().chain(way_back));
        }
    }
    Ok(ring.into_iter().map(|corner| corner.0).collect())
}

/// The nearest corner of the ring that can be seen from a point inside it, to the right.
fn landing(ring: &[Flat], from: Point2<f64>, allowance: &Allowance) -> Result<Option<usize>, Cause> {
    allowance.spend::<u64>(ring.len())?;
    let at = |index: usize| ring[index % ring.len()].1;
    let faces_it = |index: usize| {
        let [before, corner, after] = [index + ring.len() - 1, index, index + 1].map(at);
        let sides = [turn(before, corner, from) >= 0.0, turn(corner, after, from) >= 0.0];
        if turn(before, corner, after) > 0.0 { sides == [true; 2] } else { sides != [false; 2] }
    };
    let mut candidates: Vec<_> =
        (0..ring.len()).filter(|&index| at(index).x >= from.x && faces_it(index)).collect();
    candidates.sort_by(|&a, &b| (at(a) - from).norm_squared().total_cmp(&(at(b) - from).norm_squared()));

    for index in candidates {
        allowance.spend::<u8>(ring.len())?;
        let to = at(index);
        let crosses = |((_, a), (_, b)): (Flat, Flat)| {
            turn(from, to, a) * turn(from, to, b) < 0.0 && turn(a, b, from) * turn(a, b, to) < 0.0
        };
        if !edges(ring).any(crosses) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
