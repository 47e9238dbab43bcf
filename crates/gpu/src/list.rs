//! A picture's draws, each with its traced functions. Objects that are alike share a recording.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use rastrum_geometry::{ClusterExtents, Topology};
use rastrum_math::trace::Resident;
use rastrum_pipeline::plan::Draw;
use rastrum_pipeline::{Layer, PassPicture};
use rastrum_raster::Cull;
use rastrum_scene::{Appearance, Object};

use crate::GpuError;
use crate::depth::DepthScale;
use crate::functions::{Scratch, TRANSFORM_WORDS, fragment, truth, vertex};
use crate::linker::{Function, Linker};
use crate::recordings::{Recordings, VertexLikeness};
use crate::rehearsal::rehearse;

/// Those that `wgsl/common.wgsl` names, and the transforms.
pub const DRAW_WORDS: usize = 12 + TRANSFORM_WORDS;

/// Vertices are counted in 32 bits.
const MOST_TRIANGLES: u32 = u32::MAX / 3;

/// A draw with its functions.
pub struct Entry {
    pub draw: Draw,
    /// There are none if it is culled.
    pub ids: Range<u32>,
    pub place: Function,
    pub corners: Option<Function>,
    pub coverage: Option<Function>,
    pub shade: Option<Function>,
    pub measure: Option<Function>,
}

impl Entry {
    /// What the GPU reads of it.
    pub fn words(&self, picture: &PassPicture, depths: DepthScale, batch: u32) -> impl Iterator<Item = u32> {
        let uniforms = |function: Option<Function>| function.map_or(0, |function| function.uniforms);
        let mut words = vec![
            self.ids.start,
            batch,
            self.draw.mirrored.into(),
            picture.culler.object(&self.draw).id,
            picture.first_numbers[self.draw.object],
            self.place.uniforms,
            uniforms(self.corners),
            uniforms(self.coverage),
            uniforms(self.measure),
        ];
        words.extend(depths.words());
        words.extend(
            picture.culler.vertex_input(&self.draw).transforms.entries_mut().map(|entry| entry.to_bits()),
        );
        assert_eq!(words.len(), DRAW_WORDS);
        words.into_iter()
    }
}

/// What, besides the pass, a recording depends on.
#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    Vertices(VertexLikeness),
    /// The material's address, and what its shader knows of the mesh.
    Material(usize, [bool; 4], Option<(usize, [i32; 2], bool)>, u32),
    /// The object's place in the scene, where it shares with no other.
    Object(usize),
}

pub struct Lister<'a, 'r> {
    picture: &'a PassPicture<'a>,
    linker: &'a mut Linker<'r>,
    recordings: &'a mut Recordings,
    depths: DepthScale,
    lights: Vec<Resident>,
    known: HashMap<(&'static str, Likeness), Function>,
    next_id: u32,
}

impl<'a, 'r> Lister<'a, 'r> {
    pub fn new(
        picture: &'a PassPicture,
        linker: &'a mut Linker<'r>,
        recordings: &'a mut Recordings,
        depths: DepthScale,
    ) -> Result<Self, GpuError> {
        let lights = linker.place(picture.lighting.tables())?;
        Ok(Self { picture, linker, recordings, depths, lights, known: HashMap::default(), next_id: 0 })
    }

    /// The next entry. It is `shaded`, or else measured for some `layers`, of which there may be none.
    pub fn entry(&mut self, draw: &Draw, shaded: bool, layers: &[(Layer, usize)]) -> Result<Entry, GpuError> {
        let Self { picture, depths, .. } = *self;
        let mesh = picture.culler.mesh(draw);
        // A draw that is culled is still traced, so that nothing is compiled or uploaded when it comes into view.
        let triangles = if is_in_view(picture, draw) { mesh.drawn_triangle_count() } else { 0 };
        let end = u64::from(self.next_id) + triangles as u64;
        GpuError::unless_within("the triangles", end, MOST_TRIANGLES.into())?;
        let ids = std::mem::replace(&mut self.next_id, end as u32)..end as u32;

        let place = self.of_vertices("place", draw, &mut |scratch| vertex::place(picture, draw, scratch))?;
        let mut entry =
            Entry { draw: *draw, ids, place, corners: None, coverage: None, shade: None, measure: None };
        let discards = draw.traits.discards || mesh.point_radius().is_some();
        if shaded || discards {
            let body = &mut |scratch: &mut _| vertex::corners(picture, draw, scratch);
            entry.corners = Some(self.of_vertices("corners", draw, body)?);
        }
        if discards {
            let body = &mut |scratch: &mut _| fragment::coverage(picture, draw, scratch);
            entry.coverage = Some(self.of_fragments("coverage", draw, body)?);
        }
        if shaded {
            let body = &mut |scratch: &mut _| fragment::shade(picture, draw, scratch);
            entry.shade = Some(self.of_fragments("shade", draw, body)?);
        }
        if !layers.is_empty() {
            let body = &mut |scratch: &mut _| truth::measure(picture, draw, depths, layers, scratch);
            entry.measure = Some(self.of_truth(draw, body)?);
        }
        self.rehearse_once(&entry)?;
        Ok(entry)
    }

    /// Rehearses a user's program, unless one of its name has passed with the same graphs on as fine a mesh.
    fn rehearse_once(&mut self, entry: &Entry) -> Result<(), GpuError> {
        let object = self.picture.culler.object(&entry.draw);
        if object.appearance.material().is_some() {
            return Ok(());
        }
        let functions = [Some(entry.place), entry.corners, entry.coverage, entry.shade];
        let shapes = functions.iter().flatten().map(|function| function.code.shape).collect();
        // A flat wall may hide what a finer mesh shows.
        let fineness = object.mesh.drawn_triangle_count().checked_ilog2();
        let key = (blame(object), shapes, fineness);
        if !self.linker.gpu.kept().rehearsed.contains(&key) {
            rehearse(self.picture, &entry.draw, entry.shade.is_some(), self.linker.scratch)
                .map_err(|cause| GpuError::Untraceable { shader: blame(object), cause })?;
            self.linker.gpu.kept().rehearsed.insert(key);
        }
        Ok(())
    }

    fn vertex_likeness(&self, draw: &Draw) -> Likeness {
        match vertex::is_shared(self.picture, draw) {
            true => Likeness::Vertices(VertexLikeness::of(self.picture, draw)),
            false => Likeness::Object(draw.object),
        }
    }

    fn of_vertices(
        &mut self,
        name: &'static str,
        draw: &Draw,
        body: &mut dyn FnMut(&mut Scratch),
    ) -> Result<Function, GpuError> {
        let object = self.picture.culler.object(draw);
        let key = (name, self.vertex_likeness(draw));
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }

        let mut trace = |linker: &mut Linker| {
            let resident = linker.place(object.mesh.tables())?;
            linker.trace(name, &resident, &|| blame(object), body)
        };
        let recorded = match key.1 {
            Likeness::Vertices(likeness) => {
                self.recordings.recall(name, likeness, &object.mesh, || trace(self.linker))?
            }
            _ => &trace(self.linker)?,
        };
        self.linker.hold(object.mesh.clone());
        Ok(*self.known.entry(key).or_insert(self.linker.link(recorded)?))
    }

    /// For optical flow, the function also reads the mesh that the object had before.
    fn of_truth(&mut self, draw: &Draw, body: &mut dyn FnMut(&mut Scratch)) -> Result<Function, GpuError> {
        let object = self.picture.culler.object(draw);
        let earlier = self.picture.motion.map(|motion| motion.counterpart(draw.object));
        let likeness =
            if earlier.is_some() { Likeness::Object(draw.object) } else { self.vertex_likeness(draw) };
        let key = ("measure", likeness);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let meshes = [object].into_iter().chain(earlier).flat_map(|object| object.mesh.tables());
        let resident = self.linker.place(meshes)?;
        let function = self.linker.record(key.0, &resident, &|| blame(object), body)?;
        Ok(*self.known.entry(key).or_insert(function))
    }

    fn of_fragments(
        &mut self,
        name: &'static str,
        draw: &Draw,
        body: &mut dyn FnMut(&mut Scratch),
    ) -> Result<Function, GpuError> {
        let object = self.picture.culler.object(draw);
        let likeness = match &object.appearance {
            Appearance::Material(material) if object.mesh.point_radius().is_none() => {
                let shader = object.material_shader(material, self.picture.settings.overrides);
                let is_surface = object.mesh.topology() == Topology::Triangles;
                let flags = [shader.vertex_colors, shader.has_normals, draw.is_inked, is_surface];
                let basis = shader.tangent_basis.map(|basis| (basis.uv_set, basis.right, basis.is_mirrored));
                Likeness::Material(Arc::as_ptr(material).addr(), flags, basis, shader.scale.to_bits())
            }
            _ => Likeness::Object(draw.object),
        };

        let key = (name, likeness);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let function = self.linker.record(name, &self.lights, &|| blame(object), body)?;
        Ok(*self.known.entry(key).or_insert(function))
    }
}

/// Where each group of a draw's clusters may show. Back faces count, which spares making the clusters' cones.
pub fn extents(picture: &PassPicture, draw: &Draw) -> impl Iterator<Item = Option<ClusterExtents>> {
    let mut draw = *draw;
    draw.cull = Cull::None;
    let groups = 0..picture.culler.mesh(&draw).clusters().group_count();
    groups.map(move |group| picture.culler.clusters(&draw, group))
}

/// Whether any of its clusters may reach into the frustum.
fn is_in_view(picture: &PassPicture, draw: &Draw) -> bool {
    extents(picture, draw).any(|extents| extents.is_none_or(|extents| extents.visible != 0))
}

fn blame(object: &Object) -> String {
    match &object.appearance {
        Appearance::Material(material) => format!("of the material {:?}", material.name),
        Appearance::Program(program) => format!("{program:?}"),
    }
}
