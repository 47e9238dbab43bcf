//! Animations.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf::json::animation::{self as json, Interpolation};
use gltf::json::validation::Checked;
use rastrum_scene::{Animation, Easing, ModelError, Property, Track};

use super::accessor::Array;
use super::data::{Data, Step};
use super::dials::Dials;
use super::document::Channel;
use super::lists::{each, item};
use super::pointer::Pointee;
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

    fn of_width(&mut self, accessor: usize, width: usize) -> Result<Arc<[f32]>, Cause> {
        match width {
            1 => self.read::<1>(accessor),
            2 => self.read::<2>(accessor),
            3 => self.read::<3>(accessor),
            _ => self.read::<4>(accessor),
        }
    }
}

/// What a channel changes.
struct Aim {
    target: usize,
    property: Property,
    /// The numbers in an element of its accessor.
    width: usize,
}

impl Aim {
    fn at_node(node: usize, property: Property) -> Self {
        let width = match property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            _ => 1,
        };
        Self { target: node, property, width }
    }
}

struct Reader<'a> {
    data: &'a Data<'a>,
    keys: Keys<'a>,
    dials: Dials,
}

impl Reader<'_> {
    /// The track of a channel, unless it changes nothing that is drawn.
    fn track(&mut self, channel: &Channel, samplers: &[json::Sampler]) -> Result<Option<Track>, Cause> {
        let sampler = || item("sampler", samplers, channel.sampler);
        let target = &channel.target;
        match (&target.extensions.pointer, target.node, target.path) {
            (Some(extension), ..) => {
                let pointer = &extension.pointer;
                let aim = self.follow(pointer, sampler()?).map_err(|cause| cause.within(pointer))?;
                let Some(aim) = aim else {
                    let warning = format_args!("a channel is left out: {pointer} is nothing that is drawn");
                    self.data.context.warn(warning);
                    return Ok(None);
                };
                self.keyed(aim, sampler()?, format_args!("{pointer}")).map_err(|cause| cause.within(pointer))
            }
            (None, Some(node), Checked::Valid(path)) => {
                let property = match path {
                    json::Property::Translation => Property::Translation,
                    json::Property::Rotation => Property::Rotation,
                    json::Property::Scale => Property::Scale,
                    json::Property::MorphTargetWeights => Property::Weights,
                };
                self.keyed(Aim::at_node(node, property), sampler()?, format_args!("node {node}"))
            }
            _ => Ok(None),
        }
    }

    fn follow(&mut self, pointer: &str, sampler: &json::Sampler) -> Result<Option<Aim>, Cause> {
        match Pointee::of(pointer) {
            None => Ok(None),
            Some(Pointee::Node(node, property)) => {
                if let Property::Weight(target) = property {
                    self.charge_weights(node, target.into())?;
                }
                Ok(Some(Aim::at_node(node, property)))
            }
            Some(Pointee::Within(owner, path)) => {
                let width = Array::new(self.data, sampler.output.value())?.layout.width;
                let dial = self.dials.dial(owner, path, width, self.data)?;
                Ok(dial.map(|[target, number]| Aim { target, property: Property::Dial(number), width }))
            }
        }
    }

    /// To change one weight, a pose copies them all.
    fn charge_weights(&self, node: usize, target: usize) -> Result<(), Cause> {
        let document = self.data.document;
        let node = item("node", &document.nodes, node)?;
        let of_mesh = node.mesh.and_then(|mesh| document.meshes.get(mesh)?.weights.as_ref());
        self.data.charge::<f32>(node.weights.len().max(of_mesh.map_or(0, Vec::len)).max(target + 1))
    }

    fn keyed(
        &mut self,
        aim: Aim,
        sampler: &json::Sampler,
        name: std::fmt::Arguments,
    ) -> Result<Option<Track>, Cause> {
        let times = self.keys.read::<1>(sampler.input.value())?;
        let values = self.keys.of_width(sampler.output.value(), aim.width)?;
        let easing = match defined(sampler.interpolation, "interpolation")? {
            Interpolation::Step => Easing::Step,
            // Nothing lies between hidden and shown.
            Interpolation::Linear if aim.property == Property::Visible => Easing::Step,
            Interpolation::Linear => Easing::Linear,
            Interpolation::CubicSpline => Easing::CubicSpline,
        };

        // Shared keys still cost each track time, and a pose holds a value for each, in f64 and in f32.
        self.data.spend::<Step>(times.len())?;
        self.data.charge::<[f32; 3]>(values.len() / times.len().max(1))?;

        let misfit = ModelError::KeyValues { values: values.len(), keys: times.len() };
        match Track::new(aim.target, aim.property, easing, times, values) {
            Err(error @ ModelError::KeyTimes) => {
                self.data.context.warn(format_args!("a channel that moves {name} is left out: {error}"));
                Ok(None)
            }
            Ok(track) if aim.property != Property::Weights && track.width() != aim.width => {
                Err(misfit.into())
            }
            track => Ok(Some(track?)),
        }
    }
}

/// The animations, and the dials that they turn.
pub fn animations(data: &Data) -> Result<(Vec<Animation>, Dials), Cause> {
    let mut reader = Reader { data, keys: Keys { data, known: BTreeMap::new() }, dials: Dials::default() };
    let animations = each("animation", &data.document.animations, |_, json| {
        let tracks = each("channel", &json.channels, |_, channel| reader.track(channel, &json.samplers))?;
        Ok(Animation {
            name: json.name.clone().unwrap_or_default(),
            tracks: tracks.into_iter().flatten().collect(),
        })
    })?;
    Ok((animations, reader.dials))
}
