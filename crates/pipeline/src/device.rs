//! Where pictures are drawn, if not on the processor.

use std::fmt::Debug;
use std::sync::Arc;

use rastrum_math::{Matrix, Projection, Rays, Vec3};
use rastrum_raster::{Interpolation, Rasterizer, TileMask};
use rastrum_scene::{Camera, Motion, Scene};
use rastrum_shading::{Backdrop, Lighting};

use crate::cpu::Drawing;
use crate::plan::Culler;
use crate::{Error, Frame, Layer, Outputs, Settings};

/// Where a frame's passes are drawn. The default is the processor. Clones share their device.
#[derive(Clone, Debug, Default)]
pub struct Device(Option<Arc<dyn BackEnd>>);

impl Device {
    /// `"cpu"`, or the adapter's name.
    pub fn name(&self) -> &str {
        self.back_end().map_or("cpu", BackEnd::name)
    }

    /// What a user who has asked for this device should be told of it.
    pub fn warning(&self) -> Option<String> {
        self.back_end()?.warning()
    }

    /// There is none for the processor.
    pub fn back_end(&self) -> Option<&dyn BackEnd> {
        self.0.as_deref()
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(ours), Some(theirs)) => Arc::ptr_eq(ours, theirs),
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        }
    }
}

impl<B: BackEnd + 'static> From<Arc<B>> for Device {
    fn from(back_end: Arc<B>) -> Self {
        Self(Some(back_end))
    }
}

/// Draws the pictures of a frame's passes. The [`Renderer`](crate::Renderer) still plans them, and hands
/// what one has drawn on to the next.
pub trait BackEnd: Debug + Send + Sync {
    /// What it runs on.
    fn name(&self) -> &str;

    /// What a user who has asked for it should be told.
    fn warning(&self) -> Option<String>;

    /// Refuses, before anything is drawn, a frame that it cannot draw in full.
    fn check(&self, scene: &Scene, camera: &Camera, settings: &Settings) -> Result<(), Error>;

    /// Fills the buffers of the picture's outputs, which are in the order of [`Layer::ALL`].
    fn draw(&self, picture: &PassPicture, buffers: [&mut [u8]; Layer::ALL.len()]) -> Result<(), Error>;

    /// What the objects of each ID would cover alone.
    fn masks(&self, picture: &PassPicture) -> Result<Vec<TileMask>, Error>;

    /// An empty queue.
    fn queue(&self) -> Box<dyn PictureQueue + '_>;
}

/// Pictures that a [`BackEnd`] has prepared, and draws together.
pub trait PictureQueue: Send {
    /// Takes all that it needs of a picture, which is for the frame with this number.
    fn push(&mut self, picture: &PassPicture, frame: usize) -> Result<(), Error>;

    /// Whether it holds so much that it should be drawn now.
    fn is_full(&self) -> bool;

    /// Fills the pictures' layers in their frames, and is then empty.
    fn draw(&mut self, frames: &mut [&mut Frame]) -> Result<(), Error>;
}

/// Takes a picture that is drawn later.
pub(crate) type Postpone<'a> = dyn FnMut(&PassPicture) -> Result<(), Error> + Send + 'a;

/// One picture of a pass: all that a [`BackEnd`] needs to draw it.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct PassPicture<'a> {
    pub scene: &'a Scene,
    pub settings: &'a Settings,
    /// At most one kind of colour.
    pub outputs: Outputs,
    pub projection: &'a Projection,
    pub culler: &'a Culler<'a>,
    pub eye: Vec3,
    /// From the eye, along the world's axes.
    pub rays: &'a Rays,
    /// The raster's size, samples and rule of visibility.
    pub rasterizer: Rasterizer,
    /// How many times larger than the picture, each way, the raster is.
    pub scale: usize,
    /// From clip space, if positions are drawn in UV space.
    pub to_world: Option<Matrix<3, 4>>,
    pub motion: Option<&'a Motion>,
    pub interpolation: Interpolation,
    pub lighting: &'a Lighting,
    pub backdrop: &'a Backdrop<'a>,
    /// For each object, what its primitives' numbers count from.
    pub first_numbers: &'a [u32],
}

impl<'a> PassPicture<'a> {
    pub(crate) fn new(drawing: &'a Drawing, first_numbers: &'a [u32]) -> Self {
        Self {
            scene: drawing.scene,
            settings: drawing.settings,
            outputs: drawing.outputs,
            projection: drawing.projection,
            culler: &drawing.culler,
            eye: drawing.eye,
            rays: &drawing.rays,
            rasterizer: drawing.rasterizer,
            scale: drawing.scale,
            to_world: drawing.to_world,
            motion: drawing.motion,
            interpolation: drawing.interpolation,
            lighting: drawing.lighting,
            backdrop: &drawing.backdrop,
            first_numbers,
        }
    }
}
