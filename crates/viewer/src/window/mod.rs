//! The window. Its thread only takes input and shows pictures, so it answers however long a frame takes.

mod app;
mod display;
mod inputs;
mod pane;
mod worker;

use std::sync::mpsc;

use rayon::ThreadPoolBuilder;
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;

pub use self::display::find_display;

use self::app::App;
use crate::controls::Outcome;
use crate::studio::Studio;
use crate::{Error, Event, Source};

/// What other threads tell the window's.
enum Message {
    Outcome(Box<Outcome>),
    FilesChanged,
    WorkerPanicked,
}

/// The functions of the program that shows the window.
#[derive(Default)]
pub struct Hooks<'a> {
    pub listener: Option<Box<dyn FnMut(Event) + 'a>>,
    pub should_close: Option<Box<dyn FnMut() -> bool + 'a>>,
}

pub fn run(sources: Vec<Source>, studio: Studio, threads: usize, hooks: Hooks) -> Result<(), Error> {
    display::with_event_loop(|event_loop| {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(Error::system)?;
        let (messages, inbox) = mpsc::channel();
        let post = worker::Post { messages, waker: event_loop.create_proxy() };
        let (orders, in_tray) = mpsc::channel();
        let mut app = App::new(sources, studio.asked_size(), orders, inbox, hooks);

        pool.in_place_scope(|scope| {
            scope.spawn(move |_| worker::serve(studio, &in_tray, &post));
            let ran = event_loop.run_app_on_demand(&mut app).map_err(Error::system);
            // This drops the sender of orders, which ends the worker.
            app.into_result().and(ran)
        })
    })
}
