//! The commands that work on one model or scene.

use std::io::{self, Read};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rastrum::io::{Loaded, WriteError, is_dash, save_picture};
use rastrum::job::{Error, Export, Info, Options, Plan, Preset, Series};
use rastrum::{Frame, Outputs, Renderer};
use same_file::Handle;
use serde_json::json;

use crate::arguments::Job;
use crate::messages::{Failure, note, print, print_json, progress, warnings};

/// What standard input is called in messages and in the name of the picture.
pub const STANDARD_INPUT: &str = "stdin";

fn name(model: &Path) -> &Path {
    if is_dash(model) { STANDARD_INPUT.as_ref() } else { model }
}

/// The process ends after one model, which frees it faster than dropping would.
fn load(model: &Path, plan: &Plan, options: &Options) -> Result<ManuallyDrop<Loaded>, Failure> {
    if !is_dash(model) {
        return Ok(ManuallyDrop::new(plan.load(model)?));
    }
    Ok(ManuallyDrop::new(plan.load_bytes(&standard_input(options)?, STANDARD_INPUT)?))
}

pub fn standard_input(options: &Options) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // One byte past the limit is enough to be refused.
    io::stdin().take(options.load_options().limits.memory.saturating_add(1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The files that a load has read. The file on standard input has no name, so it is sought among the outputs.
fn files_read(model: &Path, loaded: &Loaded, export: &Export) -> Result<Vec<PathBuf>, Error> {
    let mut files = loaded.files_read.clone();
    if is_dash(model)
        && let Ok(input) = Handle::stdin()
    {
        // Opening a pipe would wait for a writer.
        let is_input =
            |path: &PathBuf| path.is_file() && Handle::from_path(path).is_ok_and(|file| file == input);
        files.extend(export.files()?.filter(is_input));
    }
    Ok(files)
}

fn write(name: &Path, export: &Export, series: &Series, files_read: &[PathBuf]) -> Result<(), Error> {
    let mut renderer = ManuallyDrop::new(Renderer::new());
    let bar = progress(export.count(), "frames");
    let report = export.write(series, files_read, &mut renderer, || bar.inc(1));
    drop(bar);
    warnings(name.display(), &report.map_err(|error| error.in_file(name))?.warnings);
    Ok(())
}

pub fn model(model: &Path, job: &Job) -> Result<(), Failure> {
    let name = name(model);
    let options = &job.options.0;
    let stem = Path::new(name.file_stem().unwrap_or("model".as_ref())).with_added_extension("render");
    let destinations = job.destinations.0.or_picture(stem);
    let plan = destinations.plan(options, Preset::default())?;
    let export = destinations.export(&plan)?.with_stream(io::stdout());
    let loaded = load(model, &plan, options)?;
    warnings(name.display(), &loaded.warnings);
    let series = ManuallyDrop::new(plan.series(&*loaded).map_err(|error| error.in_file(name))?);
    Ok(write(name, &export, &series, &files_read(model, &loaded, &export)?)?)
}

pub fn demo(job: &Job) -> Result<(), Failure> {
    let (scene, camera, pivot, settings) = rastrum::demo::scene()?;
    let destinations = job.destinations.0.or_picture("demo");
    let plan = destinations.plan(&job.options.0, Preset { settings, view: Some((camera, pivot)) })?;
    let export = destinations.export(&plan)?.with_stream(io::stdout());
    write("the demo".as_ref(), &export, &plan.series(&scene)?, &[])?;
    if job.destinations.0.is_empty() {
        note(format_args!("wrote {}", destinations.output[0].display()));
    }
    Ok(())
}

pub fn gallery(folder: &Path) -> Result<(), Failure> {
    std::fs::create_dir_all(folder).map_err(|cause| WriteError { path: folder.into(), cause })?;
    for (stem, picture) in rastrum::gallery::pictures() {
        let path = folder.join(stem).with_added_extension("png");
        let picture = picture?;
        save_picture(&path, picture.dimensions().into(), &picture)?;
        note(format_args!("wrote {}", path.display()));
    }
    Ok(())
}

pub fn info(model: &Path, options: &Options, json: bool) -> Result<(), Failure> {
    let loaded = load(model, &Plan::new(options, Outputs::COLOR)?, options)?;
    let info = Info::new(&loaded, &options.model_pose()).map_err(|error| error.in_file(name(model)))?;
    Ok(if json { print_json(&json!(info)) } else { print(info) }?)
}

pub fn bench(model: &Path, job: &Job, json: bool) -> Result<(), Failure> {
    let name = name(model);
    let options = &job.options.0;
    let destinations = &job.destinations.0;
    let milliseconds = |start: Instant| start.elapsed().as_secs_f64() * 1e3;
    let start = Instant::now();
    let plan = destinations.plan(options, Preset::default())?;
    let export = destinations.export_first(&plan)?.with_stream(io::stdout());
    let loaded = load(model, &plan, options)?;
    let load_ms = milliseconds(start);

    let start = Instant::now();
    warnings(name.display(), &loaded.warnings);
    let series = plan.series(&*loaded).map_err(|error| error.in_file(name))?;
    series.shot(0)?.scene.prepare();
    let prepare_ms = milliseconds(start);

    let mut renderer = Renderer::new();
    let mut frame = Frame::default();
    let mut time = |index| {
        let start = Instant::now();
        series.render(index, &mut renderer, &mut frame).map_err(|error| error.in_file(name))?;
        Ok::<_, Error>(milliseconds(start))
    };
    let mut frame_ms = (0..series.count()).map(&mut time).collect::<Result<Vec<_>, _>>()?;
    let first_frame_ms = frame_ms[0];
    for (index, best) in frame_ms.iter_mut().enumerate() {
        *best = best.min(time(index)?);
    }
    let start = Instant::now();
    series.for_each_frame(&mut vec![renderer], |_| {}).map_err(|error| error.in_file(name))?;
    let series_ms = milliseconds(start);
    write(name, &export, &series, &files_read(model, &loaded, &export)?)?;

    let device = series.settings().device.name();
    let frames = frame_ms.len();
    let threads = rayon::current_num_threads();
    let simd = series.settings().simd.name();
    let mean_ms = frame_ms.iter().sum::<f64>() / frames as f64;
    if json {
        return Ok(print_json(&json!({
            "frame_ms": frame_ms, "mean_ms": mean_ms, "load_ms": load_ms, "prepare_ms": prepare_ms,
            "first_frame_ms": first_frame_ms, "threads": threads, "simd": simd, "size": frame.size,
            "series_ms": series_ms, "device": device,
        }))?);
    }
    Ok(print(format_args!(
        "load     {load_ms:9.2} ms\nprepare  {prepare_ms:9.2} ms\nfirst    {first_frame_ms:9.2} ms\n\
         frame    {mean_ms:9.2} ms (mean of {frames}; threads: {threads}; {simd})\n\
         series   {series_ms:9.2} ms (on {device})\n"
    ))?)
}
