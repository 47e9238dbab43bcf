//! Small groups of neighbouring triangles, which are culled and ordered as one.

use std::fmt;
use std::ops::{Range, RangeInclusive};
use std::sync::{Arc, OnceLock};

use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_math::{Aabb, Floats, LANES, Mask, Packet, Real, Simd, SimdLevel, Vec3, dispatch};
use rayon::prelude::*;

use crate::cones::Cones;
use crate::fetch::{Assembled, prefetch_vertices};
use crate::mesh::Attribute;
use crate::partition::partition;
use crate::{Mesh, Primitives, Topology};

/// The number of triangles in a cluster; the last of a mesh may have fewer.
pub const CLUSTER_SIZE: usize = 64;

pub(crate) const PACKETS: usize = CLUSTER_SIZE / LANES;

/// Above this [looseness](Clusters::looseness), a mesh is always sorted.
const COHERENT: f64 = 12.0;

/// Meshes with this many triangles are tried in both orders, which takes up to a tenth of a millisecond. In file
/// order, the clusters of a round part are often rings, which seldom face away or are hidden as a whole.
const TRIED_BOTH_WAYS: RangeInclusive<usize> = 4 * CLUSTER_SIZE..=64 * CLUSTER_SIZE;

/// Sorting must cut looseness by this factor, since the file's order also keeps neighbours together in a cluster.
const FILE_ORDER_BONUS: f64 = 1.25;

/// The bounds of 16 clusters.
#[derive(Debug)]
pub(crate) struct Group {
    /// Of all 16 together.
    bounds: Aabb,
    pub min: Vec3<Packet>,
    pub max: Vec3<Packet>,
    /// They are found when back faces are first culled, which those of many meshes never are.
    pub cones: OnceLock<Cones>,
    /// The clusters that have any finite corner.
    pub live: u16,
    /// The clusters whose corners are all finite.
    pub finite: u16,
}

/// A mesh's triangles in clusters. Get them from [`Mesh::clusters`].
pub struct Clusters {
    /// The poses of one mesh share it.
    order: Arc<Vec<Primitives>>,
    pub(crate) groups: Vec<Group>,
    bounds: Aabb,
    /// The first group's `finite`, for [`sole_group`](Self::sole_group).
    first_finite: u16,
    /// What cones are found from. Lines and points have none.
    surface: Option<Attribute<Point3<f32>>>,
}

impl fmt::Debug for Clusters {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Clusters({} within {:?})", self.len(), self.bounds)
    }
}

/// The box round the finite vertices that a mesh uses.
fn finite_bounds(mesh: &Mesh) -> Aabb {
    let of_part = |vertices: &[u32]| {
        let positions = vertices.iter().map(|&vertex| mesh.positions()[vertex as usize]);
        let finite = positions.filter(|position| position.iter().all(|value| value.is_finite()));
        finite.map(|position| position.cast()).collect::<Aabb>()
    };
    mesh.indices().par_chunks(1 << 16).map(of_part).reduce(|| Aabb::EMPTY, Aabb::union)
}

impl Clusters {
    pub(crate) fn new(mesh: &Mesh) -> Self {
        // Neighbours mostly stay neighbours as a mesh moves.
        if let Some(rest) = mesh.rest.as_deref().map(Mesh::clusters) {
            let refitted = rest.refitted(mesh);
            // A mesh that was loose at rest gains little from a new sort.
            if refitted.is_coherent() || refitted.looseness() <= 2.0 * rest.looseness() {
                return refitted;
            }
        }

        if Self::looks_shuffled(mesh) {
            return Self::sorted(mesh, &finite_bounds(mesh));
        }
        let count = mesh.drawn_triangle_count();
        let in_file_order = Self::in_order(mesh, count, |index| index as i32);
        if !in_file_order.is_coherent() {
            return Self::sorted(mesh, &in_file_order.bounds);
        }
        if !TRIED_BOTH_WAYS.contains(&count) {
            return in_file_order;
        }
        let sorted = Self::sorted(mesh, &in_file_order.bounds);
        if sorted.looseness() * FILE_ORDER_BONUS < in_file_order.looseness() { sorted } else { in_file_order }
    }

    /// Sorts by median splits. `bounds` is the box round the mesh.
    fn sorted(mesh: &Mesh, bounds: &Aabb) -> Self {
        let count = mesh.drawn_triangle_count();
        let per_primitive = count / mesh.primitive_count();
        let primitives = partition(mesh, bounds, CLUSTER_SIZE / per_primitive);
        Self::in_order(mesh, count, |index| {
            (primitives[index / per_primitive] as usize * per_primitive + index % per_primitive) as i32
        })
    }

    /// Spares a large mesh the clusters in file order. If a sixteenth of them overlap too much, all do.
    fn looks_shuffled(mesh: &Mesh) -> bool {
        const STEP: usize = 16;
        const LEAST_SAMPLED_CLUSTERS: usize = 256;
        let sampled = mesh.drawn_triangle_count() / (STEP * CLUSTER_SIZE);
        let spread =
            |index: usize| (index / CLUSTER_SIZE * STEP * CLUSTER_SIZE + index % CLUSTER_SIZE) as i32;
        sampled >= LEAST_SAMPLED_CLUSTERS
            && !Self::in_order(mesh, sampled * CLUSTER_SIZE, spread).is_coherent()
    }

    fn in_order(mesh: &Mesh, count: usize, triangle: impl Fn(usize) -> i32 + Sync) -> Self {
        // Fresh memory is slow to touch, so all threads do that.
        let blanks = rayon::iter::repeat_n(Primitives::default(), count.div_ceil(LANES));
        let mut order: Vec<_> = blanks.with_min_len(1 << 12).collect();
        let group = |(group, packets): (usize, &mut [Primitives])| {
            for (packet, first) in packets.iter_mut().zip((group * LANES * CLUSTER_SIZE..).step_by(LANES)) {
                packet.numbers =
                    Packet::from_fn(|lane| if first + lane < count { triangle(first + lane) } else { -1 });
            }
            dispatch!(SimdLevel::best(), simd => {
                // In passes of their own, the waits for a large mesh's indices overlap, and so do those for its vertices.
                look_up_vertices(simd, mesh, packets);
                Group::new(simd, mesh, packets)
            })
        };
        // Left to itself, a vector would take room for four groups, and most small meshes have one.
        let mut groups = Vec::with_capacity(order.len().div_ceil(LANES * PACKETS));
        groups.par_extend(order.par_chunks_mut(LANES * PACKETS).with_min_len(8).enumerate().map(group));
        Self::with_groups(mesh, Arc::new(order), groups)
    }

    /// The same clusters, with their bounds in another pose.
    fn refitted(&self, mesh: &Mesh) -> Self {
        let group = |packets| dispatch!(SimdLevel::best(), simd => Group::new(simd, mesh, packets));
        let groups = self.order.par_chunks(LANES * PACKETS).with_min_len(8).map(group).collect();
        Self::with_groups(mesh, self.order.clone(), groups)
    }

    fn with_groups(mesh: &Mesh, order: Arc<Vec<Primitives>>, groups: Vec<Group>) -> Self {
        let surface = (mesh.topology() == Topology::Triangles).then(|| mesh.positions.clone());
        let bounds = groups.iter().map(|group| group.bounds).fold(Aabb::EMPTY, Aabb::union);
        let first_finite = groups.first().map_or(0, |group| group.finite);
        Self { order, groups, bounds, first_finite, surface }
    }

    /// The cones of clusters `16 · group` to `16 · group + 15`, if they are made of triangles.
    #[inline]
    pub(crate) fn cones(&self, group: usize) -> Option<&Cones> {
        let positions = self.surface.as_ref()?;
        let find = || {
            let packets = self.order.chunks(LANES * PACKETS).nth(group).unwrap_or_default();
            Cones::new(positions, packets)
        };
        Some(self.groups[group].cones.get_or_init(find))
    }

    /// The one group, made anew from the bounds of the whole, if there is one cluster.
    ///
    /// Scenes have thousands of such meshes, and waiting for each one's own group takes longer than culling it.
    #[inline(always)]
    pub(crate) fn sole_group(&self) -> Option<Group> {
        let spread = |corner: Point3<f64>| Vec3::from_fn(|_| Vec3::from(corner.coords.cast::<f32>()));
        (self.len() == 1).then(|| Group {
            bounds: self.bounds,
            min: spread(self.bounds.min),
            max: spread(self.bounds.max),
            cones: OnceLock::new(),
            live: u16::from(!self.bounds.is_empty()),
            finite: self.first_finite,
        })
    }

    fn is_coherent(&self) -> bool {
        self.looseness() <= COHERENT
    }

    /// The sum of the clusters' squared diagonals, over that of the whole.
    fn looseness(&self) -> f64 {
        let boxes =
            (0..self.len()).map(|cluster| self.bounds_of(cluster)).filter(|bounds| !bounds.is_empty());
        let sum = boxes.map(|bounds| bounds.size().norm_squared()).sum::<f64>();
        sum / self.bounds.size().norm_squared().max(f64::MIN_POSITIVE)
    }

    /// The number of clusters.
    #[inline]
    pub fn len(&self) -> usize {
        self.order.len().div_ceil(PACKETS)
    }

    /// Whether the mesh has no primitives.
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// A cluster's triangles.
    #[inline]
    pub fn triangles(&self, cluster: usize) -> &[Primitives] {
        &self.order[cluster * PACKETS..self.order.len().min((cluster + 1) * PACKETS)]
    }

    /// The box around the finite vertices in use, and around their discs if they have a radius.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The box around one cluster's finite vertices.
    #[inline]
    pub fn bounds_of(&self, cluster: usize) -> Aabb {
        self.groups[cluster / LANES].bounds_of(cluster % LANES)
    }
}

#[inline(always)]
fn look_up_vertices<S: Simd>(_: S, mesh: &Mesh, order: &mut [Primitives]) {
    for triangles in order {
        *triangles = Primitives::new::<S>(mesh, &triangles.numbers);
    }
}

impl Group {
    #[inline]
    fn bounds_of(&self, lane: usize) -> Aabb {
        Aabb { min: Point3::from(self.min.lane(lane)).cast(), max: Point3::from(self.max.lane(lane)).cast() }
    }

    #[inline(always)]
    fn new<S: Simd>(_: S, mesh: &Mesh, order: &[Primitives]) -> Self {
        let mut group = Self {
            bounds: Aabb::EMPTY,
            min: Vec3::default(),
            max: Vec3::default(),
            cones: OnceLock::new(),
            live: 0,
            finite: 0,
        };
        let radius = mesh.point_radius.unwrap_or_default();
        prefetch_vertices(mesh, order, false);

        for (lane, packets) in order.chunks(PACKETS).enumerate() {
            let mut min = [Floats::<S>::from(f32::INFINITY); 3];
            let mut max = [Floats::<S>::from(f32::NEG_INFINITY); 3];
            let mut all_finite = Mask::<S>::from(true);
            for triangles in packets {
                for position in Assembled::<S>::new(mesh, triangles).positions {
                    let finite = position.x.abs().less(f32::INFINITY)
                        & position.y.abs().less(f32::INFINITY)
                        & position.z.abs().less(f32::INFINITY);
                    all_finite &= finite;
                    for (axis, value) in position.to_array().into_iter().enumerate() {
                        min[axis] = Floats::select(finite, value.min(min[axis]), min[axis]);
                        max[axis] = Floats::select(finite, value.max(max[axis]), max[axis]);
                    }
                }
            }

            group
                .min
                .set_lane(lane, Vec3::new(min[0].smallest(), min[1].smallest(), min[2].smallest()) - radius);
            group
                .max
                .set_lane(lane, Vec3::new(max[0].largest(), max[1].largest(), max[2].largest()) + radius);
            group.live |= u16::from(group.min.x[lane].is_finite()) << lane;
            group.finite |= u16::from(all_finite.all()) << lane;
            group.bounds = group.bounds.union(group.bounds_of(lane));
        }
        group
    }
}

impl Mesh {
    /// How far the finite vertices in use reach along a direction: their largest dot product with
    /// it, or `known` if that is larger. Only the clusters that could beat `known` are read.
    pub fn reach(&self, direction: &Vector3<f64>, known: f64) -> f64 {
        let clusters = self.clusters();
        let limit = |bounds: Aabb| match bounds.is_empty() {
            true => f64::NEG_INFINITY,
            false => direction
                .component_mul(&bounds.min.coords)
                .sup(&direction.component_mul(&bounds.max.coords))
                .sum(),
        };
        if limit(clusters.bounds) <= known {
            return known;
        }
        let radius = self.point_radius.map_or(0.0, |radius| f64::from(radius) * direction.norm());
        let of_cluster = |best: f64, cluster: usize| {
            let vertices = clusters
                .triangles(cluster)
                .iter()
                .flat_map(|packet| &packet.vertices)
                .flat_map(|corner| &corner.0);
            let reaches = vertices
                .map(|&vertex| direction.dot(&self.positions()[vertex as usize].coords.cast()) + radius);
            reaches.filter(|reach| reach.is_finite()).fold(best, f64::max)
        };
        let of_group = |best: f64, group: usize| {
            let own = group * LANES..clusters.len().min((group + 1) * LANES);
            search(own, best, |cluster| limit(clusters.bounds_of(cluster)), of_cluster)
        };
        search(0..clusters.groups.len(), known, |group| limit(clusters.groups[group].bounds), of_group)
    }
}

/// Has each of some parts improve on the best so far, the likeliest first, while its limit leaves room for that.
fn search(
    parts: Range<usize>,
    known: f64,
    limit: impl Fn(usize) -> f64,
    improve: impl Fn(f64, usize) -> f64,
) -> f64 {
    let mut likely: Vec<_> =
        parts.map(|part| (limit(part), part)).filter(|&(limit, _)| limit > known).collect();
    likely.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    likely
        .into_iter()
        .fold(known, |best, (limit, part)| if limit > best { improve(best, part) } else { best })
}
