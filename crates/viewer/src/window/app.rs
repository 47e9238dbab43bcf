//! The event loop: input goes to the controls, their orders to the worker, and its pictures to the window.

use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use rastrum_scene::Interrupt;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::ModifiersState;
use winit::window::WindowId;

use super::inputs::translate;
use super::pane::{Pane, USUAL_SIZE};
use super::{Hooks, Message};
use crate::controls::{Controls, Order, Overlay};
use crate::{Error, Event, Input, Source};

/// The seconds between two questions to a program whether to close.
const POLLING: f64 = 0.1;

pub struct App<'a> {
    controls: Controls,
    start: Instant,
    hooks: Hooks<'a>,

    orders: Sender<(Order, Interrupt)>,
    inbox: Receiver<Message>,
    /// That of the order that is under way.
    interrupt: Interrupt,

    asked_size: Option<[u32; 2]>,
    pane: Option<Pane>,
    modifiers: ModifiersState,
    /// The overlay that the window shows.
    overlay: Overlay,
    /// Whether the loop ends as soon as the window is gone.
    is_over: bool,
    result: Result<(), Error>,
}

impl<'a> App<'a> {
    pub fn new(
        sources: Vec<Source>,
        asked_size: Option<[u32; 2]>,
        orders: Sender<(Order, Interrupt)>,
        inbox: Receiver<Message>,
        hooks: Hooks<'a>,
    ) -> Self {
        Self {
            controls: Controls::new(sources, asked_size.unwrap_or(USUAL_SIZE)),
            start: Instant::now(),
            hooks,
            orders,
            inbox,
            interrupt: Interrupt::default(),
            asked_size,
            pane: None,
            modifiers: ModifiersState::default(),
            overlay: Overlay::default(),
            is_over: false,
            result: Ok(()),
        }
    }

    pub fn into_result(self) -> Result<(), Error> {
        self.interrupt.raise();
        self.result
    }

    fn now(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    fn fail(&mut self, error: Error) {
        self.result = Err(error);
        self.is_over = true;
    }

    fn present(&mut self, now: f64) {
        self.overlay = self.controls.overlay(now);
        if let Some(Err(error)) = self.pane.as_mut().map(|pane| pane.present(&self.controls, now)) {
            self.fail(error);
        }
    }

    fn read_inbox(&mut self, now: f64) {
        while let Ok(message) = self.inbox.try_recv() {
            match message {
                Message::Outcome(outcome) => self.controls.receive(*outcome, now),
                Message::FilesChanged => self.controls.input(Input::FilesChanged, now),
                Message::WorkerPanicked => self.is_over = true,
            }
        }
    }

    fn keep_worker_busy(&mut self, now: f64) {
        if self.controls.is_busy_in_vain(now) {
            self.interrupt.raise();
        }
        if let Some(order) = self.controls.next_order(now) {
            self.interrupt = Interrupt::default();
            // A worker that has gone says so itself.
            _ = self.orders.send((order, self.interrupt.clone()));
        }
    }

    fn show_news(&mut self, now: f64) {
        let events = self.controls.take_events();
        let has_new_picture = events.iter().any(|event| matches!(event, Event::Shown { .. }));
        // While an animation plays, the overlay moves with its pictures.
        if has_new_picture || !self.controls.is_playing() && self.overlay != self.controls.overlay(now) {
            self.present(now);
        }
        if let Some(listener) = &mut self.hooks.listener {
            events.into_iter().for_each(listener);
        }
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match Pane::open(event_loop, &self.controls, self.asked_size) {
            Ok(pane) => {
                let window = pane.window();
                let input =
                    Input::Resize { size: window.inner_size().into(), density: window.scale_factor() };
                self.controls.input(input, self.now());
                pane.refresh_rate().into_iter().for_each(|hertz| self.controls.set_refresh_rate(hertz));
                self.pane = Some(pane);
            }
            Err(error) => self.fail(error),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let now = self.now();
        let Some(pane) = self.pane.as_ref().filter(|pane| pane.window().id() == id) else { return };
        match event {
            WindowEvent::CloseRequested => self.controls.close(),
            WindowEvent::Destroyed => self.is_over = true,
            WindowEvent::RedrawRequested => self.present(now),
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            other => {
                if let Some(input) = translate(other, self.modifiers, pane.window()) {
                    self.controls.input(input, now);
                }
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.is_over || self.controls.is_finished() {
            // One more round of the loop lets the window system hear that the window is gone.
            match self.pane.take() {
                Some(_) => event_loop.set_control_flow(ControlFlow::Poll),
                None => event_loop.exit(),
            }
            return;
        }

        let now = self.now();
        if self.hooks.should_close.as_mut().is_some_and(|should_close| should_close()) {
            self.controls.close();
        }
        self.read_inbox(now);
        // The next frame is drawn while this one is shown.
        self.keep_worker_busy(now);
        self.show_news(now);

        let ending = (self.is_over || self.controls.is_finished()).then_some(now);
        let polling = self.hooks.should_close.as_ref().map(|_| now + POLLING);
        let wake_at = [ending, polling, self.controls.wake_at(now)].into_iter().flatten().reduce(f64::min);
        event_loop.set_control_flow(match wake_at {
            Some(time) => ControlFlow::WaitUntil(self.start + Duration::from_secs_f64(time)),
            None => ControlFlow::Wait,
        });
    }
}
