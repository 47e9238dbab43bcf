use std::f32::consts::FRAC_1_SQRT_2;

use rastrum_math::nalgebra::Vector4;
use rastrum_scene::{Easing, ModelError, Property, Track, Trs};

fn weights(easing: Easing, times: &[f32], values: &[f32]) -> Result<Track, ModelError> {
    Track::new(0, Property::Weights, easing, times.into(), values.into())
}

#[test]
fn the_three_easings() {
    let times = [1.0, 3.0, 4.0];
    let tracks = [
        weights(Easing::Step, &times, &[2.0, 6.0, 0.0]),
        weights(Easing::Linear, &times, &[2.0, 6.0, 0.0]),
        weights(Easing::CubicSpline, &times, &[0.0, 2.0, 0.0, 0.0, 6.0, 0.0, 0.0, 0.0, 0.0]),
    ]
    .map(Result::unwrap);
    let row = |time: f64| format!("{time:3}: {:?}\n", tracks.each_ref().map(|track| track.sample(time)[0]));
    insta::assert_snapshot!([0.0, 1.0, 1.5, 2.0, 3.0, 3.5, 4.0, 9.0].map(row).concat(), @r"
      0: [2.0, 2.0, 2.0]
      1: [2.0, 2.0, 2.0]
    1.5: [2.0, 3.0, 2.625]
      2: [2.0, 4.0, 4.0]
      3: [6.0, 6.0, 6.0]
    3.5: [6.0, 3.0, 3.0]
      4: [0.0, 0.0, 0.0]
      9: [0.0, 0.0, 0.0]
    ");
}

#[test]
fn a_spline_reproduces_a_cubic_from_its_slopes() {
    // t³ at 1 and at 3. The outer slopes must play no part.
    let track = weights(Easing::CubicSpline, &[1.0, 3.0], &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0]).unwrap();
    for time in [1.25, 2.0, 2.9] {
        assert!((track.sample(time)[0] - time * time * time).abs() < 1e-12);
    }
}

#[test]
fn rotations_take_the_shorter_arc_at_a_steady_rate() {
    let keys = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, -FRAC_1_SQRT_2, -FRAC_1_SQRT_2];
    let track = Track::new(0, Property::Rotation, Easing::Linear, [0.0, 1.0].into(), keys.into()).unwrap();
    let turn = Trs::rotation_of(&Vector4::from_column_slice(&track.sample(0.2))).scaled_axis();
    assert!((turn.z.to_degrees() - 18.0).abs() < 1e-9, "{turn}");
}

#[test]
fn a_step_happens_at_the_time_that_was_written() {
    let track = weights(Easing::Step, &[0.0, 0.1, 0.1, 0.2], &[0.0, 1.0, 2.0, 3.0]).unwrap();
    assert_eq!(track.sample(0.1), [2.0]);
}

#[test]
fn keys_that_make_no_sense_are_refused() {
    for times in [&[][..], &[1.0, 0.0], &[0.0, f32::NAN, 1.0], &[0.0, f32::INFINITY]] {
        assert_eq!(weights(Easing::Linear, times, &[0.0; 6]), Err(ModelError::KeyTimes));
    }
    let error = ModelError::KeyValues { values: 4, keys: 2 };
    assert_eq!(weights(Easing::CubicSpline, &[0.0, 1.0], &[0.0; 4]), Err(error));
}
