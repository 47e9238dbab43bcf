//! One pass: a camera, a choice of objects, and what comes of it.

use rastrum_math::Projection;
use rastrum_math::nalgebra::Isometry3;
use rastrum_shading::{MaterialShader, ShadowView, SkyView};

use crate::Outputs;

/// Which objects a pass draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// Every one.
    All,
    /// The surfaces that stop light, and so show shadows.
    Receivers,
    /// Those of them that cast shadows, as the picture shows them.
    Occluders,
    /// The same from both sides.
    Casters,
    /// The glass that refracts.
    Lenses,
    /// The glass that casts no shadow, but tints the environment's light.
    Panes,
}

/// What a pass fills.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Distances, for the planner.
    Survey,
    /// Distances, which become this shadow map.
    ShadowMap(Box<ShadowView>),
    /// Distances and colours, which become sky maps.
    SkyMaps {
        /// What they cover.
        view: Box<SkyView>,
        /// Whether [`Selection::Panes`] are drawn too.
        has_panes: bool,
    },
    /// Distances, in which horizons are found.
    Horizons {
        /// See [`HorizonView::reach`](rastrum_shading::HorizonView::reach).
        reach: f64,
        /// Whether [`Selection::Receivers`] are drawn too, since some cast no shadows.
        has_receivers: bool,
        /// If the frame's first pass sees the same surfaces, its outputs. Its Z-buffer then gives the distances.
        from_frame: Option<Outputs>,
    },
    /// Distances, by which the next pass knows the nearest glass.
    GlassFronts,
    /// Colours, which that glass refracts.
    Scenery,
    /// These buffers of the frame, with at most one kind of colour.
    Frame(Outputs),
    /// The frame's objects, each as if it were alone.
    Masks,
    /// What the effect with this number in the settings writes. It draws a scene of its own.
    Effect(usize),
}

/// One drawing of the scene.
#[derive(Clone, Debug, PartialEq)]
pub struct RenderPass {
    /// The camera's pose; or several, for light from all round. Each gets a picture.
    pub poses: Vec<Isometry3<f64>>,
    /// The camera's projection.
    pub projection: Projection,
    /// The picture's width and height in pixels.
    pub size: [u32; 2],
    /// Which objects are drawn.
    pub selection: Selection,
    /// What is filled.
    pub target: Target,
}

impl RenderPass {
    pub(super) fn shadow_map(view: &ShadowView) -> Self {
        Self {
            poses: view.poses().collect(),
            projection: *view.projection(),
            size: [view.side(); 2],
            selection: Selection::Casters,
            target: Target::ShadowMap(Box::new(*view)),
        }
    }

    pub(super) fn sky_maps(view: SkyView, has_panes: bool) -> Self {
        Self {
            poses: view.poses().collect(),
            projection: *view.projection(),
            size: [view.side(); 2],
            selection: Selection::Casters,
            target: Target::SkyMaps { view: Box::new(view), has_panes },
        }
    }

    /// If the picture from `pose` shows what blocks light: how opaque a blended surface must be to do so.
    pub(super) fn blocking_alpha(&self, pose: &Isometry3<f64>) -> Option<f32> {
        match (self.selection, &self.target) {
            (Selection::Casters, Target::SkyMaps { .. }) => {
                self.poses.iter().position(|each| each == pose).map(SkyView::blocking_alpha)
            }
            (Selection::Casters | Selection::Occluders, _) => Some(MaterialShader::HALF_OPAQUE),
            _ => None,
        }
    }
}
