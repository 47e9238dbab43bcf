//! Animations.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf::json::animation::{self as json, Interpolation};
use gltf::json::validation::Checked;
use rastrum_scene::{Animation, Easing, ModelError, Property, Track};

use super::accessor::Array;
use super::data::{Data, Step};
use super::dials::Dials;
use super::document::{Channel, Document};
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
    /// For each mesh, the nodes that take its weights because they have none of their own.
    followers: BTreeMap<usize, Vec<usize>>,
}

impl Reader<'_> {
    /// The tracks of a channel: one for each thing that it changes, and that is drawn.
    fn tracks(&mut self, channel: &Channel, samplers: &[json::Sampler]) -> Result<Vec<Track>, Cause> {
        let sampler = || item("sampler", samplers, channel.sampler);
        let target = &channel.target;
        match (&target.extensions.pointer, target.node, target.path) {
            (Some(extension), ..) => {
                let pointer = &extension.pointer;
                self.pointed_tracks(pointer, sampler()?).map_err(|cause| cause.within(pointer))
            }
            (None, Some(node), Checked::Valid(path)) => {
                let property = match path {
                    json::Property::Translation => Property::Translation,
                    json::Property::Rotation => Property::Rotation,
                    json::Property::Scale => Property::Scale,
                    json::Property::MorphTargetWeights => Property::Weights,
                };
                let track =
                    self.keyed(Aim::at_node(node, property), sampler()?, format_args!("node {node}"))?;
                Ok(Vec::from_iter(track))
            }
            _ => Ok(Vec::new()),
        }
    }

    fn pointed_tracks(&mut self, pointer: &str, sampler: &json::Sampler) -> Result<Vec<Track>, Cause> {
        let Some(aims) = self.follow(pointer, sampler)? else {
            self.data.context.warn(format_args!("a channel is left out: {pointer} is nothing that is drawn"));
            return Ok(Vec::new());
        };
        aims.into_iter()
            .filter_map(|aim| self.keyed(aim, sampler, format_args!("{pointer}")).transpose())
            .collect()
    }

    fn follow(&mut self, pointer: &str, sampler: &json::Sampler) -> Result<Option<Vec<Aim>>, Cause> {
        match Pointee::of(pointer) {
            None => Ok(None),
            Some(Pointee::Node(node, property)) => Ok(Some(vec![self.aim_at(node, property)?])),
            Some(Pointee::Mesh(mesh, property)) => {
                item("mesh", &self.data.document.meshes, mesh)?;
                let nodes = self.followers.get(&mesh).map_or(&[][..], Vec::as_slice);
                self.data.charge::<Track>(nodes.len())?;
                nodes.iter().map(|&node| self.aim_at(node, property)).collect::<Result<_, _>>().map(Some)
            }
            Some(Pointee::Within(owner, path)) => {
                let width = Array::new(self.data, sampler.output.value())?.layout.width;
                let dial = self.dials.dial(owner, path, width, self.data)?;
                Ok(dial.map(|[target, number]| vec![Aim { target, property: Property::Dial(number), width }]))
            }
        }
    }

    fn aim_at(&self, node: usize, property: Property) -> Result<Aim, Cause> {
        if let Property::Weight(target) = property {
            self.charge_weights(node, target.into())?;
        }
        Ok(Aim::at_node(node, property))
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
    let keys = Keys { data, known: BTreeMap::new() };
    let mut reader = Reader { data, keys, dials: Dials::default(), followers: followers(data.document) };
    let animations = each("animation", &data.document.animations, |_, json| {
        let mut tracks = each("channel", &json.channels, |_, channel| {
            Ok((aims_at_mesh(channel), reader.tracks(channel, &json.samplers)?))
        })?;
        // Later tracks win, and a node's weights stand above those of its mesh.
        tracks.sort_by_key(|(aims_at_mesh, _)| !aims_at_mesh);
        Ok(Animation {
            name: json.name.clone().unwrap_or_default(),
            tracks: tracks.into_iter().flat_map(|(_, tracks)| tracks).collect(),
        })
    })?;
    Ok((animations, reader.dials))
}

fn aims_at_mesh(channel: &Channel) -> bool {
    let pointee =
        channel.target.extensions.pointer.as_ref().and_then(|extension| Pointee::of(&extension.pointer));
    matches!(pointee, Some(Pointee::Mesh(..)))
}

fn followers(document: &Document) -> BTreeMap<usize, Vec<usize>> {
    let mut followers = BTreeMap::<_, Vec<_>>::new();
    if document.animations.iter().flat_map(|animation| &animation.channels).any(aims_at_mesh) {
        for (index, node) in document.nodes.iter().enumerate().filter(|(_, node)| node.weights.is_empty()) {
            if let Some(mesh) = node.mesh {
                followers.entry(mesh).or_default().push(index);
            }
        }
    }
    followers
}
