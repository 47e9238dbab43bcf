//! Animations.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf::json::animation::{self as json, Interpolation};
use gltf::json::validation::Checked;
use rastrum_scene::{Animation, Easing, ModelError, Property, Track};

use super::accessor::Array;
use super::data::{Data, Step};
use super::document::Channel;
use super::lists::{each, item};
use super::values::defined;
use crate::Cause;

/// Reads keys, once for each accessor and width.
struct Keys<'a> {
    data: &'a Data<'a>,
    known: BTreeMap<(usize, usize), Arc<[f32]>>,
}

impl Keys<'_> {
    fn read<const N: usize>(&mut self, accessor: usize) -> Result<Arc<[f32]>, Cause> {
        if let Some(known) = self.known.get(&(accessor, N)) {
            return Ok(known.clone());
        }
        let keys = Array::new(self.data, accessor)?.floats::<N, [f32; N]>()?;
        // They are copied to be shared.
        self.data.context.charge::<[f32; N]>(keys.len())?;
        let keys: Arc<[f32]> = keys.as_flattened().into();
        self.known.insert((accessor, N), keys.clone());
        Ok(keys)
    }

    /// The track of a channel, unless it moves something that only an extension defines.
    fn track(&mut self, channel: &Channel, samplers: &[json::Sampler]) -> Result<Option<Track>, Cause> {
        let (Some(node), Checked::Valid(path)) = (channel.target.node, channel.target.path) else {
            return Ok(None);
        };
        let sampler = item("sampler", samplers, channel.sampler)?;
        let times = self.read::<1>(sampler.input.value())?;
        let output = sampler.output.value();
        let (property, values) = match path {
            json::Property::Translation => (Property::Translation, self.read::<3>(output)?),
            json::Property::Rotation => (Property::Rotation, self.read::<4>(output)?),
            json::Property::Scale => (Property::Scale, self.read::<3>(output)?),
            json::Property::MorphTargetWeights => (Property::Weights, self.read::<1>(output)?),
        };
        let easing = match defined(sampler.interpolation, "interpolation")? {
            Interpolation::Step => Easing::Step,
            Interpolation::Linear => Easing::Linear,
            Interpolation::CubicSpline => Easing::CubicSpline,
        };
        // Shared keys still cost each track time, and a pose holds a value for each, in f64 and in f32.
        self.data.spend::<Step>(times.len())?;
        self.data.charge::<[f32; 3]>(values.len() / times.len().max(1))?;
        match Track::new(node, property, easing, times, values) {
            Err(error @ ModelError::KeyTimes) => {
                self.data.context.warn(format_args!("a channel that moves node {node} is left out: {error}"));
                Ok(None)
            }
            track => Ok(Some(track?)),
        }
    }
}

pub fn animations(data: &Data) -> Result<Vec<Animation>, Cause> {
    let mut keys = Keys { data, known: BTreeMap::new() };
    each("animation", &data.document.animations, |_, json| {
        let tracks = each("channel", &json.channels, |_, channel| keys.track(channel, &json.samplers))?;
        Ok(Animation {
            name: json.name.clone().unwrap_or_default(),
            tracks: tracks.into_iter().flatten().collect(),
        })
    })
}
