//! Noticing views that show nothing.

use rastrum_io::OptionName;
use rastrum_pipeline::{Background, Frame, Layer, Numbers, Outputs, Renderer, Settings};

use crate::Error;
use crate::series::Series;

/// Whether a frame is empty. Detail that cannot be the backdrop's says no; otherwise its triangles are drawn to tell.
pub fn shows_nothing(
    series: &Series,
    index: usize,
    frame: &Frame,
    renderer: &mut Renderer,
) -> Result<bool, Error> {
    let settings = series.settings();
    let has_backdrop = !matches!(settings.background, Background::Color(_));
    let telling = if has_backdrop { frame.outputs().ground_truth() } else { frame.outputs() };
    if !telling.layers().all(|layer| is_even(frame, layer)) {
        return Ok(false);
    }

    let mut probe = Frame::default();
    let settings = Settings { outputs: Outputs::NONE.with(Layer::Triangles), ..settings.clone() };
    series.render_from(index, &settings, renderer, [&mut probe])?;
    Ok(probe.triangles.iter().all(|&number| number == 0))
}

/// Whether each pixel of a layer that was drawn is like the one before.
fn is_even(frame: &Frame, layer: Layer) -> bool {
    fn repeats<T: PartialEq>(values: &[T], period: usize) -> bool {
        values.starts_with(&values[period..])
    }
    match frame.numbers(layer) {
        Numbers::Bytes(values) => repeats(values, frame.channels(layer)),
        Numbers::Floats(values) => repeats(values, frame.channels(layer)),
        Numbers::Integers(values) => repeats(values, frame.channels(layer)),
    }
}

/// What to say if the `empty` frames, of `count`, show nothing.
pub fn empty_views_warning(series: &Series, empty: &[usize], count: usize) -> Option<String> {
    let hint = match series.plan.views.list.is_some() || series.plan.views.pose.is_some() {
        true => &format!("check that the pose is camera-to-world, and {}", OptionName("axes")),
        false => "the model is out of view, clipped, transparent or seen from its back",
    };
    empty.first().map(|first| match count {
        1 => format!("the view shows nothing: {hint}"),
        _ => format!("{} of {count} views show nothing, the first at frame {first}: {hint}", empty.len()),
    })
}
