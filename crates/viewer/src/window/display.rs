//! The connection to the window system, of which winit allows a process only one.

use std::cell::RefCell;

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

use crate::Error;

thread_local! {
    /// The first attempt stands, since winit refuses a second.
    static EVENT_LOOP: RefCell<Result<EventLoop<()>, String>> = RefCell::new(connect());
}

/// Tells whether this thread can open a window.
pub fn find_display() -> Result<(), Error> {
    with_event_loop(|_| Ok(()))
}

pub(super) fn with_event_loop(
    run: impl FnOnce(&mut EventLoop<()>) -> Result<(), Error>,
) -> Result<(), Error> {
    EVENT_LOOP.with(|cell| {
        let mut connection = cell.try_borrow_mut().map_err(|_| Error::system("another window is open"))?;
        run(connection.as_mut().map_err(|cause| Error::NoDisplay(cause.clone()))?)
    })
}

fn connect() -> Result<EventLoop<()>, String> {
    let mut builder = EventLoop::builder();
    #[cfg(target_os = "linux")]
    {
        if std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
            let is_wayland = std::env::var_os("WAYLAND_DISPLAY").is_some();
            let hint = if is_wayland { ", and Wayland needs XWayland" } else { "" };
            return Err(format!("DISPLAY is not set{hint}"));
        }
        // Without these, winit panics.
        if xkbcommon_dl::xkbcommon_option().is_none() || xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
            return Err("libxkbcommon-x11 is not installed".into());
        }
        winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    }

    builder.build().map_err(|error| match error {
        EventLoopError::RecreationAttempt => "it belongs to the thread that asked for it first".into(),
        // The system's words follow the place in winit's source.
        other => other.to_string().split_once(": ").map_or(other.to_string(), |(_, cause)| cause.into()),
    })
}
