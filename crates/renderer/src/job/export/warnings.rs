//! Noticing views that show nothing.

use crate::job::Series;
use crate::{Background, Error, Frame, Outputs, Renderer, Settings};

/// A frame with any detail shows something, unless that may be the backdrop's. Depth settles the rest.
pub fn shows_nothing(
    series: &Series,
    index: usize,
    frame: &Frame,
    renderer: &mut Renderer,
) -> Result<bool, Error> {
    fn is_even<T: PartialEq>(values: &[T]) -> bool {
        values.iter().all(|value| *value == values[0])
    }
    let settings = series.settings();
    let has_backdrop = settings.background == Background::Environment;
    let shaded = has_backdrop || is_even(&frame.color) && is_even(&frame.linear);
    let labelled = is_even(&frame.ids) && is_even(&frame.triangles) && is_even(&frame.barycentrics);
    if !(shaded && labelled && is_even(&frame.depth) && is_even(&frame.normals)) {
        return Ok(false);
    }

    let mut probe = Frame::default();
    let settings = Settings { outputs: Outputs::DEPTH, ..settings.clone() };
    series.render_with(index, &settings, renderer, &mut probe)?;
    Ok(probe.depth.iter().all(|&depth| depth == 0.0))
}

/// What to say if the `empty` frames, of `count`, show nothing.
pub fn empty_views_warning(series: &Series, empty: &[usize], count: usize) -> Option<String> {
    let hint = match series.plan.camera_list.is_some() || series.plan.options.pose.is_some() {
        true => "check that the pose is camera-to-world, and --axes",
        false => "the model is out of view, clipped, transparent or seen from its back",
    };
    empty.first().map(|first| match count {
        1 => format!("the view shows nothing: {hint}"),
        _ => format!("{} of {count} views show nothing, the first at frame {first}: {hint}", empty.len()),
    })
}
