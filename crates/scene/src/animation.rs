//! Keyframe animation, as glTF defines it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rastrum_math::nalgebra::Vector4;

use crate::{Dial, ModelError, Trs};

/// What a track changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    /// x, y and z.
    Translation,
    /// A quaternion: x, y, z and w.
    Rotation,
    /// x, y and z.
    Scale,
    /// One weight for each morph target.
    Weights,
    /// The weight of one morph target, by its index.
    Weight(u16),
    /// One number, which hides the node if it is 0.
    Visible,
    /// Any count of numbers, for a [`Dial`] of an [`Adjustable`](crate::Adjustable) instead of a node.
    Dial(usize),
}

/// How a value gets from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Easing {
    /// It jumps at the next key.
    Step,
    /// At a steady rate; for a rotation, along the shorter arc.
    #[default]
    Linear,
    /// Along a Hermite spline. Each key holds an incoming slope, a value and an outgoing slope.
    CubicSpline,
}

/// The keys of one property of one thing. Clones share the keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// The index of the node or, for a dial, of one of [`Model::adjustables`](crate::Model::adjustables).
    pub target: usize,
    property: Property,
    easing: Easing,
    times: Arc<[f32]>,
    values: Arc<[f32]>,
    /// The numbers in one value.
    width: usize,
}

/// Tracks that play together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Animation {
    /// The name in the file.
    pub name: String,
    /// Where two change the same thing, the later one counts.
    pub tracks: Vec<Track>,
}

impl Animation {
    /// The time of the last key, in seconds.
    pub fn duration(&self) -> f64 {
        self.tracks.iter().filter_map(|track| track.times.last()).fold(0.0, |end, &time| end.max(time.into()))
    }

    /// The dials that it turns at a time, by the index of what they belong to.
    pub(crate) fn dials(&self, time: f64) -> BTreeMap<usize, Vec<Dial>> {
        let mut dials = BTreeMap::<_, Vec<_>>::new();
        for track in &self.tracks {
            if let Property::Dial(number) = track.property {
                dials.entry(track.target).or_default().push(Dial { number, value: track.sample(time) });
            }
        }
        dials
    }
}

impl Track {
    /// A track with a key at each of `times`, in seconds, and the keys' numbers one after the other.
    pub fn new(
        target: usize,
        property: Property,
        easing: Easing,
        times: Arc<[f32]>,
        values: Arc<[f32]>,
    ) -> Result<Self, ModelError> {
        let finite = |time: Option<&f32>| time.is_some_and(|time| time.is_finite());
        if !(finite(times.first()) && finite(times.last()) && times.is_sorted()) {
            return Err(ModelError::KeyTimes);
        }
        let slots = times.len() * if easing == Easing::CubicSpline { 3 } else { 1 };
        let width = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Weight(_) | Property::Visible => 1,
            Property::Weights | Property::Dial(_) => values.len() / slots,
        };
        if values.len() != width * slots {
            return Err(ModelError::KeyValues { values: values.len(), keys: times.len() });
        }
        Ok(Self { target, property, easing, times, values, width })
    }

    /// What the track changes.
    pub fn property(&self) -> Property {
        self.property
    }

    /// The count of numbers in one value.
    pub fn width(&self) -> usize {
        self.width
    }

    /// How it goes from key to key.
    pub fn easing(&self) -> Easing {
        self.easing
    }

    /// The times of its keys, and their values.
    pub fn keys(&self) -> [&Arc<[f32]>; 2] {
        [&self.times, &self.values]
    }

    /// The value at a time. Before the first key and after the last, it is that key's.
    pub fn sample(&self, time: f64) -> Vec<f64> {
        let slot = |slot: usize| self.values[slot * self.width..][..self.width].iter().map(|&x| f64::from(x));
        let value = |key: usize| slot(if self.easing == Easing::CubicSpline { 3 * key + 1 } else { key });
        // Keys are f32, and a time of 0.1 must not fall just short of the key at 0.1.
        let next = self.times.partition_point(|&key| key <= time as f32);
        let key = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.easing == Easing::Step {
            return value(key).collect();
        }
        let span = f64::from(self.times[next]) - f64::from(self.times[key]);
        let t = ((time - f64::from(self.times[key])) / span).clamp(0.0, 1.0);
        let ends = value(key).zip(value(next));
        match (self.easing, self.property) {
            (Easing::CubicSpline, _) => {
                let slopes = slot(3 * key + 2).zip(slot(3 * next));
                let rest = 1.0 - t;
                let rise = t * t * (3.0 - 2.0 * t);
                let hermite = |((from, to), (leaving, arriving)): ((f64, f64), (f64, f64))| {
                    from + (to - from) * rise + span * t * rest * (rest * leaving - t * arriving)
                };
                ends.zip(slopes).map(hermite).collect()
            }
            (_, Property::Rotation) => {
                let [from, to] = [key, next].map(|key| Trs::rotation_of(&Vector4::from_iterator(value(key))));
                from.try_slerp(&to, t, 1e-9).unwrap_or(from).coords.as_slice().to_vec()
            }
            _ => ends.map(|(from, to)| from + (to - from) * t).collect(),
        }
    }
}
