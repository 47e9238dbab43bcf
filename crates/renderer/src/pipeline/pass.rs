//! What stays the same throughout one pass over the picture.

use rastrum_geometry::{ClipVolume, View};
use rastrum_math::Projection;
use rastrum_math::nalgebra::Isometry3;
use rastrum_raster::{Rasterizer, Samples, TILE, Visibility};
use rastrum_scene::Scene;
use rastrum_shading::{GroundShadow, Lighting};
use rastrum_texture::Visit;

use super::backdrop::Backdrop;
use super::rays::Rays;
use crate::{Antialiasing, Error, Outputs, Settings};

/// Which objects a pass draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    All,
    /// The surfaces that stop light, and so show shadows.
    Receivers,
    /// The same surfaces, from both sides.
    Casters,
}

pub struct Pass<'a> {
    pub scene: &'a Scene,
    pub settings: &'a Settings,
    /// At most one kind of colour.
    pub outputs: Outputs,
    pub projection: &'a Projection,
    pub view: View,
    /// Along the world's axes.
    pub rays: Rays,
    pub volume: ClipVolume,
    pub rasterizer: Rasterizer,
    /// How many times larger than the picture, each way, the raster is.
    pub scale: usize,
    pub lighting: &'a Lighting,
    pub backdrop: Backdrop<'a>,
    pub selection: Selection,
    /// Set if the picture is too small to repay laying textures out.
    pub visit: Option<Visit>,
}

impl<'a> Pass<'a> {
    pub fn new(
        scene: &'a Scene,
        pose: &Isometry3<f64>,
        projection: &'a Projection,
        settings: &'a Settings,
        outputs: Outputs,
        lighting: &'a Lighting,
        ground: Option<&'a GroundShadow>,
    ) -> Result<Self, Error> {
        let antialiasing = if outputs.any_color() { settings.antialiasing } else { Antialiasing::None };
        let [width, height] = settings.size.map(|side| side * antialiasing.scale());
        let mut rasterizer = Rasterizer::new(width, height)?;
        rasterizer.visibility = if outputs.depth { Visibility::ZBuffer } else { settings.visibility };
        rasterizer.simd = settings.simd;
        rasterizer.samples = match antialiasing {
            Antialiasing::Msaa4 if outputs.ground_truth() == Outputs::NONE => Samples::Four,
            Antialiasing::Msaa4 => Samples::FourAndCenter,
            _ => Samples::One,
        };
        Ok(Self {
            scene,
            settings,
            outputs,
            projection,
            view: View::new(pose, projection),
            rays: Rays::new(projection, [width, height], |point| pose.rotation * point),
            volume: ClipVolume { depth: projection.depth_range(), guard_band: rasterizer.guard_band() },
            rasterizer,
            scale: antialiasing.scale() as usize,
            lighting,
            backdrop: Backdrop::new(pose, projection, [width, height], settings, lighting, ground),
            selection: Selection::All,
            visit: (u64::from(width) * u64::from(height) <= 1 << 20).then(Visit::unique),
        })
    }

    pub fn check_interrupt(&self) -> Result<(), Error> {
        if self.settings.interrupt.is_raised() { Err(Error::Interrupted) } else { Ok(()) }
    }

    pub fn tiles_across(&self) -> usize {
        (self.rasterizer.size()[0] as usize).div_ceil(TILE)
    }

    pub fn tile_count(&self) -> usize {
        self.tiles_across() * (self.rasterizer.size()[1] as usize).div_ceil(TILE)
    }
}
