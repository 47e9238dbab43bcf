//! The vertices of a PLY file.

use rastrum_geometry::{Mesh, MeshError, Topology};
use rastrum_math::Aabb;
use rastrum_math::nalgebra::{Point2, Point3, Vector3, Vector4};

use super::header::Scalar;
use super::table::{Columns, Row, Table};
use super::values::Values;
use crate::Cause;
use crate::assembly::{decode_colors, flipped_uv, narrowed, origin_for, usable_normal};
use crate::context::Context;
use crate::text::Fault;

pub(super) const RED: &[&str] = &["red", "r", "diffuse_red"];
pub(super) const GREEN: &[&str] = &["green", "g", "diffuse_green"];
pub(super) const BLUE: &[&str] = &["blue", "b", "diffuse_blue"];
pub(super) const ALPHA: &[&str] = &["alpha", "a", "diffuse_alpha"];

#[rustfmt::skip]
const COLUMNS: Columns<12, 0> = Columns {
    values: [
        &["x"], &["y"], &["z"],
        &["nx", "normal_x"], &["ny", "normal_y"], &["nz", "normal_z"],
        &["s", "u", "texture_u", "texture_s"], &["t", "v", "texture_v", "texture_t"],
        RED, GREEN, BLUE, ALPHA,
    ],
    lists: [],
};

/// What brings the colours of a table to a scale of 0 to 1, if it has any. Floats may run to 255.
pub(super) fn color_scale<'a>(table: &Table<'a, impl Values<'a>>) -> Option<f64> {
    Some(match table.scalar(GREEN).and(table.scalar(BLUE)).and(table.scalar(RED))? {
        Scalar::F32 | Scalar::F64 => 1.0,
        Scalar::U16 => 1.0 / 65535.0,
        _ => 1.0 / 255.0,
    })
}

/// An attribute that the file lacks is empty.
#[derive(Clone, Default)]
pub(super) struct Vertices {
    pub positions: Vec<Point3<f32>>,
    pub normals: Vec<Vector3<f32>>,
    pub uvs: Vec<Point2<f32>>,
    pub colors: Vec<Vector4<f32>>,
}

impl Vertices {
    /// The vertices, and the point that their positions are measured from.
    pub fn read<'a>(
        table: &Table<'a, impl Values<'a>>,
        context: &Context,
    ) -> Result<(Self, Vector3<f64>), Fault> {
        let has = |columns: std::ops::Range<usize>| {
            COLUMNS.values[columns].iter().all(|names| table.scalar(names).is_some())
        };
        let (has_normals, has_uvs, color_scale) = (has(3..6), has(6..8), color_scale(table));
        let allocate = || {
            if !has(0..3) {
                return Err(Cause::invalid("the vertices lack x, y or z"));
            }
            let rows = |is_present: bool| if is_present { table.element.rows } else { 0 };
            Ok(Self {
                positions: context.reserve(rows(true))?,
                normals: context.reserve(rows(has_normals))?,
                uvs: context.reserve(rows(has_uvs))?,
                colors: context.reserve(rows(color_scale.is_some()))?,
            })
        };
        let mut all = allocate().map_err(|cause| Fault::new(0, cause))?;

        let add = |(run, bounds): &mut (Self, Aabb), row: &Row<12, 0>| {
            let [x, y, z, nx, ny, nz, u, v, color @ ..] = row.values;
            let position = Point3::new(x, y, z);
            run.positions.push(position.cast());
            if (x + y + z).is_finite() {
                *bounds = bounds.union(Aabb { min: position, max: position });
            }
            if has_normals {
                run.normals.push(usable_normal([nx, ny, nz]));
            }
            if has_uvs {
                run.uvs.push(flipped_uv(u, v));
            }
            if let Some(scale) = color_scale {
                run.colors.push((Vector4::from(color) * scale).cast());
            }
            Ok(())
        };
        let mut bounds = Aabb::EMPTY;
        table.read(&COLUMNS, context, add, |(run, run_bounds)| {
            bounds = bounds.union(run_bounds);
            all.positions.extend(run.positions);
            all.normals.extend(run.normals);
            all.uvs.extend(run.uvs);
            all.colors.extend(run.colors);
            Ok(())
        })?;
        decode_colors(&mut all.colors);

        // Reading the rare distant mesh twice spares all others a copy in double precision.
        let origin = origin_for(bounds);
        if origin != Vector3::zeros() {
            all.positions.clear();
            let add = |run: &mut Vec<_>, Row { values: [x, y, z, ..], .. }: &Row<12, 0>| {
                run.push(narrowed(Point3::new(*x, *y, *z), &origin));
                Ok(())
            };
            table.read(&COLUMNS, context, add, |run| {
                all.positions.extend(run);
                Ok(())
            })?;
        }
        Ok((all, origin))
    }

    pub fn into_mesh(self, topology: Topology, indices: Vec<u32>) -> Result<Mesh, MeshError> {
        let mut mesh = Mesh::new(topology, self.positions, indices)?;
        // MeshLab writes zeros where it has no normals.
        if self.normals.iter().any(|normal| *normal != Vector3::zeros()) {
            mesh = mesh.with_normals(self.normals)?;
        }
        if !self.uvs.is_empty() {
            mesh = mesh.with_uvs(0, self.uvs)?;
        }
        if !self.colors.is_empty() {
            mesh = mesh.with_colors(self.colors)?;
        }
        Ok(mesh)
    }
}
