//! Which objects and clusters a pass draws, and how.

use rastrum_geometry::{
    ClipVolume, ClusterBalls, ClusterExtents, Culling, Mesh, PlainVertexShader, SurfaceVertexShader,
    Topology, Transforms, VertexInput, VertexStage, View,
};
use rastrum_math::nalgebra::Isometry3;
use rastrum_math::{CurvedLens, DepthRange, Projection, Vec2};
use rastrum_raster::{Cull, Rasterizer};
use rastrum_scene::{Appearance, Object, Scene};
use rastrum_shading::{
    AlphaMode, FragmentShader, FragmentStage, Material, MaterialShader, MipLevelShader, Pass, Traits,
    Transparency,
};

use super::{RenderPass, Selection, Target};
use crate::{Error, Frequency, Settings};

/// How an object's triangles get into the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// They are clipped, and divided by `w`.
    Projected,
    /// They are tested against the rays of a curved lens.
    Curved,
    /// They lie where their texture coordinates do.
    Unwrapped,
}

/// What a pass has worked out about an object.
#[derive(Clone, Copy, Debug)]
pub struct Draw {
    /// Its place in the scene.
    pub object: usize,
    /// The ID of its first triangle.
    pub first_id: i32,
    /// How it gets into the picture.
    pub placement: Placement,
    /// How it is drawn in this pass.
    pub traits: Traits,
    /// Which of its faces are dropped.
    pub cull: Cull,
    /// Whether its front faces are clockwise in the picture.
    pub mirrored: bool,
    /// Whether its shader reads only the position and the normal.
    pub is_plain: bool,
    /// Whether a wireframe shows on it.
    pub is_inked: bool,
    /// What its triangles are clipped to.
    pub volume: ClipVolume,
    transforms: Transforms,
    tangent_set: Option<usize>,
}

/// Decides, for one pose of one pass, what is drawn and with which shaders.
#[derive(Clone, Copy, Debug)]
pub struct Culler<'a> {
    scene: &'a Scene,
    settings: &'a Settings,
    selection: Selection,
    blocking_alpha: Option<f32>,
    has_color: bool,
    is_camera_view: bool,
    placement: Placement,
    projection: &'a Projection,
    view: View,
    volume: ClipVolume,
    /// Of the raster, which supersampling makes larger than the picture.
    size: [u32; 2],
}

impl<'a> Culler<'a> {
    /// For a pass that `rasterizer` draws from `pose`. Without colour, nothing blends.
    pub fn new(
        scene: &'a Scene,
        settings: &'a Settings,
        pass: &'a RenderPass,
        pose: &Isometry3<f64>,
        rasterizer: &Rasterizer,
        has_color: bool,
    ) -> Self {
        Self {
            scene,
            settings,
            selection: pass.selection,
            blocking_alpha: pass.blocking_alpha(pose),
            has_color,
            is_camera_view: matches!(pass.target, Target::Frame(_)) && !settings.uv_space,
            placement: match (&pass.target, pass.projection.curved_lens()) {
                (Target::Frame(_) | Target::Masks, _) if settings.uv_space => Placement::Unwrapped,
                (_, Some(_)) => Placement::Curved,
                (_, None) => Placement::Projected,
            },
            projection: &pass.projection,
            view: View::new(pose, &pass.projection),
            volume: ClipVolume { depth: pass.projection.depth_range(), guard_band: rasterizer.guard_band() },
            size: rasterizer.size(),
        }
    }

    /// There is no draw for an object that the pass leaves out.
    pub fn draw(&self, index: usize, first_id: i32) -> Result<Option<Draw>, Error> {
        let object = &self.scene.objects[index];
        let is_surface = object.mesh.topology() == Topology::Triangles;
        let transforms = self.view.transforms(&object.transform);
        let mut draw = Draw {
            object: index,
            first_id,
            placement: self.placement,
            traits: Traits::DEFAULT,
            cull: Cull::Back,
            mirrored: transforms.is_mirrored() && is_surface,
            is_plain: false,
            is_inked: is_surface,
            volume: self.volume,
            transforms,
            tangent_set: None,
        };

        let mut stops_light = is_surface;
        let mut is_lens = false;
        let mut is_glass = false;
        let mut blends = self.has_color && self.selection != Selection::Casters;
        match &object.appearance {
            Appearance::Material(material) => {
                material
                    .validate()
                    .map_err(|cause| Error::Material { name: material.name.clone(), cause })?;
                let shader = self.material_shader(object, material);
                draw.traits = shader.traits();
                draw.is_plain = shader.is_plain();
                draw.tangent_set = shader.tangent_set();
                stops_light &= shader.casts_shadows();
                blends &= !self.settings.mip_levels;
                is_glass = is_surface && shader.is_glass();
                is_lens = is_surface && shader.refracts();
                // Only the camera's view has a picture of what lies behind glass. Elsewhere, glass is not inked,
                // since it would refract its own edges.
                draw.is_inked &= self.is_camera_view || !is_lens;
                if is_lens && self.is_camera_view && material.alpha_mode != AlphaMode::Blend {
                    draw.traits.transparency = Transparency::Window;
                }
            }
            Appearance::Program(program) => {
                draw.traits = program.traits();
                stops_light &= program.casts_shadows();
                if program.vertex().ignores_camera() {
                    draw.volume.depth = DepthRange::ALL;
                    draw.placement = Placement::Projected;
                    draw.mirrored = false;
                    stops_light = false;
                }
            }
        }

        if !blends {
            draw.traits = Traits { transparency: Transparency::Opaque, tone_mapped: false, ..draw.traits };
        }
        if draw.traits.double_sided || self.selection == Selection::Casters || !is_surface {
            draw.cull = Cull::None;
        }
        if draw.placement == Placement::Unwrapped {
            draw.cull = Cull::None;
            draw.volume.depth = DepthRange::ALL;
            return Ok((is_surface && object.mesh.uvs(0).is_some()).then_some(draw));
        }
        let is_selected = match self.selection {
            Selection::All => true,
            Selection::Receivers => stops_light,
            Selection::Occluders | Selection::Casters => stops_light && object.casts_shadows,
            Selection::Lenses => is_lens,
            Selection::Panes => is_glass && object.casts_shadows,
        };
        Ok(is_selected.then_some(draw))
    }

    /// Where clusters `16 · group` to `16 · group + 15` of a draw may show. That is not known if its
    /// vertex shader moves vertices, or if they are not projected.
    pub fn clusters(&self, draw: &Draw, group: usize) -> Option<ClusterExtents> {
        if draw.placement != Placement::Projected || self.vertex_stage(draw).moves_vertices() {
            return None;
        }
        let input = self.vertex_input(draw);
        let culling = Culling {
            volume: draw.volume,
            margin: input.margin(self.size),
            back_faces: draw.cull != Cull::None,
        };
        Some(input.mesh.clusters().cull(self.settings.simd, group, &draw.transforms, &culling))
    }

    /// The same under a curved lens. Points and lines reach outside their balls.
    pub fn balls(&self, draw: &Draw, group: usize) -> Option<ClusterBalls> {
        let mesh = self.mesh(draw);
        let is_known = mesh.topology() == Topology::Triangles && !self.vertex_stage(draw).moves_vertices();
        is_known.then(|| {
            mesh.clusters().balls(self.settings.simd, group, &draw.transforms, draw.cull != Cull::None)
        })
    }

    /// Whether the pass draws the frame itself, as the camera sees it.
    pub fn is_camera_view(&self) -> bool {
        self.is_camera_view
    }

    /// The object that is drawn.
    pub fn object(&self, draw: &Draw) -> &'a Object {
        &self.scene.objects[draw.object]
    }

    /// Its mesh.
    pub fn mesh(&self, draw: &Draw) -> &'a Mesh {
        &self.object(draw).mesh
    }

    /// The curved lens that it is seen through, if it is.
    pub fn lens(&self, draw: &Draw) -> Option<&'a CurvedLens> {
        self.projection.curved_lens().filter(|_| draw.placement == Placement::Curved)
    }

    /// What its vertex shader gets.
    #[inline]
    pub fn vertex_input(&self, draw: &Draw) -> VertexInput<'a> {
        let mesh = self.mesh(draw);
        let settings = self.settings;
        let width =
            if mesh.topology() == Topology::Points { settings.point_size } else { settings.line_width };
        // Under a curved lens, clip space is that of a picture that spans a right angle.
        let lens = self.lens(draw);
        let zoom = lens.map_or([1.0; 2], CurvedLens::zoom);
        let size = [0, 1].map(|axis| settings.size[axis] as f32 * zoom[axis] as f32);
        VertexInput {
            mesh,
            transforms: draw.transforms,
            first_id: draw.first_id,
            flat: settings.frequency == Frequency::Flat && mesh.topology() == Topology::Triangles,
            tangent_set: draw.tangent_set,
            stroke_radius: Vec2::from(size.map(|side| width / side)),
            size: size.map(|side| side as u32),
            has_wide_lens: lens.is_some_and(CurvedLens::is_wide),
        }
    }

    /// Its vertex shader. That of a material passes on the position and the normal first.
    pub fn vertex_stage(&self, draw: &Draw) -> &'a dyn VertexStage {
        match &self.object(draw).appearance {
            Appearance::Program(program) => program.vertex(),
            Appearance::Material(_) if draw.is_plain => PlainVertexShader::stage(),
            Appearance::Material(_) => SurfaceVertexShader::stage(),
        }
    }

    /// Hands its fragment shader to `run`.
    pub fn with_fragment_stage(&self, draw: &Draw, why: Pass, run: impl FnOnce(&dyn FragmentStage)) {
        let object = self.object(draw);
        match &object.appearance {
            Appearance::Program(program) => program.watch(|| run(program.fragment())),
            Appearance::Material(material) if why == Pass::Color && self.settings.mip_levels => {
                run(&MipLevelShader(material))
            }
            Appearance::Material(material) => run(self.material_shader(object, material).as_stage()),
        }
    }

    fn material_shader<'m>(&self, object: &Object, material: &'m Material) -> MaterialShader<'m> {
        let shader = object.material_shader(material, self.settings.overrides);
        MaterialShader { blocking_alpha: self.blocking_alpha, ..shader }
    }
}
