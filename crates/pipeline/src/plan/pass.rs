//! One pass: a camera, a choice of objects, and what comes of it.

use rastrum_math::Projection;
use rastrum_math::nalgebra::Isometry3;
use rastrum_shading::{GroundView, ShadowView};

use crate::Outputs;

/// Which objects a pass draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// Every one.
    All,
    /// The surfaces that stop light, and so show shadows.
    Receivers,
    /// Those of them that cast shadows, from both sides.
    Casters,
}

/// What a pass fills.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Distances, for the planner.
    Survey,
    /// Distances, which become this shadow map.
    ShadowMap(Box<ShadowView>),
    /// Distances, which become the shadow on the ground.
    Ground(Box<GroundView>),
    /// These buffers of the frame, with at most one kind of colour.
    Frame(Outputs),
    /// What the effect with this number in the settings writes. It draws a scene of its own.
    Effect(usize),
}

/// One drawing of the scene.
#[derive(Clone, Debug, PartialEq)]
pub struct RenderPass {
    /// The camera's pose; or six, for a light that shines all round. Each gets a picture.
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

    pub(super) fn ground(view: &GroundView) -> Self {
        Self {
            poses: vec![view.pose],
            projection: view.projection,
            size: [GroundView::SIDE; 2],
            selection: Selection::Casters,
            target: Target::Ground(Box::new(*view)),
        }
    }
}
