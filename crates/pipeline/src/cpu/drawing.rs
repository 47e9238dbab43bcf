//! What stays the same while one picture of a pass is drawn.

use rastrum_geometry::Primitives;
use rastrum_math::nalgebra::Isometry3;
use rastrum_math::{CurvedLens, Matrix, Projection, Rays, Rgba, Triangles, Vec3};
use rastrum_raster::{
    CurvedTriangles, Interpolation, Rasterizer, Samples, ScreenTriangles, TILE, Tile, TileCones, Visibility,
    Winding,
};
use rastrum_scene::{Motion, Scene};
use rastrum_shading::{Backdrop, Lighting};
use rastrum_texture::Visit;

use super::sources::Sources;
use crate::plan::{Culler, Draw, Placement, RenderPass, Selection};
use crate::{Antialiasing, Background, Error, Outputs, Settings};

/// A raster of up to this many pixels is too small to repay laying textures out.
const SMALL_PICTURE: u64 = 1 << 20;

pub struct Drawing<'a> {
    pub scene: &'a Scene,
    pub settings: &'a Settings,
    /// At most one kind of colour.
    pub outputs: Outputs,
    pub sources: Sources,
    pub projection: &'a Projection,
    pub culler: Culler<'a>,
    pub eye: Vec3,
    /// From the eye, along the world's axes.
    pub rays: Rays,
    pub rasterizer: Rasterizer,
    /// From clip space, if positions are drawn in UV space.
    pub to_world: Option<Matrix<3, 4>>,
    /// Empty, unless the lens is curved.
    pub cones: TileCones,
    pub motion: Option<&'a Motion>,
    pub interpolation: Interpolation,
    /// How many times larger than the picture, each way, the raster is.
    pub scale: usize,
    pub lighting: &'a Lighting,
    pub backdrop: Backdrop<'a>,
    /// Set for a small picture.
    pub visit: Option<Visit>,
}

impl<'a> Drawing<'a> {
    pub fn new(
        scene: &'a Scene,
        settings: &'a Settings,
        pass: &'a RenderPass,
        pose: &Isometry3<f64>,
        outputs: Outputs,
        lighting: &'a Lighting,
    ) -> Result<Self, Error> {
        let antialiasing = if outputs.any_color() { settings.antialiasing } else { Antialiasing::None };
        let [width, height] = pass.size.map(|side| side * antialiasing.scale());
        let mut rasterizer = Rasterizer::new(width, height)?;
        rasterizer.visibility = if outputs.depth { Visibility::ZBuffer } else { settings.visibility };
        rasterizer.simd = settings.simd;
        rasterizer.samples = match antialiasing {
            Antialiasing::Msaa4 if outputs.ground_truth() == Outputs::NONE => Samples::Four,
            Antialiasing::Msaa4 => Samples::FourAndCenter,
            _ => Samples::One,
        };

        let color =
            if let Background::Color(color) = settings.background { color } else { Rgba::TRANSPARENT };
        let mut backdrop = Backdrop::new(pose, &pass.projection, [width, height], color);
        match (&settings.background, &lighting.environment) {
            (Background::Environment, Some(sky)) => {
                backdrop.show_sky(sky, settings.exposure, outputs.color.then_some(settings.tone_map))
            }
            (Background::Image(image), _) if outputs.any_color() => backdrop.show_image(image, pass.size),
            _ => {}
        }

        Ok(Self {
            scene,
            settings,
            outputs,
            sources: Sources::of(outputs, scene),
            projection: &pass.projection,
            culler: Culler::new(scene, settings, pass, pose, &rasterizer, outputs.any_color()),
            eye: pose.translation.vector.cast::<f32>().into(),
            rays: Rays::new(&pass.projection, [width, height], |point| pose.rotation * point),
            rasterizer,
            to_world: (outputs.positions && settings.uv_space).then(|| pass.projection.to_world(pose)),
            cones: pass
                .projection
                .curved_lens()
                .map(|lens| TileCones::new(&rasterizer, lens))
                .unwrap_or_default(),
            motion: None,
            interpolation: if pass.selection == Selection::All {
                settings.interpolation
            } else {
                Interpolation::Perspective
            },
            scale: antialiasing.scale() as usize,
            lighting,
            backdrop,
            visit: (u64::from(width) * u64::from(height) <= SMALL_PICTURE).then(Visit::unique),
        })
    }

    /// Takes triangles through the vertex shader, the clipper if they need it, and set-up. Returns their
    /// greatest nearness.
    pub fn set_up(
        &self,
        draw: &Draw,
        triangles: &[Primitives],
        needs_clipping: bool,
        scratch: &mut Vec<Triangles>,
        output: &mut Vec<ScreenTriangles>,
    ) -> f32 {
        let rasterizer = self.project(draw, triangles, scratch);
        if needs_clipping {
            draw.volume.clip_all(rasterizer.simd, scratch);
        }
        rasterizer.set_up(scratch, output)
    }

    /// The same under a curved lens, in place of what `output` held.
    pub fn set_up_curved(
        &self,
        draw: &Draw,
        lens: &CurvedLens,
        triangles: &[Primitives],
        scratch: &mut Vec<Triangles>,
        output: &mut Vec<CurvedTriangles>,
    ) -> f32 {
        output.clear();
        self.project(draw, triangles, scratch).set_up_curved(lens, draw.volume.depth, scratch, output)
    }

    /// Puts triangles into `clip_space`, and returns the rasteriser that suits them.
    fn project(&self, draw: &Draw, triangles: &[Primitives], clip_space: &mut Vec<Triangles>) -> Rasterizer {
        let mut rasterizer = self.rasterizer;
        rasterizer.cull = draw.cull;
        rasterizer.front = if draw.mirrored { Winding::Clockwise } else { Winding::CounterClockwise };
        rasterizer.keeps_lanes = !draw.traits.transparency.hides_objects();
        let input = self.culler.vertex_input(draw);

        clip_space.clear();
        self.culler.vertex_stage(draw).project(rasterizer.simd, &input, triangles, clip_space);
        match draw.placement {
            Placement::Unwrapped => input.mesh.unwrap(rasterizer.simd, triangles, clip_space),
            _ => input.mesh.cull_twins(triangles, draw.mirrored, clip_space),
        }
        rasterizer
    }

    pub fn check_interrupt(&self) -> Result<(), Error> {
        if self.settings.interrupt.is_raised() { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// How many of a tile's rows of blocks reach into the picture. Supersampling takes them `scale` at a time.
    pub fn block_rows_in(&self, tile: &Tile) -> usize {
        let rows = (self.rasterizer.size()[1] as usize - tile.origin()[1] as usize).min(TILE);
        rows.div_ceil(4).next_multiple_of(self.scale)
    }

    pub fn tiles_across(&self) -> usize {
        (self.rasterizer.size()[0] as usize).div_ceil(TILE)
    }

    pub fn tile_count(&self) -> usize {
        self.tiles_across() * (self.rasterizer.size()[1] as usize).div_ceil(TILE)
    }
}
