//! The edits of one mesh.

use std::f32::consts::PI;

use rastrum_geometry::{Mesh, MeshError};
use rastrum_math::nalgebra::{Point2, Point3};
use rastrum_math::{LANES, Packet, Rgba, SimdLevel, Vec3};
use rastrum_shading::Map;
use rastrum_texture::{Filter, Footprint, Lookups, Sampler};

use super::Edits;
use super::error::Error;

/// How many triangles a displaced scene is cut into at most, unless a number of levels is given.
const DISPLACED_TRIANGLES: u64 = 1 << 19;

impl Edits {
    /// How often a scene of so many triangles is subdivided. All meshes alike, so that they still meet.
    pub(super) fn levels(&self, triangles: u64) -> Result<u32, Error> {
        let fitting = (DISPLACED_TRIANGLES / triangles.max(1)).max(1).ilog(4);
        let levels = self.subdivisions.unwrap_or(if self.displacement.is_some() { fitting } else { 0 });
        let triangles = triangles.saturating_mul(4_u64.saturating_pow(levels));
        if levels > 0 && triangles > Mesh::MAX_GENERATED_TRIANGLES as u64 {
            return Err(MeshError::TooFine { triangles }.into());
        }
        Ok(levels)
    }

    /// Whether [`mesh`](Self::mesh) has anything to do.
    pub(super) fn change_meshes(&self) -> bool {
        self.normals.is_some()
            || self.kd.is_some()
            || self.subdivisions.is_some()
            || self.displacement.is_some()
            || self.normal_map.is_some()
    }

    pub(super) fn mesh(&self, own: &Mesh, levels: u32, extent: f32) -> Result<Mesh, Error> {
        let mut mesh = match self.normals {
            Some(Some(weighting)) => {
                own.with_generated_normals(weighting, self.crease_angle.unwrap_or(PI))?
            }
            Some(None) => own.clone().without_normals(),
            None => own.clone(),
        };
        if self.kd.is_some() {
            mesh = mesh.without_colors();
        }
        mesh = mesh.subdivided(levels)?;
        if let Some(relief) = &self.displacement {
            let map = relief.map.map(extent)?;
            let scale = relief.height * extent;
            mesh = mesh.displaced(0, |positions, uvs, heights| {
                let values = self.look_up(&map, positions, uvs);
                for (vertex, height) in heights.iter_mut().enumerate() {
                    *height = scale * values[vertex / LANES].lane(vertex % LANES).r;
                }
            })?;
        }
        if self.normal_map.is_some() && mesh.tangents().is_none() && mesh.uvs(0).is_some() {
            mesh = mesh.with_generated_tangents(0)?;
        }
        Ok(mesh)
    }

    fn look_up(&self, map: &Map, positions: &[Point3<f32>], uvs: &[Point2<f32>]) -> Vec<Rgba<Packet>> {
        let mut lookups = Lookups::new(SimdLevel::best());
        let mut values = vec![Rgba::default(); positions.len().div_ceil(LANES)];
        match map {
            Map::Solid(solid) => {
                let pack = |some: &[Point3<f32>]| Vec3::from_fn(|lane| some[lane % some.len()].coords.into());
                lookups.sample_solid(
                    solid,
                    &positions.chunks(LANES).map(pack).collect::<Vec<_>>(),
                    &mut values,
                );
            }
            Map::Image(image) => {
                let pack = |some: &[Point2<f32>]| {
                    Footprint::from_fn(|lane| Footprint::point(some[lane % some.len()]))
                };
                let sampler = Sampler::new(Filter::Bilinear, self.wrap.unwrap_or_default());
                let footprints: Vec<_> = uvs.chunks(LANES).map(pack).collect();
                lookups.sample(&image.texture, &sampler, &footprints, &mut values);
            }
        }
        values
    }
}
