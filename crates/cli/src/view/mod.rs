//! The `view` command: what is shown, and what is told of it.

mod command;
mod terminal;

use std::ffi::OsString;
use std::time::Instant;

use rastrum::io::is_dash;
use rastrum::job::Preset;
use rastrum::viewer::{self, Event, Source, Viewer};
use serde_json::{Value, json};

use self::command::render_command;
use crate::arguments::Viewing;
use crate::messages::{Failure, error, note, print, print_json, warnings};
use crate::render::{STANDARD_INPUT, standard_input};

const DEMO: &str = "demo";

/// Returns whether all went well. In a window a bad model is no failure, since the user has seen to it.
pub fn run(request: &Viewing, threads: usize) -> Result<bool, Failure> {
    let mut typed = request.options.clone();
    // The demo's own shadows would let it turn at only ten frames a second.
    if request.models.is_empty() && typed.options.environment_shadows.is_none() {
        typed.set("environment_shadows", "fast")?;
    }

    let sources = sources(request)?;
    let count = sources.len();
    let mut sources = sources.into_iter();
    let mut viewer = Viewer::new(sources.next().expect("the demo stands in for none"))
        .followed_by(sources)
        .with_options(typed.options)
        .with_threads(threads);
    if let Some(name) = &request.output {
        viewer = viewer.saving_as(name);
    }

    if request.terminal {
        return terminal::show(viewer, count);
    }
    if let Err(missing) = viewer::find_display() {
        if request.json {
            return Err(missing.into());
        }
        note(format_args!("{missing}; using the terminal"));
        return terminal::show(viewer, count);
    }

    let start = Instant::now();
    let words = &typed.words;
    // A closed pipe is no reason to close the window.
    let listen = |event: Event| match request.json {
        true => _ = print_json(&as_json(&event, words, start)),
        false => _ = tell(&event, words),
    };
    match viewer.on_event(listen).show() {
        Ok(()) => Ok(true),
        // The exit status tells wrong usage by the job's own error.
        Err(viewer::Error::Job(error)) => Err(error.into()),
        Err(other) => Err(other.into()),
    }
}

fn sources(request: &Viewing) -> Result<Vec<Source>, Failure> {
    let mut sources = Vec::new();
    for model in &request.models {
        if is_dash(model) {
            sources.push(Source::bytes(STANDARD_INPUT, standard_input(&request.options.options)?));
        } else {
            sources.extend(Source::all_at(model));
        }
    }

    if sources.is_empty() {
        let (scene, camera, pivot, settings) = rastrum::demo::scene()?;
        sources.push(
            Source::from(scene).named(DEMO).with_preset(Preset { settings, view: Some((camera, pivot)) }),
        );
    }
    Ok(sources)
}

fn tell(event: &Event, words: &[(&str, OsString)]) -> std::io::Result<()> {
    match event {
        Event::Opened { name, warnings: all } => warnings(name, all),
        Event::Failed(cause) => error(cause),
        Event::Shown { .. } => {}
        Event::Picked(pick) => print(format_args!("{pick}\n"))?,
        Event::Saved(saved) => {
            note(format_args!("wrote {}", saved.path.display()));
            print(render_command(saved, words) + "\n")?;
        }
    }
    Ok(())
}

fn as_json(event: &Event, words: &[(&str, OsString)], start: Instant) -> Value {
    let mut line = match event {
        Event::Opened { name, warnings } => json!({ "event": "opened", "name": name, "warnings": warnings }),
        Event::Failed(cause) => json!({ "event": "failed", "error": cause }),
        Event::Shown { size, seconds } => {
            json!({ "event": "shown", "size": size, "frame_ms": seconds * 1e3 })
        }
        Event::Picked(pick) => json!({
            "event": "picked", "id": pick.id, "name": pick.name, "triangle": pick.triangle,
            "position": pick.position.coords.as_slice(),
        }),
        Event::Saved(saved) => json!({
            "event": "saved", "path": saved.path.to_string_lossy(), "command": render_command(saved, words),
        }),
    };
    line["at_ms"] = (start.elapsed().as_secs_f64() * 1e3).into();
    line
}
