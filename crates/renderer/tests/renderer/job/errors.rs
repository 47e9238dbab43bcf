//! The errors of jobs, edits and comparisons, as a Rust program meets them.

use std::fs::File;

use rastrum::compare::{self, Comparison};
use rastrum::edits::{self, Edits};
use rastrum::job::{self, Destinations, Flags, Options, Plan, Preset};
use rastrum::{Error, Layer, Outputs, Renderer};

use super::{frame, options, wall};

/// The error that `?` makes of a failure, with its first type again.
fn through_question_mark<E: std::error::Error + 'static>(call: impl FnOnce() -> Result<(), Error>) -> E {
    let Err(Error::Other(boxed)) = call() else { panic!("the error is not a boxed one") };
    *boxed.downcast().unwrap()
}

#[test]
fn each_becomes_the_renderers_error() {
    let error = through_question_mark(|| Ok(Options::default().set("aa", "fxaa")?));
    assert!(matches!(error, job::Error::Usage(_)));

    let too_fine = Edits { subdivisions: Some(20), ..Edits::default() };
    let error = through_question_mark(|| Ok(too_fine.apply(&mut wall(1.0), 1.0)?));
    assert!(matches!(error, edits::Error::Mesh(_)));

    let [small, large] = [1, 2].map(|side| image::DynamicImage::new_rgb8(side, side));
    let error = through_question_mark(|| Ok(Comparison::new(&small, &large).map(drop)?));
    assert!(matches!(error, compare::Error::DifferentSizes([1, 1], [2, 2])));
}

#[test]
fn a_message_names_the_field_that_raises_a_limit() {
    let plan = Plan::new(&options("size=4096 max-memory=8M").unwrap(), Outputs::COLOR).unwrap();
    let message = plan.series(&wall(1.0)).unwrap_err().to_string();
    assert!(message.ends_with("; max_memory raises the limit"), "{message}");
}

#[test]
fn a_dash_needs_a_writer_of_the_callers() -> Result<(), Box<dyn std::error::Error>> {
    let destinations = Destinations { output: vec!["-".into()], ..Destinations::default() };
    let plan = destinations.plan(&options("")?, Preset::default())?;
    let scene = wall(1.0);
    let series = plan.series(&scene)?;
    let export = destinations.export(&plan)?;
    assert!(matches!(export.write(&series, &[], &mut Renderer::new(), || {}), Err(job::Error::Usage(_))));

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("stream");
    export.with_stream(File::create(&path)?).write(&series, &[], &mut Renderer::new(), || {})?;
    assert_eq!(std::fs::read(path)?, frame(&scene, "").to_png(Layer::Color)?);
    Ok(())
}
