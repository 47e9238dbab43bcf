//! An object as a pass draws it.

use rastrum_geometry::{
    CLUSTER_SIZE, PlainVertexShader, Primitives, SurfaceVertexShader, Topology, Transforms, VertexInput,
    VertexStage,
};
use rastrum_math::{Triangles, Vec2};
use rastrum_raster::{Cull, Group, ScreenTriangles, Winding};
use rastrum_scene::{Appearance, Camera, Scene};
use rastrum_shading::{FragmentShader, FragmentStage, MipLevelShader, Traits, Transparency};
use rayon::prelude::*;

use super::{Pass, Selection};
use crate::{Error, Frequency};

const OBJECTS_PER_JOB: usize = 512;

/// Gives every triangle of a scene an ID. Each object starts on a whole cluster, so that an ID
/// leads to its object in one step.
#[derive(Default)]
pub struct DrawList {
    /// For each object, and once more for the end.
    first_clusters: Vec<u32>,
    objects_of_clusters: Vec<u32>,
    /// For each object: the triangles that are drawn, and the primitives.
    counts: Vec<[usize; 2]>,
    /// For each object, the primitives of the objects just before it that have its ID.
    pub primitives_before: Vec<u32>,
}

impl DrawList {
    pub fn fill(&mut self, scene: &Scene) -> Result<(), Error> {
        // Each mesh is a wait for memory, which threads can share.
        let counts = scene.objects.par_iter().with_min_len(OBJECTS_PER_JOB);
        counts
            .map(|object| [object.mesh.drawn_triangle_count(), object.mesh.primitive_count()])
            .collect_into_vec(&mut self.counts);
        self.first_clusters.clear();
        self.objects_of_clusters.clear();
        self.primitives_before.clear();
        let mut run = (0, 0);
        for (index, (object, [triangles, primitives])) in scene.objects.iter().zip(&self.counts).enumerate() {
            let first = self.objects_of_clusters.len();
            let end = first + triangles.div_ceil(CLUSTER_SIZE);
            if end * CLUSTER_SIZE >= i32::MAX as usize {
                return Err(Error::TooManyTriangles);
            }
            self.first_clusters.push(first as u32);
            self.objects_of_clusters.resize(end, index as u32);
            let before = if run.0 == object.id { run.1 } else { 0 };
            self.primitives_before.push(before);
            run = (object.id, before + *primitives as u32);
        }
        self.first_clusters.push(self.objects_of_clusters.len() as u32);
        Ok(())
    }

    pub fn cluster_count(&self) -> usize {
        self.objects_of_clusters.len()
    }

    #[inline(always)]
    pub fn group_of(&self, id: i32) -> Group {
        let index = self.objects_of_clusters[id as usize / CLUSTER_SIZE] as usize;
        let first_id = |object: usize| (self.first_clusters[object] as usize * CLUSTER_SIZE) as i32;
        Group { index, ids: first_id(index)..first_id(index + 1) }
    }
}

/// Distances along the view axis that the boxes of all objects lie between.
pub fn span(scene: &Scene, camera: &Camera) -> [f64; 2] {
    if camera.near.is_some() && camera.far.is_some() {
        return [0.0; 2];
    }
    let (forward, eye) = (camera.forward(), camera.eye().coords);
    const NONE: [f64; 2] = [f64::INFINITY, f64::NEG_INFINITY];
    let spans = scene.objects.par_iter().with_min_len(OBJECTS_PER_JOB).map(|object| {
        let (bounds, along) = match object.moved_bounds() {
            Some(bounds) => (bounds, forward.push(0.0)),
            None => (
                object.mesh.clusters().bounds(),
                object.transform.matrix().fixed_rows::<3>(0).tr_mul(&forward),
            ),
        };
        let [low, high] = [bounds.min, bounds.max].map(|corner| along.xyz().component_mul(&corner.coords));
        let span = [low.inf(&high), low.sup(&high)].map(|terms| terms.sum() + along.w - forward.dot(&eye));
        if span.iter().all(|distance| distance.is_finite()) { span } else { NONE }
    });
    spans.reduce(|| NONE, |a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// What one pass has worked out about an object.
#[derive(Clone, Copy)]
pub struct Draw {
    pub object: usize,
    pub first_id: i32,
    pub traits: Traits,
    pub cull: Cull,
    /// Whether its front faces are clockwise in the picture.
    pub mirrored: bool,
    transforms: Transforms,
    /// Whether its shader reads only the position and the normal.
    pub is_plain: bool,
    tangent_set: Option<usize>,
}

impl Draw {
    /// There is no draw for an object that the pass leaves out.
    pub fn new(pass: &Pass, group: &Group) -> Result<Option<Self>, Error> {
        let object = &pass.scene.objects[group.index];
        let (mut traits, is_plain, tangent_set, casts_shadows) = match &object.appearance {
            Appearance::Material(material) => {
                material
                    .validate()
                    .map_err(|cause| Error::Material { name: material.name.clone(), cause })?;
                let shader = object.material_shader(material, pass.settings.overrides);
                (shader.traits(), shader.is_plain(), shader.tangent_set(), shader.casts_shadows())
            }
            Appearance::Program(program) => (program.fragment().stage_traits(), false, None, true),
        };
        let is_surface = object.mesh.topology() == Topology::Triangles;
        if pass.selection != Selection::All && !(casts_shadows && is_surface) {
            return Ok(None);
        }
        let shows_levels = pass.settings.mip_levels && object.appearance.material().is_some();
        if !pass.outputs.any_color() || shows_levels {
            (traits.transparency, traits.tone_mapped) = (Transparency::Opaque, false);
        }
        let transforms = pass.view.transforms(&object.transform);
        let has_two_sides = traits.double_sided || pass.selection == Selection::Casters || !is_surface;
        let cull = if has_two_sides { Cull::None } else { Cull::Back };
        let mirrored = transforms.is_mirrored() && is_surface;
        Ok(Some(Self {
            object: group.index,
            first_id: group.ids.start,
            traits,
            cull,
            mirrored,
            transforms,
            is_plain,
            tangent_set,
        }))
    }

    pub fn vertex_input<'a>(&self, pass: &Pass<'a>) -> VertexInput<'a> {
        let (mesh, settings) = (&*pass.scene.objects[self.object].mesh, pass.settings);
        let width =
            if mesh.topology() == Topology::Points { settings.point_size } else { settings.line_width };
        VertexInput {
            mesh,
            transforms: self.transforms,
            first_id: self.first_id,
            flat: settings.frequency == Frequency::Flat && mesh.topology() == Topology::Triangles,
            tangent_set: self.tangent_set,
            stroke_radius: Vec2::from(settings.size.map(|side| width / side as f32)),
        }
    }

    pub fn vertex_stage<'a>(&self, pass: &Pass<'a>) -> &'a dyn VertexStage {
        match &pass.scene.objects[self.object].appearance {
            Appearance::Program(program) => program.vertex(),
            Appearance::Material(_) if self.is_plain => PlainVertexShader::stage(),
            Appearance::Material(_) => SurfaceVertexShader::stage(),
        }
    }

    /// Whether [`vertex_stage`](Self::vertex_stage)'s varyings start with the position and the normal.
    pub fn has_standard_varyings(&self, pass: &Pass) -> bool {
        pass.scene.objects[self.object].appearance.material().is_some()
    }

    pub fn with_fragment_stage(&self, pass: &Pass, for_color: bool, run: impl FnOnce(&dyn FragmentStage)) {
        let object = &pass.scene.objects[self.object];
        match &object.appearance {
            Appearance::Program(program) => run(program.fragment()),
            Appearance::Material(material) if for_color && pass.settings.mip_levels => {
                run(&MipLevelShader(material))
            }
            Appearance::Material(material) => {
                run(object.material_shader(material, pass.settings.overrides).as_stage())
            }
        }
    }

    /// Takes triangles through the vertex shader, the clipper and set-up. Returns their greatest nearness.
    pub fn set_up(
        &self,
        pass: &Pass,
        triangles: &[Primitives],
        scratch: &mut Vec<Triangles>,
        output: &mut Vec<ScreenTriangles>,
    ) -> f32 {
        let mut rasterizer = pass.rasterizer;
        rasterizer.cull = self.cull;
        rasterizer.front = if self.mirrored { Winding::Clockwise } else { Winding::CounterClockwise };
        let input = self.vertex_input(pass);

        scratch.clear();
        self.vertex_stage(pass).project(rasterizer.simd, &input, triangles, scratch);
        input.mesh.cull_twins(triangles, self.mirrored, scratch);
        pass.volume.clip_all(rasterizer.simd, scratch);
        rasterizer.set_up(scratch, output)
    }
}
