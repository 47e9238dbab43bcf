//! Takes, which ufbx turns into keys that interpolate linearly.

use std::sync::Arc;

use foldhash::HashMap;
use rastrum_scene::{Animation, Easing, Property, Track};

use super::deformers::{channels, shape_weights};
use super::numbers::{quaternion, vector};
use super::{allocator, can_hide, cause_of};
use crate::Cause;
use crate::allowance::Allowance;

/// Where a slider with several shapes is sampled between two keys, since it passes shapes on its way.
const SAMPLES_BETWEEN_KEYS: u32 = 16;

/// A blend channel on a node, and the index of its first morph target there.
type Slider<'a> = (&'a ufbx::BlendChannel, usize, usize);

/// The takes that move something. Each starts at 0.
pub(super) fn read(scene: &ufbx::Scene, allowance: &Allowance) -> Result<Vec<Animation>, Cause> {
    let sliders = sliders(scene, allowance)?;
    let mut animations = Vec::new();
    for stack in &scene.anim_stacks {
        allowance.spend::<u8>(scene.elements.len())?;
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(allowance),
            result_allocator: allocator(allowance),
            trim_start_time: true,
            ..ufbx::BakeOpts::default()
        };
        let baked =
            ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| cause_of(&error, allowance))?;
        allowance.charge::<u8>(baked.metadata.result_memory_used)?;

        let mut take = Take { tracks: Vec::new(), allowance };
        baked.nodes.iter().try_for_each(|node| take.move_node(node))?;
        for element in &baked.elements {
            for property in &element.props {
                let owner = &scene.elements[element.element_id as usize];
                match (&*property.name, ufbx::as_node(owner), sliders.get(&element.element_id)) {
                    ("Visibility", Some(node), _) if can_hide(node) => take.hide(node, &property.keys)?,
                    ("DeformPercent", _, Some(sliders)) => {
                        sliders.iter().try_for_each(|&slider| take.morph(slider, &property.keys))?
                    }
                    _ => {}
                }
            }
        }
        if !take.tracks.is_empty() {
            animations.push(Animation { name: stack.element.name.to_string(), tracks: take.tracks });
        }
    }
    Ok(animations)
}

/// The uses of each blend channel, by the ID of its element.
fn sliders<'a>(
    scene: &'a ufbx::Scene,
    allowance: &Allowance,
) -> Result<HashMap<u32, Vec<Slider<'a>>>, Cause> {
    let mut sliders = HashMap::<_, Vec<_>>::default();
    for node in &scene.nodes {
        let mut first_target = 0;
        for channel in node.mesh.iter().flat_map(|mesh| channels(mesh)) {
            allowance.charge::<[Slider; 4]>(1)?;
            sliders.entry(channel.element.element_id).or_default().push((
                channel,
                node.element.typed_id as usize,
                first_target,
            ));
            first_target += channel.keyframes.len();
        }
    }
    Ok(sliders)
}

struct Take<'a> {
    tracks: Vec<Track>,
    allowance: &'a Allowance<'a>,
}

impl Take<'_> {
    /// Adds a track, from the time and the value of each key.
    fn add<const N: usize>(
        &mut self,
        node: usize,
        property: Property,
        keys: impl ExactSizeIterator<Item = (f64, [f64; N])> + Clone,
    ) -> Result<(), Cause> {
        if keys.len() == 0 {
            return Ok(());
        }
        self.allowance.charge::<f32>((1 + N) * keys.len())?;
        let times: Arc<[f32]> = keys.clone().map(|(time, _)| time as f32).collect();
        let values = keys.flat_map(|(_, value)| value.map(|number| number as f32)).collect();
        let easing = if property == Property::Visible { Easing::Step } else { Easing::Linear };
        self.allowance.context.push(&mut self.tracks, Track::new(node, property, easing, times, values)?)
    }

    fn move_node(&mut self, node: &ufbx::BakedNode) -> Result<(), Cause> {
        let index = node.typed_id as usize;
        let key = |key: &ufbx::BakedVec3| (key.time, <[f64; 3]>::from(vector(&key.value)));
        self.add(index, Property::Translation, node.translation_keys.iter().map(key))?;
        self.add(index, Property::Scale, node.scale_keys.iter().map(key))?;
        let turns = node.rotation_keys.iter().map(|key| (key.time, <[f64; 4]>::from(quaternion(&key.value))));
        self.add(index, Property::Rotation, turns)
    }

    fn hide(&mut self, node: &ufbx::Node, keys: &[ufbx::BakedVec3]) -> Result<(), Cause> {
        self.add(
            node.element.typed_id as usize,
            Property::Visible,
            keys.iter().map(|key| (key.time, [key.value.x])),
        )
    }

    /// `keys` are in per cent.
    fn morph(
        &mut self,
        (channel, node, first_target): Slider,
        keys: &[ufbx::BakedVec3],
    ) -> Result<(), Cause> {
        let shapes = channel.keyframes.len();
        let steps = if shapes > 1 { SAMPLES_BETWEEN_KEYS } else { 1 };
        self.allowance.charge::<f64>((shapes + 8).saturating_mul(keys.len() * steps as usize))?;

        let between = |pair: &[ufbx::BakedVec3], step: u32| {
            let mix = |from: f64, to: f64| from + (to - from) * f64::from(step) / f64::from(steps);
            (mix(pair[0].time, pair[1].time), mix(pair[0].value.x, pair[1].value.x))
        };
        let positions = keys.windows(2).flat_map(|pair| (0..steps).map(move |step| between(pair, step)));
        let positions = positions.chain(keys.last().map(|key| (key.time, key.value.x)));
        let samples: Vec<_> =
            positions.map(|(time, percent)| (time, shape_weights(channel, percent / 100.0))).collect();

        for shape in 0..shapes {
            let too_many = |_| Cause::invalid(format_args!("a mesh has over {} blend shapes", u16::MAX));
            let target = u16::try_from(first_target + shape).map_err(too_many)?;
            let keys = samples.iter().map(|(time, weights)| (*time, [weights[shape].into()]));
            self.add(node, Property::Weight(target), keys)?;
        }
        Ok(())
    }
}
