//! Primitive assembly: from the numbers of triangles to those of their vertices.

use rastrum_math::{Ints, Packet, Real, Simd, SimdLevel, dispatch_or_trace, gather4, prefetch};

use crate::{Mesh, Topology};

/// The indices of so many triangles stay in the second-level cache.
const FITS_IN_CACHE: usize = 1 << 16;

/// Up to 16 triangles of a mesh. A line or a point is two triangles, which the vertex stage widens.
#[derive(Clone, Copy, Debug, Default)]
pub struct Primitives {
    /// Each triangle's number in the mesh; negative for an empty lane.
    pub numbers: Packet<i32>,
    /// The vertices at its three corners. An empty lane repeats the first lane's. The vertex stage panics
    /// at one that the mesh does not have.
    pub vertices: [Packet<i32>; 3],
}

impl Primitives {
    #[inline(always)]
    pub(crate) fn new<S: Simd>(mesh: &Mesh, numbers: &Packet<i32>) -> Self {
        let triangles = Ints::select(numbers.load::<S>().less(0), numbers[0].into(), numbers.load());
        let start = match mesh.topology() {
            Topology::Triangles => triangles + triangles + triangles,
            Topology::Lines => triangles & !1,
            Topology::Points => triangles >> 1,
        };
        let [a, b, c, _] = gather4(mesh.indices.padded().unwrap_or_default(), start);
        let [a, b, c] = [a.to_bits(), b.to_bits(), c.to_bits()];
        let [a, b, c] = match mesh.topology() {
            Topology::Triangles => [a, b, c],
            Topology::Lines => [a, b, Ints::select((triangles & 1).equals(0), b, a)],
            Topology::Points => [a; 3],
        };
        Self { numbers: *numbers, vertices: [a.store(), b.store(), c.store()] }
    }
}

/// Looks up the vertices of some triangles, in place of what `output` held.
pub fn assemble(simd: SimdLevel, mesh: &Mesh, numbers: &[Packet<i32>], output: &mut Vec<Primitives>) {
    #[inline(always)]
    fn all<S: Simd>(_: S, mesh: &Mesh, numbers: &[Packet<i32>], output: &mut Vec<Primitives>) {
        if !S::IS_TRACED && mesh.topology() == Topology::Triangles && mesh.primitive_count() > FITS_IN_CACHE {
            // Asked for all at once, the waits for memory overlap.
            for number in numbers.iter().flat_map(|packet| packet.0) {
                prefetch(mesh.triangles(), number as usize);
            }
        }
        for numbers in numbers {
            output.push(Primitives::new::<S>(mesh, numbers));
        }
    }
    output.clear();
    dispatch_or_trace!(simd, simd => all(simd, mesh, numbers, output));
}
