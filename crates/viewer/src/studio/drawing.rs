//! Pictures of the open model, and what lies under their pixels.

use std::time::Instant;

use rastrum_job::{Error, Options, Plan, Preset};
use rastrum_pipeline::{Layer, Outputs, Settings};
use rastrum_scene::Interrupt;

use super::Studio;
use crate::controls::{Outcome, View};
use crate::{Pick, Picture};

/// The least width of a line or a point in a draft, in pixels.
const THINNEST: f32 = 0.75;

impl Studio<'_> {
    pub(super) fn draw(
        &mut self,
        view: &View,
        coarseness: f64,
        interrupt: &Interrupt,
    ) -> Result<Outcome, Error> {
        let start = Instant::now();
        let layer = view.choices.layer();
        let Some(mut settings) = self.prepare(view, Outputs::NONE.with(layer), interrupt)? else {
            return Ok(Outcome::Nothing);
        };

        settings.size = view.size.map(|side| (f64::from(side) / coarseness).ceil() as u32);
        for width in [&mut settings.line_width, &mut settings.point_size] {
            *width = (*width / coarseness as f32).max(width.min(THINNEST));
        }

        self.render(view, &settings)?;
        let picture = Picture::over_backdrop(settings.size, &self.frame.view(layer)?);
        let seconds = start.elapsed().as_secs_f64();
        Ok(Outcome::Drawn { picture: picture.stretched(view.size), size: settings.size, seconds })
    }

    pub(super) fn pick(
        &mut self,
        view: &View,
        pixel: [u32; 2],
        interrupt: &Interrupt,
    ) -> Result<Outcome, Error> {
        // Depth keeps its precision far from the origin, but UV space has none.
        let is_unwrapped = self.stage.as_ref().is_some_and(|stage| stage.plan.settings().uv_space);
        let place = if is_unwrapped { Layer::Positions } else { Layer::Depth };
        let outputs = Outputs::NONE.with(place).with(Layer::Ids).with(Layer::Triangles);
        let Some(settings) = self.prepare(view, outputs, interrupt)? else { return Ok(Outcome::Nothing) };
        self.render(view, &settings)?;
        Ok(Outcome::Picked(self.surface_at(view, pixel)))
    }

    fn surface_at(&self, view: &View, [x, y]: [u32; 2]) -> Option<Pick> {
        let index = y as usize * view.size[0] as usize + x as usize;
        let triangle = self.frame.triangles[index].checked_sub(1)?;
        let id = self.frame.ids[index];

        // A model's objects count their nodes from 1.
        let model = self.stage.as_ref()?.model();
        let node = model.and_then(|model| model.nodes.get(id.checked_sub(1)? as usize));
        let name = node.map(|node| node.name.clone()).unwrap_or_default();

        let position = match self.frame.depth.get(index) {
            Some(&depth) => {
                let middle = [x, y].map(|place| f64::from(place) + 0.5);
                let seen = self.frame.projection?.point_at(view.size, middle, depth.into());
                view.orbit.camera(view.size).pose * seen
            }
            None => self.frame.positions[index].map(f64::from).into(),
        };
        Some(Pick { id, name, triangle, position })
    }

    /// Poses the open model, if there is one, and returns the settings of a view.
    fn prepare(
        &mut self,
        view: &View,
        outputs: Outputs,
        interrupt: &Interrupt,
    ) -> Result<Option<Settings>, Error> {
        let Some(stage) = &mut self.stage else { return Ok(None) };
        stage.pose(&self.options, view.moment, self.animator.as_mut())?;

        // The choices are options too, over settings that have their images in memory already.
        let kept = Options { wireframe_color: self.options.wireframe_color, ..Options::default() };
        let chosen = view.choices.changes().applied_to(&kept)?;
        let preset = Preset { settings: stage.plan.settings().clone(), view: None };
        let plan = Plan::with_preset(&chosen, outputs, preset)?.with_interrupt(interrupt.clone());
        Ok(Some(Settings { size: view.size, memory: stage.memory, ..plan.settings().clone() }))
    }

    fn render(&mut self, view: &View, settings: &Settings) -> Result<(), Error> {
        let Some(stage) = &self.stage else { return Ok(()) };
        let camera = view.orbit.camera(settings.size);
        Ok(self.renderer.render_into(&stage.scene, &camera, settings, &mut self.frame)?)
    }
}
