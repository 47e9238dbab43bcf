//! A window, and the memory that it shows.

use std::num::NonZeroU32;
use std::rc::Rc;

use softbuffer::{Context, Surface};
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::controls::Controls;
use crate::{Error, screen};

/// The first size in points, on a screen that has room for it.
pub const USUAL_SIZE: [u32; 2] = [1280, 720];
/// The share of a smaller screen that the window takes.
const SCREEN_SHARE: f64 = 0.9;

pub struct Pane {
    surface: Surface<Rc<Window>, Rc<Window>>,
    title: String,
}

fn title_of(controls: &Controls) -> String {
    format!("{} - Rastrum", controls.title())
}

fn usual_size(event_loop: &ActiveEventLoop) -> LogicalSize<f64> {
    let usual = LogicalSize::<f64>::from(USUAL_SIZE);
    let Some(monitor) = event_loop.primary_monitor() else { return usual };

    let room = monitor.size().to_logical::<f64>(monitor.scale_factor());
    let scale = (SCREEN_SHARE * (room.width / usual.width).min(room.height / usual.height)).clamp(0.4, 1.0);
    LogicalSize::new(usual.width * scale, usual.height * scale)
}

impl Pane {
    /// A size that is asked for is in pixels.
    pub fn open(
        event_loop: &ActiveEventLoop,
        controls: &Controls,
        size: Option<[u32; 2]>,
    ) -> Result<Self, Error> {
        let size: Size = match size {
            Some(size) => PhysicalSize::<u32>::from(size).into(),
            None => usual_size(event_loop).into(),
        };
        let title = title_of(controls);
        let attributes = Window::default_attributes().with_title(&title).with_inner_size(size);
        let window = Rc::new(event_loop.create_window(attributes).map_err(Error::system)?);

        let context = Context::new(window.clone()).map_err(Error::system)?;
        Ok(Self { surface: Surface::new(&context, window).map_err(Error::system)?, title })
    }

    pub fn window(&self) -> &Window {
        self.surface.window()
    }

    /// How many pictures its screen shows in a second, if that is known.
    pub fn refresh_rate(&self) -> Option<f64> {
        let millihertz = self.window().current_monitor()?.refresh_rate_millihertz()?;
        (millihertz > 0).then(|| f64::from(millihertz) / 1e3)
    }

    pub fn present(&mut self, controls: &Controls, now: f64) -> Result<(), Error> {
        let title = title_of(controls);
        if title != self.title {
            self.window().set_title(&title);
            self.title = title;
        }

        let [width, height] =
            controls.size().map(|side| NonZeroU32::new(side).expect("the controls have pixels"));
        self.surface.resize(width, height).map_err(Error::system)?;
        let mut buffer = self.surface.buffer_mut().map_err(Error::system)?;
        screen::paint(controls, now, &mut buffer);
        buffer.present().map_err(Error::system)
    }
}
