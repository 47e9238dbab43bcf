//! The thread that carries orders out, and watches the model's files.

use std::sync::mpsc::{Receiver, Sender};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use rastrum_scene::Interrupt;
use winit::event_loop::EventLoopProxy;

use super::Message;
use crate::controls::{Order, Outcome};
use crate::studio::Studio;

/// The way to one window. The event loop outlives it, so it carries no message that a later window could get.
#[derive(Clone)]
pub struct Post {
    pub messages: Sender<Message>,
    pub waker: EventLoopProxy<()>,
}

impl Post {
    fn send(&self, message: Message) {
        // Both fail only once the window is gone.
        _ = self.messages.send(message);
        _ = self.waker.send_event(());
    }
}

/// Closes the window if a program's callback panics, so that the panic reaches the program.
struct Alarm<'a>(&'a Post);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.send(Message::WorkerPanicked);
        }
    }
}

pub fn serve(mut studio: Studio, orders: &Receiver<(Order, Interrupt)>, post: &Post) {
    let _alarm = Alarm(post);
    let mut _watcher = None;

    for (order, interrupt) in orders {
        let outcome = studio.carry_out(&order, &interrupt);
        let was_read =
            matches!(order, Order::Open(..) | Order::Refresh(_)) && !matches!(outcome, Outcome::Nothing);
        post.send(Message::Outcome(outcome.into()));

        if was_read {
            _watcher = watch(&studio, post);
            // A file may have changed between being read and being watched.
            post.send(Message::FilesChanged);
        }
    }
}

/// Where the system cannot watch a folder, its files are simply not read again.
fn watch(studio: &Studio, post: &Post) -> Option<RecommendedWatcher> {
    let post = post.clone();
    let on_event = move |event: notify::Result<notify::Event>| match event.map(|event| event.kind) {
        Ok(EventKind::Access(kind)) if kind != AccessKind::Close(AccessMode::Write) => {}
        _ => post.send(Message::FilesChanged),
    };

    let folders = Some(studio.folders()).filter(|folders| !folders.is_empty())?;
    let mut watcher = notify::recommended_watcher(on_event).ok()?;
    for folder in folders {
        _ = watcher.watch(&folder, RecursiveMode::NonRecursive);
    }
    Some(watcher)
}
