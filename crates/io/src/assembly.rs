//! What the readers share on the way from numbers to a model.

use std::hash::Hash;

use foldhash::HashMap;
use rastrum_geometry::Mesh;
use rastrum_math::nalgebra::{Point2, Point3, Vector3, Vector4};
use rastrum_math::{Aabb, Rgb, srgb_to_linear, srgb8_to_linear};
use rastrum_scene::{Model, Part, Transform, Trs};
use rastrum_shading::Material;
use rayon::prelude::*;

use crate::context::Context;
use crate::costs::{Meter, allocated_bytes};
use crate::{Cause, text};

/// Where to put the origin of a mesh before its positions are narrowed to `f32`.
///
/// Only a mesh that lies far from the file's origin gets another, so that most keep their numbers.
pub(crate) fn origin_for(bounds: Aabb) -> Vector3<f64> {
    /// In multiples of the mesh's size. This far out, six of a float's 24 bits would be wasted.
    const FAR: f64 = 64.0;
    let center = bounds.center().coords;
    let is_far =
        !bounds.is_empty() && center.amax() > FAR * bounds.size().max() && center.amax() < f32::MAX.into();
    if is_far { center } else { Vector3::zeros() }
}

/// Adds a node that draws parts whose positions are measured from `origin`.
pub(crate) fn add_object(
    model: &mut Model,
    name: &str,
    mut parts: Vec<Part>,
    origin: Vector3<f64>,
    context: &Context,
) -> Result<(), Cause> {
    text::check_name("an object", name, context);
    context.charge::<u8>(name.len())?;
    for part in parts.iter_mut().filter(|part| part.mesh.origin() != origin) {
        part.mesh = Mesh::clone(&part.mesh).with_origin(origin).into();
    }
    model.add(name, parts).transform = Transform::Trs(Trs { translation: origin, ..Trs::default() });
    Ok(())
}

/// For a mesh that has no material. These formats do not keep to one winding.
pub fn default_material(has_colors: bool) -> Material {
    let plain = Material { double_sided: true, ..Material::default() };
    if has_colors { Material { base_color: Rgb::WHITE.into(), ..plain } } else { plain }
}

/// From coordinates whose v runs up the image.
pub(crate) fn flipped_uv(u: f64, v: f64) -> Point2<f32> {
    Point2::new(u, 1.0 - v).cast()
}

/// Exporters write NaN for the normal of a face without area. Zero stands for the face's own.
pub(crate) fn usable_normal(normal: [f64; 3]) -> Vector3<f32> {
    let normal = Vector3::from(normal).cast::<f32>();
    if normal.iter().all(|value| value.is_finite()) { normal } else { Vector3::zeros() }
}

/// Turns sRGB colours, whose channels run to 1 or else to 255, into linear ones that run to 1.
pub(crate) fn decode_colors(colors: &mut [Vector4<f32>]) {
    // Filters and rounding can take a channel a little past 1.
    let passes_one = |value: &f32| (2.0..f32::INFINITY).contains(value);
    let all = colors.par_iter().with_min_len(1 << 14);
    let scale = if all.clone().any(|color| color.xyz().iter().any(passes_one)) { 1.0 } else { 255.0 };
    let full_alpha = if all.any(|color| passes_one(&color.w)) { 255.0 } else { 1.0 };

    let decode = |value: f32| {
        let exact = value * scale;
        let code = (exact + 0.5) as u8;
        // Nearly all colours were bytes once, and a table is far faster than the curve.
        let is_between_codes = (exact - f32::from(code)).abs() > 0.02 && (0.0..255.0).contains(&exact);
        if is_between_codes { srgb_to_linear(exact / 255.0) } else { srgb8_to_linear(code) }
    };
    colors.par_iter_mut().with_min_len(1 << 14).for_each(|color| {
        let alpha = if color.w >= 0.0 { (color.w / full_alpha).min(1.0) } else { 1.0 };
        *color = color.xyz().map(decode).push(alpha);
    });
}

/// The same for colours that only tint a material. Their alpha has other uses, and a set that is black
/// throughout was never painted.
pub(crate) fn decode_tints(colors: &mut [Vector4<f32>]) {
    decode_colors(colors);
    let is_unset = colors.iter().all(|color| color.xyz() == Vector3::zeros());
    for color in colors {
        *color = if is_unset { Vector4::repeat(1.0) } else { color.xyz().push(1.0) };
    }
}

/// Makes one vertex of all corners that have the same position and the same other attributes.
pub(crate) struct Welder<K> {
    /// The vertex that each position was first used by. Most have no other, and need no hashing.
    first: Vec<u32>,
    others: HashMap<(u32, K), u32>,
    vertices: Vec<(u32, K)>,
    meter: Meter,
    /// The corners since the meter was read.
    unmetered: usize,
}

impl<K: Copy + Eq + Hash> Welder<K> {
    const UNUSED: u32 = u32::MAX;

    pub fn new(positions: usize, context: &Context) -> Result<Self, Cause> {
        Ok(Self {
            first: context.collect(std::iter::repeat_n(Self::UNUSED, positions))?,
            others: HashMap::default(),
            vertices: Vec::new(),
            meter: Meter::default(),
            unmetered: 0,
        })
    }

    /// Adds the vertex of each corner, which is a position and other attributes, to `indices`.
    #[inline]
    pub fn weld(
        &mut self,
        corners: impl Iterator<Item = (u32, K)>,
        indices: &mut Vec<u32>,
        context: &Context,
    ) -> Result<(), Cause> {
        for (position, attributes) in corners {
            indices.push(self.vertex(position, attributes));
            self.unmetered += 1;
            if self.unmetered == Meter::STRIDE {
                self.read_meter(context)?;
            }
        }
        Ok(())
    }

    #[cold]
    fn read_meter(&mut self, context: &Context) -> Result<(), Cause> {
        // While a hash table doubles, it and its copy have about four places for each entry.
        let hashed = 4 * self.others.len() * size_of::<((u32, K), u32)>();
        self.unmetered = 0;
        self.meter.read(allocated_bytes(&self.vertices) + hashed, context)
    }

    #[inline(always)]
    fn vertex(&mut self, position: u32, attributes: K) -> u32 {
        let first = self.first[position as usize];
        match self.vertices.get(first as usize) {
            Some((_, known)) if *known == attributes => first,
            Some(_) => self.other_vertex(position, attributes),
            None => {
                let next = self.vertices.len() as u32;
                self.first[position as usize] = next;
                self.vertices.push((position, attributes));
                next
            }
        }
    }

    /// One that is not the first at its position.
    #[inline(never)]
    fn other_vertex(&mut self, position: u32, attributes: K) -> u32 {
        *self.others.entry((position, attributes)).or_insert_with(|| {
            self.vertices.push((position, attributes));
            self.vertices.len() as u32 - 1
        })
    }

    /// Hands over the vertices, and starts another mesh on the same positions.
    pub fn finish(&mut self, context: &Context) -> Result<Vec<(u32, K)>, Cause> {
        self.read_meter(context)?;
        self.meter = Meter::default();
        self.vertices.iter().for_each(|&(position, _)| self.first[position as usize] = Self::UNUSED);
        self.others = HashMap::default();
        Ok(std::mem::take(&mut self.vertices))
    }
}

/// A position measured from `origin`, in single precision.
#[inline]
pub(crate) fn narrowed(position: Point3<f64>, origin: &Vector3<f64>) -> Point3<f32> {
    (position - origin).cast()
}
