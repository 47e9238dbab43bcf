//! A viewer without a window.

use rastrum_scene::Interrupt;

use crate::controls::{Controls, Order};
use crate::studio::Studio;
use crate::{Changes, Picture, screen};

/// Controls whose orders are carried out by the caller's thread, on rayon's current pool.
///
/// ```
/// use rastrum_viewer::{Input, Source, Viewer};
///
/// # std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))?;
/// let mut session = Viewer::new(Source::file("fixtures/gltf/still-life.glb")).session([160, 120])?;
/// let now = session.settle(0.0);
/// let solid = session.controls.picture().cloned();
///
/// session.controls.input(Input::Key('w'), now);
/// session.settle(now);
/// assert_ne!(session.controls.picture(), solid.as_ref());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Session<'a> {
    /// They take the input, and have the picture and the events.
    pub controls: Controls,
    pub(crate) studio: Studio<'a>,
}

impl Session<'_> {
    /// Does the work that is due, which ends with one picture at most.
    pub fn advance(&mut self, now: f64, interrupt: &Interrupt) {
        while let Some(order) = self.controls.next_order(now) {
            let outcome = self.studio.carry_out(&order, interrupt);
            self.controls.receive(outcome, now);
            if interrupt.is_raised() || matches!(order, Order::Draw { .. }) {
                break;
            }
        }
    }

    /// Lets the clock run, without waiting, until there is nothing left to do or an animation has its next
    /// picture. Returns the time then.
    pub fn settle(&mut self, mut now: f64) -> f64 {
        while let Some(due) = self.controls.wake_at(now) {
            now = now.max(due);
            self.advance(now, &Interrupt::default());
            if self.controls.is_playing() {
                break;
            }
        }
        now
    }

    /// The picture with the overlay, as a window would show it.
    pub fn screen(&self, now: f64) -> Picture {
        let size = self.controls.size();
        let mut pixels = vec![0; size[0] as usize * size[1] as usize];
        screen::paint(&self.controls, now, &mut pixels);
        Picture { size, pixels }
    }

    /// What turns the viewer's options into those of the current view.
    pub fn changes(&self, now: f64) -> Option<Changes> {
        self.studio.changes(&self.controls.view(now)?)
    }
}
