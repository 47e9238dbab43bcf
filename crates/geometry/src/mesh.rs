//! Indexed meshes of triangles, lines or points.

use std::fmt;
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use rastrum_math::TangentBasis;
use rastrum_math::nalgebra::{Point2, Point3, Vector3, Vector4};
use rastrum_math::trace::Shared;

use crate::vertices::Copies;
use crate::{Clusters, MeshError};

/// What a mesh's indices describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topology {
    /// One index each.
    Points,
    /// Two indices each.
    Lines,
    /// Three indices each, counter-clockwise seen from the front.
    Triangles,
}

impl Topology {
    /// The number of indices in one primitive.
    pub const fn indices_per_primitive(self) -> usize {
        self as usize + 1
    }
}

/// One value per vertex, or none at all. Clones share the values.
#[derive(Clone)]
pub(crate) struct Attribute<T>(Option<Arc<Vec<T>>>);

impl<T: Pod> Attribute<T> {
    pub const ABSENT: Self = Self(None);
    /// Every value is loaded as four numbers, so the last needs something after it.
    const PADDING: usize = Mesh::SPARE_BYTES.div_ceil(size_of::<T>());

    fn new(mut values: Vec<T>) -> Self {
        values.reserve_exact(Self::PADDING);
        values.extend(std::iter::repeat_n(T::zeroed(), Self::PADDING));
        Self(Some(Arc::new(values)))
    }

    pub fn values(&self) -> Option<&[T]> {
        self.0.as_ref().map(|values| &values[..values.len() - Self::PADDING])
    }

    pub fn shared(&self) -> Option<Shared<'_>>
    where
        T: Send + Sync,
    {
        self.0.as_ref().map(|values| Shared::new(values, values))
    }

    /// All components, followed by the padding.
    #[inline(always)]
    pub fn padded(&self) -> Option<&[f32]> {
        self.0.as_ref().map(|values| bytemuck::cast_slice(values))
    }
}

/// Vertices, and the primitives that join them.
///
/// Indices are always in range and every attribute has one value per vertex. Clones are cheap.
#[derive(Clone)]
pub struct Mesh {
    topology: Topology,
    pub(crate) indices: Attribute<u32>,
    pub(crate) positions: Attribute<Point3<f32>>,
    pub(crate) origin: Vector3<f64>,
    pub(crate) normals: Attribute<Vector3<f32>>,
    pub(crate) tangents: Attribute<Vector4<f32>>,
    pub(crate) tangent_basis: Option<TangentBasis>,
    pub(crate) uvs: [Attribute<Point2<f32>>; 2],
    pub(crate) colors: Attribute<Vector4<f32>>,
    /// Four numbers to a slot.
    pub(crate) attributes: Vec<Attribute<Vector4<f32>>>,
    pub(crate) attribute_channels: usize,
    pub(crate) numbers: Attribute<u32>,
    /// The primitives of the same whole that come before it.
    pub(crate) numbered_before: u32,
    pub(crate) point_radius: Option<f32>,
    /// For each triangle, 1 if its back is never drawn.
    pub(crate) one_sided: Attribute<u32>,
    pub(crate) clusters: Arc<OnceLock<Clusters>>,
    /// The mesh that this is a pose of, whose clusters it refits.
    pub(crate) rest: Option<Arc<Mesh>>,
}

impl Mesh {
    /// A mesh keeps the vectors that it is given, and need not move one that has room for this much more.
    pub const SPARE_BYTES: usize = 16;

    /// The most vertices, and the most primitives, in one mesh.
    pub const MAX_LEN: usize = 500_000_000;

    /// A mesh with positions only. Its triangles are shaded flat.
    pub fn new(
        topology: Topology,
        positions: Vec<Point3<f32>>,
        indices: Vec<u32>,
    ) -> Result<Self, MeshError> {
        let per_primitive = topology.indices_per_primitive();
        if positions.len().max(indices.len() / per_primitive) > Self::MAX_LEN {
            return Err(MeshError::TooLarge);
        }
        if !indices.len().is_multiple_of(per_primitive) {
            return Err(MeshError::PartialPrimitive { indices: indices.len(), per_primitive });
        }
        if let Some(index) = indices.iter().copied().max().filter(|&index| index as usize >= positions.len())
        {
            return Err(MeshError::IndexOutOfRange { index, vertices: positions.len() });
        }
        Ok(Self {
            topology,
            indices: Attribute::new(indices),
            positions: Attribute::new(positions),
            origin: Vector3::zeros(),
            normals: Attribute::ABSENT,
            tangents: Attribute::ABSENT,
            tangent_basis: None,
            uvs: [Attribute::ABSENT; 2],
            colors: Attribute::ABSENT,
            attributes: Vec::new(),
            attribute_channels: 0,
            numbers: Attribute::ABSENT,
            numbered_before: 0,
            point_radius: None,
            one_sided: Attribute::ABSENT,
            clusters: Arc::default(),
            rest: None,
        })
    }

    /// A mesh of triangles with positions only.
    pub fn from_triangles(positions: Vec<Point3<f32>>, triangles: Vec<[u32; 3]>) -> Result<Self, MeshError> {
        Self::new(Topology::Triangles, positions, triangles.into_flattened())
    }

    pub(crate) fn per_vertex<T: Pod>(
        &self,
        name: &'static str,
        values: Vec<T>,
    ) -> Result<Attribute<T>, MeshError> {
        let vertices = self.positions().len();
        if values.len() == vertices {
            Ok(Attribute::new(values))
        } else {
            Err(MeshError::AttributeLength { name, values: values.len(), vertices })
        }
    }

    /// With its vertices moved.
    pub fn with_positions(self, positions: Vec<Point3<f32>>) -> Result<Self, MeshError> {
        Ok(Self {
            positions: self.per_vertex("positions", positions)?,
            clusters: Arc::default(),
            rest: None,
            ..self
        })
    }

    /// One of many poses of this mesh. It is drawn as [`with_positions`](Self::with_positions) is, but is
    /// ready sooner, since it keeps this mesh's triangles in the clusters that they are in.
    pub fn posed(&self, positions: Vec<Point3<f32>>) -> Result<Self, MeshError> {
        let rest = self.rest.clone().unwrap_or_else(|| Arc::new(self.clone()));
        Ok(Self { rest: Some(rest), ..self.clone().with_positions(positions)? })
    }

    /// With a note that its positions were moved closer to zero, and are measured from this point of the
    /// coordinates that it was given in. Only a frame's object coordinates heed it: the transform places the mesh.
    pub fn with_origin(self, origin: Vector3<f64>) -> Self {
        Self { origin, ..self }
    }

    /// The point from [`with_origin`](Self::with_origin).
    pub fn origin(&self) -> Vector3<f64> {
        self.origin
    }

    /// With other primitives between the same vertices.
    pub fn with_indices(&self, indices: Vec<u32>) -> Result<Self, MeshError> {
        self.rebuilt(indices, &Copies(Vec::new()))
    }

    /// With vertex normals. Where one is zero, the face's own normal stands in.
    pub fn with_normals(self, normals: Vec<Vector3<f32>>) -> Result<Self, MeshError> {
        Ok(Self { normals: self.per_vertex("normals", normals)?, ..self })
    }

    /// Without normals and tangents, and so shaded flat.
    pub fn without_normals(self) -> Self {
        Self { normals: Attribute::ABSENT, tangents: Attribute::ABSENT, tangent_basis: None, ..self }
    }

    /// With tangents as glTF has them: xyz points along +u, and `w · (normal × tangent)` along −v,
    /// which is up in the image.
    pub fn with_tangents(self, tangents: Vec<Vector4<f32>>) -> Result<Self, MeshError> {
        Ok(Self { tangents: self.per_vertex("tangents", tangents)?, tangent_basis: None, ..self })
    }

    /// With texture coordinates in set 0 or 1. (0, 0) is the top left of an image.
    pub fn with_uvs(mut self, set: usize, uvs: Vec<Point2<f32>>) -> Result<Self, MeshError> {
        let attribute = self.per_vertex("texture coordinates", uvs)?;
        *self.uvs.get_mut(set).ok_or(MeshError::UvSet(set))? = attribute;
        Ok(self)
    }

    /// With vertex colours: linear red, green, blue and alpha.
    pub fn with_colors(self, colors: Vec<Vector4<f32>>) -> Result<Self, MeshError> {
        Ok(Self { colors: self.per_vertex("colours", colors)?, ..self })
    }

    /// Without vertex colours.
    pub fn without_colors(self) -> Self {
        Self { colors: Attribute::ABSENT, ..self }
    }

    /// With the number that each primitive has in a larger whole, counted from 0: a file's object whose
    /// faces are shared among meshes by their materials, say. A frame reports these in place of its own count.
    ///
    /// The meshes of the whole that are drawn ahead of this one have `before` primitives.
    pub fn with_primitive_numbers(self, numbers: Vec<u32>, before: u32) -> Result<Self, MeshError> {
        let is_complete = numbers.len() == self.primitive_count();
        MeshError::require(is_complete, "the count of numbers", "that of the primitives")?;
        Ok(Self { numbers: Attribute::new(numbers), numbered_before: before, ..self })
    }

    /// The numbers from [`with_primitive_numbers`](Self::with_primitive_numbers).
    pub fn primitive_numbers(&self) -> Option<&[u32]> {
        self.numbers.values()
    }

    /// The `before` that came with them, or else 0.
    pub fn numbered_before(&self) -> u32 {
        self.numbered_before
    }

    /// What its primitives' numbers count from, where it is drawn after `primitives` others of its object.
    pub fn first_number(&self, primitives: u32) -> u32 {
        // Some of its whole may have been left out.
        primitives.saturating_sub(self.numbered_before)
    }

    pub(crate) fn with_one_sided(self, flags: Vec<bool>) -> Self {
        Self { one_sided: Attribute::new(flags.into_iter().map(u32::from).collect()), ..self }
    }

    /// What the indices describe.
    #[inline]
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The indices of all primitives, one after the other.
    pub fn indices(&self) -> &[u32] {
        self.indices.values().unwrap_or_default()
    }

    /// The number of triangles, lines or points.
    pub fn primitive_count(&self) -> usize {
        self.indices().len() / self.topology.indices_per_primitive()
    }

    /// The number of triangles that are drawn. A line or a point is drawn as two.
    pub fn drawn_triangle_count(&self) -> usize {
        self.primitive_count() * if self.topology == Topology::Triangles { 1 } else { 2 }
    }

    /// The mesh's clusters, which are built on first use.
    #[inline]
    pub fn clusters(&self) -> &Clusters {
        self.clusters.get().unwrap_or_else(|| {
            // Built outside the lock: a thread that waits for rayon may steal a job that asks again.
            let built = Clusters::new(self);
            self.clusters.get_or_init(|| built)
        })
    }

    /// Whether [`clusters`](Self::clusters) has nothing left to do.
    pub fn has_clusters(&self) -> bool {
        self.clusters.get().is_some()
    }

    /// The triangles; none, in a mesh of lines or points.
    pub fn triangles(&self) -> &[[u32; 3]] {
        if self.topology == Topology::Triangles { self.indices().as_chunks().0 } else { &[] }
    }

    /// The position of each vertex.
    pub fn positions(&self) -> &[Point3<f32>] {
        self.positions.values().unwrap_or_default()
    }

    /// The normal of each vertex.
    pub fn normals(&self) -> Option<&[Vector3<f32>]> {
        self.normals.values()
    }

    /// The tangent of each vertex.
    pub fn tangents(&self) -> Option<&[Vector4<f32>]> {
        self.tangents.values()
    }

    /// What the tangents were generated for. Those that were given have no basis, and suit every map.
    pub fn tangent_basis(&self) -> Option<TangentBasis> {
        self.tangent_basis
    }

    /// The texture coordinates of each vertex in a set.
    pub fn uvs(&self, set: usize) -> Option<&[Point2<f32>]> {
        self.uvs.get(set)?.values()
    }

    /// The colour of each vertex.
    pub fn colors(&self) -> Option<&[Vector4<f32>]> {
        self.colors.values()
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "Mesh({} {:?}, {} vertices)",
            self.primitive_count(),
            self.topology,
            self.positions().len()
        )
    }
}
