//! The vertices of a PLY file.

use rastrum_geometry::{Mesh, MeshError, Topology};
use rastrum_math::Aabb;
use rastrum_math::nalgebra::{Point2, Point3, Vector3, Vector4};

use super::colors::{ALPHA, BLUE, Coding, GREEN, RED, SPLAT};
use super::table::{Columns, Row, Table};
use super::values::Values;
use crate::Cause;
use crate::assembly::{flipped_uv, narrowed, origin_for, usable_normal};
use crate::context::Context;
use crate::text::Fault;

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

/// The same, with a splat's numbers in place of the colour.
const SPLAT_COLUMNS: Columns<12, 0> = {
    let mut values = COLUMNS.values;
    [values[8], values[9], values[10], values[11]] = SPLAT;
    Columns { values, lists: [] }
};

/// An attribute that the file lacks is empty.
#[derive(Default)]
pub(super) struct Vertices {
    pub positions: Vec<Point3<f32>>,
    pub normals: Vec<Vector3<f32>>,
    pub uvs: Vec<Point2<f32>>,
    pub colors: Vec<Vector4<f32>>,
    /// Whether the colours are those of Gaussian splats.
    pub are_splats: bool,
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
        let has_normals = has(3..6);
        let has_uvs = has(6..8);
        let coding = Coding::of_channels(table).or(Coding::of_splats(table));
        let are_splats = matches!(coding, Some(Coding::Splats));

        let allocate = || {
            if !has(0..3) {
                return Err(Cause::invalid("the vertices lack x, y or z"));
            }
            let rows = |is_present: bool| if is_present { table.element.rows } else { 0 };
            Ok(Self {
                positions: context.reserve(rows(true))?,
                normals: context.reserve(rows(has_normals))?,
                uvs: context.reserve(rows(has_uvs))?,
                colors: context.reserve(rows(coding.is_some()))?,
                are_splats,
            })
        };
        let mut all = allocate().map_err(Fault::of_file)?;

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
            if let Some(coding) = coding {
                run.colors.push(coding.color(color));
            }
            Ok(())
        };
        let mut bounds = Aabb::EMPTY;
        let columns = if are_splats { &SPLAT_COLUMNS } else { &COLUMNS };
        table.read(columns, context, add, |(run, run_bounds)| {
            bounds = bounds.union(run_bounds);
            all.positions.extend(run.positions);
            all.normals.extend(run.normals);
            all.uvs.extend(run.uvs);
            all.colors.extend(run.colors);
            Ok(())
        })?;
        if let Some(coding) = coding {
            coding.finish(&mut all.colors);
        }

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

    pub fn copy(&self, context: &Context) -> Result<Self, Cause> {
        Ok(Self {
            positions: context.collect(self.positions.iter().copied())?,
            normals: context.collect(self.normals.iter().copied())?,
            uvs: context.collect(self.uvs.iter().copied())?,
            colors: context.collect(self.colors.iter().copied())?,
            are_splats: self.are_splats,
        })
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
