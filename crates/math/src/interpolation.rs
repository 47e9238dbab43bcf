//! A batch of fragments as the stages hand it on: the vertex stage fills in each triangle's
//! corners, the rasteriser each fragment's barycentrics, and fragment shaders interpolate.

use crate::simd::check_inlining;
use crate::{
    Components, Floats, LANES, Packet, Real, Simd, SimdLevel, Stream, Triangles, Vec2, Vec3,
    dispatch_or_trace,
};

/// The most packets in a batch. Running one step over a whole batch before the next step hides
/// the latency of each, and spreads the cost of starting it.
pub const BATCH: usize = 32;

/// The most numbers in a struct of [`Varyings`](crate::Varyings).
pub const MAX_VARYINGS: usize = 32;

/// One value for each packet of a batch, on the stack.
pub type Staged<T> = arrayvec::ArrayVec<T, BATCH>;

/// Every fragment may have a triangle of its own, and a window may start at the last one.
const TRIANGLES: usize = (BATCH + 1) * LANES;

/// A value at the three corners of each of a batch's triangles.
#[derive(Clone, Debug)]
pub struct Corners<const N: usize = MAX_VARYINGS> {
    /// Per number: its value at the first corner, and its steps to the other two.
    rows: Box<[[Stream<f32, TRIANGLES>; 3]; N]>,
}

impl<const N: usize> Default for Corners<N> {
    fn default() -> Self {
        // Through a vector, since the whole would first be built on the stack.
        Self { rows: vec![Default::default(); N].try_into().expect("there are N rows") }
    }
}

impl<const N: usize> Corners<N> {
    /// Sets the value at one corner of the 16 triangles from `first` on. Set corner 0 first.
    ///
    /// # Panics
    /// If a batch cannot have that many triangles.
    #[inline(always)]
    pub fn set<S: Simd, V: Components<Floats<S>>>(&mut self, first: usize, corner: usize, value: V) {
        if corner == 0 {
            self.set_rows(first, 0, value, false)
        } else {
            self.set_rows(first, corner, value, true)
        }
    }

    /// [`set`](Self::set)s the value at one corner of the first triangle alone.
    pub fn set_one<V: Components<f32>>(&mut self, corner: usize, value: V) {
        const { assert!(V::LEN <= N, "too many varyings") };
        let mut number = 0;
        value.for_each(|value| {
            let rows = &mut self.rows[number];
            rows[corner].0[0] = if corner == 0 { value } else { value - rows[0].0[0] };
            number += 1;
        });
    }

    /// What is kept of the first triangle: for each number, its value at the first corner and its two steps.
    pub fn first_triangle(&mut self) -> impl Iterator<Item = &mut f32> {
        self.rows.iter_mut().flatten().map(|row| &mut row.0[0])
    }

    /// Stores three values per triangle as they are, to be read back with [`raw`](Self::raw).
    #[inline(always)]
    pub fn set_raw<S: Simd, V: Components<Floats<S>>>(&mut self, first: usize, [a, b, c]: [V; 3]) {
        self.set_rows(first, 0, a, false);
        self.set_rows(first, 1, b, false);
        self.set_rows(first, 2, c, false);
    }

    #[inline(always)]
    fn set_rows<S: Simd, V: Components<Floats<S>>>(
        &mut self,
        first: usize,
        row: usize,
        value: V,
        step: bool,
    ) {
        const { assert!(V::LEN <= N, "too many varyings") };
        assert!(first <= (BATCH - 1) * LANES, "a batch has at most {BATCH} packets of triangles");
        let mut number = 0;
        value.for_each(
            #[inline(always)]
            |value: Floats<S>| {
                let rows = &mut self.rows[number];
                let value = if step { value - Floats::from_slice(rows[0].window(first)) } else { value };
                value.write(rows[row].window_mut(first));
                number += 1;
            },
        );
    }

    /// Each lane's three stored values.
    #[inline(always)]
    pub fn raw<S: Simd, V: Components<Floats<S>>>(&self, at: &Barycentrics) -> [V; 3] {
        at.check::<S>();
        if at.uniform {
            [self.row::<S, V, true>(at, 0), self.row::<S, V, true>(at, 1), self.row::<S, V, true>(at, 2)]
        } else {
            [self.row::<S, V, false>(at, 0), self.row::<S, V, false>(at, 1), self.row::<S, V, false>(at, 2)]
        }
    }

    #[inline(always)]
    fn row<S: Simd, V: Components<Floats<S>>, const UNIFORM: bool>(
        &self,
        at: &Barycentrics,
        row: usize,
    ) -> V {
        let mut number = 0;
        V::from_numbers(
            #[inline(always)]
            || {
                number += 1;
                self.fetch::<S, UNIFORM>(at, number - 1, row)
            },
        )
    }

    /// The value at a packet's fragments.
    #[inline(always)]
    pub fn interpolate<S: Simd, V: Components<Floats<S>>>(&self, at: &Barycentrics) -> V {
        self.interpolate_with(at, at.weights.load())
    }

    /// The value at other barycentric weights in the same triangles.
    #[inline(always)]
    pub fn interpolate_with<S: Simd, V: Components<Floats<S>>>(
        &self,
        at: &Barycentrics,
        weights: Vec2<Floats<S>>,
    ) -> V {
        at.check::<S>();
        if at.uniform { self.mix::<S, V, true>(at, weights) } else { self.mix::<S, V, false>(at, weights) }
    }

    /// The value at a packet's fragments, one pixel to their right, and one pixel below them,
    /// to first order.
    #[inline(always)]
    pub fn interpolate_with_neighbors<S: Simd, V: Components<Floats<S>>>(&self, at: &Barycentrics) -> [V; 3] {
        at.check::<S>();
        let here = at.weights.load();
        let (right, below) = (here + at.per_x.load(), here + at.per_y.load());
        if at.uniform {
            [
                self.mix::<S, V, true>(at, here),
                self.mix::<S, V, true>(at, right),
                self.mix::<S, V, true>(at, below),
            ]
        } else {
            [
                self.mix::<S, V, false>(at, here),
                self.mix::<S, V, false>(at, right),
                self.mix::<S, V, false>(at, below),
            ]
        }
    }

    #[inline(always)]
    fn mix<S: Simd, V: Components<Floats<S>>, const UNIFORM: bool>(
        &self,
        at: &Barycentrics,
        weights: Vec2<Floats<S>>,
    ) -> V {
        let mut next = 0;
        V::from_numbers(
            #[inline(always)]
            || {
                let number = next;
                next += 1;
                self.fetch::<S, UNIFORM>(at, number, 0)
                    + (self.fetch::<S, UNIFORM>(at, number, 1) * weights.x
                        + self.fetch::<S, UNIFORM>(at, number, 2) * weights.y)
            },
        )
    }

    #[inline(always)]
    fn fetch<S: Simd, const UNIFORM: bool>(&self, at: &Barycentrics, number: usize, row: usize) -> Floats<S> {
        let window = self.rows[number][row].window(at.first);
        if UNIFORM { Floats::from(window[0]) } else { Floats::lookup(window, at.offsets.load()) }
    }
}

impl Corners<4> {
    /// Takes the corners of a batch's triangles in clip space as the values.
    #[allow(unsafe_code, reason = "this crate sees into its own `dispatch!`")]
    pub fn set_positions(&mut self, simd: SimdLevel, triangles: &[Triangles]) {
        dispatch_or_trace!(simd, simd => self.set_positions_with(simd, triangles));
    }

    #[inline(always)]
    fn set_positions_with<S: Simd>(&mut self, _: S, triangles: &[Triangles]) {
        for (packet, triangles) in triangles.iter().enumerate() {
            for (corner, position) in triangles.load::<S>().into_iter().enumerate() {
                self.set(packet * LANES, corner, position);
            }
        }
    }
}

/// Where each of a packet's 16 fragments lies: in which of the batch's triangles, and where in it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Barycentrics {
    /// The weights of the second and third corner, corrected for perspective.
    pub weights: Vec2<Packet>,
    /// Each fragment's column and row in its tile.
    pub pixels: Vec2<Packet>,
    /// How the weights change from one pixel to the next on the right.
    pub per_x: Vec2<Packet>,
    /// How the weights change from one pixel to the next below.
    pub per_y: Vec2<Packet>,
    /// Each fragment's triangle is number `first + offset` of the batch. Offsets are below 16.
    pub offsets: Packet<i32>,
    /// See `offsets`.
    pub first: usize,
    /// Whether every fragment is known to be in triangle `first`. The offsets then mean nothing.
    pub uniform: bool,
    /// The lanes whose triangle faces the eye.
    pub front_facing: u16,
}

impl Barycentrics {
    /// The weights of all three corners.
    #[inline(always)]
    pub fn all_weights<S: Simd>(&self) -> Vec3<Floats<S>> {
        let Vec2 { x: second, y: third } = self.weights.load::<S>();
        Vec3::new((second + third).complement(), second, third)
    }

    /// The `weights` at a fraction of a pixel to the right and down, to first order.
    #[inline(always)]
    pub fn weights_at<S: Simd>(&self, offset: Vec2<Floats<S>>) -> Vec2<Floats<S>> {
        Self::limited(self.weights.load() + self.per_x.load() * offset.x + self.per_y.load() * offset.y)
    }

    /// A pixel's centre may lie outside the triangle that covers one of its samples. Some
    /// extrapolation keeps textures smooth across edges; much of it would invent colours.
    #[inline(always)]
    pub fn limited<R: Real>(weights: Vec2<R>) -> Vec2<R> {
        weights.clamp(-1.0, 2.0)
    }

    #[inline(always)]
    fn check<S: Simd>(&self) {
        check_inlining::<S>();
        assert!(self.first < BATCH * LANES, "a batch has no such triangle");
    }
}
