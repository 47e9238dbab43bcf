//! Ear clipping: a concave outline loses one corner after another until a triangle is left.

use std::collections::VecDeque;

use rastrum_math::nalgebra::Vector2;

/// One lap finishes an ordinary outline. The second finds the ears that a slit hid until it was cut off.
const LAPS: usize = 2;

#[derive(Clone, Copy)]
struct Corner {
    at: Vector2<f64>,
    previous: u32,
    next: u32,
    is_cut: bool,
    /// How many times it is in the queue. It is tried when the last of them comes up.
    places_in_queue: u32,
}

/// An outline that is being cut up.
#[derive(Default)]
pub(crate) struct Ears {
    corners: Vec<Corner>,
    uncut: usize,
    /// The corners from left to right, and from bottom to top.
    sorted: [Vec<u32>; 2],
    queue: VecDeque<u32>,
}

/// Positive if `point` is to the left of the line from `from` to `to`, and zero if it is on it.
fn side([from, to]: [Vector2<f64>; 2], point: Vector2<f64>) -> f64 {
    (to - from).perp(&(point - from))
}

impl Ears {
    /// Adds the triangles of a counter-clockwise outline of at least three corners, which are whole numbers.
    ///
    /// Each corner is tried a few times at most, and `spend` is told how many others each try looks at.
    pub fn clip<E>(
        &mut self,
        outline: impl ExactSizeIterator<Item = Vector2<f64>>,
        triangles: &mut Vec<[u32; 3]>,
        mut spend: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<(), E> {
        self.start(outline);

        for _ in 0..LAPS {
            for corner in 0..self.corners.len() as u32 {
                self.enqueue(corner);
            }
            while let Some(corner) = self.dequeue() {
                let (is_ear, steps) = self.try_ear(corner);
                spend(steps)?;
                if is_ear {
                    triangles.push(self.cut(corner));
                }
            }
        }

        // What is left is one triangle, or a tangle that has no inside.
        for corner in 0..self.corners.len() as u32 {
            if self.uncut >= 3 && !self.corner(corner).is_cut {
                let [a, b, c] = self.cut(corner);
                let is_backwards = side([self.corner(a).at, self.corner(b).at], self.corner(c).at) < 0.0;
                triangles.push(if is_backwards { [a, c, b] } else { [a, b, c] });
            }
        }
        Ok(())
    }

    fn start(&mut self, outline: impl ExactSizeIterator<Item = Vector2<f64>>) {
        self.uncut = outline.len();
        let count = outline.len() as u32;
        self.queue.clear();
        self.corners.clear();
        self.corners.extend((0..count).zip(outline).map(|(index, at)| Corner {
            at,
            previous: (index + count - 1) % count,
            next: (index + 1) % count,
            is_cut: false,
            places_in_queue: 0,
        }));

        for (axis, sorted) in self.sorted.iter_mut().enumerate() {
            let place = |corner: u32| self.corners[corner as usize].at[axis];
            sorted.clear();
            sorted.extend(0..count);
            sorted.sort_by(|&a, &b| place(a).total_cmp(&place(b)));
        }
    }

    fn corner(&self, index: u32) -> &Corner {
        &self.corners[index as usize]
    }

    /// Sends a corner to the back of the queue. Small ears thus go first, and those are quick to try.
    fn enqueue(&mut self, corner: u32) {
        self.corners[corner as usize].places_in_queue += 1;
        self.queue.push_back(corner);
    }

    fn dequeue(&mut self) -> Option<u32> {
        while self.uncut > 3 {
            let index = self.queue.pop_front()?;
            let corner = &mut self.corners[index as usize];
            corner.places_in_queue -= 1;
            if corner.places_in_queue == 0 && !corner.is_cut {
                return Some(index);
            }
        }
        None
    }

    /// Whether a corner can be cut off, and how many others were looked at to find out.
    fn try_ear(&self, tip: u32) -> (bool, usize) {
        let Corner { previous, next, .. } = *self.corner(tip);
        let [a, b, c] = [previous, tip, next].map(|corner| self.corner(corner).at);
        let turn = side([a, b], c);
        if turn <= 0.0 {
            // A repeated corner, or the end of a spike, takes no area with it.
            return (turn == 0.0 && (b - a).dot(&(c - b)) <= 0.0, 0);
        }

        let [across, up] = [0, 1].map(|axis| self.within_span(axis, [a[axis], b[axis], c[axis]]));
        let near = if across.len() < up.len() { across } else { up };
        match near.iter().position(|&other| self.intrudes(self.corner(other), [a, b, c])) {
            Some(passed) => (false, passed + 1),
            None => (true, near.len()),
        }
    }

    /// The corners that lie between the least and the greatest of three places along an axis.
    fn within_span(&self, axis: usize, [a, b, c]: [f64; 3]) -> &[u32] {
        let sorted = &self.sorted[axis];
        let start = sorted.partition_point(|&corner| self.corner(corner).at[axis] < a.min(b).min(c));
        let end = sorted.partition_point(|&corner| self.corner(corner).at[axis] <= a.max(b).max(c));
        &sorted[start..end]
    }

    /// Whether the outline enters the ear at `b` from this corner, or touches the cut from `c` to `a`.
    fn intrudes(&self, corner: &Corner, [a, b, c]: [Vector2<f64>; 3]) -> bool {
        let edges = [[a, b], [b, c], [c, a]];
        if corner.is_cut || edges.iter().any(|&edge| side(edge, corner.at) < 0.0) {
            return false;
        }

        // A hole is joined to the outline by a bridge, whose ends are there twice. So a corner on the
        // ear's border counts only if one of its own edges leads inwards.
        let touched = || edges.iter().filter(|&&edge| side(edge, corner.at) == 0.0);
        let leads_in = |neighbor: u32| touched().all(|&edge| side(edge, self.corner(neighbor).at) > 0.0);
        let is_on_cut = side([c, a], corner.at) == 0.0 && corner.at != a && corner.at != c;
        is_on_cut || leads_in(corner.previous) || leads_in(corner.next)
    }

    /// Takes a corner out of the outline. Only its neighbours can become ears by that.
    fn cut(&mut self, tip: u32) -> [u32; 3] {
        let Corner { previous, next, .. } = *self.corner(tip);
        self.corners[tip as usize].is_cut = true;
        self.corners[previous as usize].next = next;
        self.corners[next as usize].previous = previous;
        self.uncut -= 1;
        self.enqueue(previous);
        self.enqueue(next);

        for sorted in self.sorted.iter_mut().filter(|sorted| sorted.len() > 2 * self.uncut) {
            sorted.retain(|&corner| !self.corners[corner as usize].is_cut);
        }
        [previous, tip, next]
    }
}
