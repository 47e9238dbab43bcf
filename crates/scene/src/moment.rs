//! What an animation and the positions of joints make of a model at one time.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;
use rastrum_math::nalgebra::{Affine3, Vector3, Vector4};
use rastrum_shading::{Light, Material};

use crate::{Adjustable, Animation, Camera, Model, ModelError, Pose, Property, Track, Transform, Trs};

/// The state of every node, material, light and camera.
pub struct Moment<'a> {
    model: &'a Model,
    pub to_world: Vec<Affine3<f64>>,
    /// Each node's own, which may be none.
    weights: Vec<Cow<'a, [f32]>>,
    /// Whether the node, or one above it, is hidden.
    pub hidden: Vec<bool>,
    /// Those that have changed, by the address of what they replace.
    materials: HashMap<usize, Arc<Material>>,
    pub lights: Cow<'a, [Light]>,
    pub cameras: Cow<'a, [Camera]>,
}

impl<'a> Moment<'a> {
    /// Of a valid model. Without an animation, it is at rest.
    pub fn new(model: &'a Model, pose: &Pose) -> Result<Self, ModelError> {
        let animation = model.animation(pose)?;
        let time = pose.time.unwrap_or(0.0);
        if !time.is_finite() {
            return Err(ModelError::Time(time));
        }

        let mut local: Vec<_> = model.nodes.iter().map(|node| node.transform).collect();
        let mut moment = Self {
            model,
            to_world: Vec::new(),
            weights: model.nodes.iter().map(|node| Cow::from(&node.weights)).collect(),
            hidden: model.nodes.iter().map(|node| node.hidden).collect(),
            materials: HashMap::default(),
            lights: Cow::from(&model.lights),
            cameras: Cow::from(&model.cameras),
        };
        if let Some(animation) = animation {
            for track in &animation.tracks {
                moment.change_node(track, time, &mut local);
            }
            moment.turn_dials(animation, time);
        }

        moment.to_world = local.iter().map(Transform::matrix).collect();
        for (joint, position) in model.joints.iter().zip(model.joint_positions(&pose.joints)?) {
            moment.to_world[joint.node] *= joint.displacement(position);
        }
        for (node, parent) in model.hierarchy()? {
            if let Some(parent) = parent {
                moment.to_world[node] = moment.to_world[parent] * moment.to_world[node];
                moment.hidden[node] |= moment.hidden[parent];
            }
        }
        Ok(moment)
    }

    /// The weights of a node's morph targets: its own, or else its shape's.
    pub fn weights(&self, node: usize) -> &[f32] {
        match self.model.nodes[node].shape {
            Some(shape) if self.weights[node].is_empty() => &self.model.shapes[shape].weights,
            _ => &self.weights[node],
        }
    }

    /// What has become of one of the model's materials.
    pub fn material<'b>(&'b self, at_rest: &'b Arc<Material>) -> &'b Arc<Material> {
        self.materials.get(&Arc::as_ptr(at_rest).addr()).unwrap_or(at_rest)
    }

    fn change_node(&mut self, track: &Track, time: f64, local: &mut [Transform]) {
        let node = track.target;
        let value = || track.sample(time);
        let mut place = |change: &dyn Fn(Trs) -> Trs| local[node] = Transform::Trs(change(local[node].trs()));
        match track.property() {
            Property::Translation => place(&|trs| Trs { translation: Vector3::from_vec(value()), ..trs }),
            Property::Rotation => {
                place(&|trs| Trs { rotation: Trs::rotation_of(&Vector4::from_vec(value())), ..trs })
            }
            Property::Scale => place(&|trs| Trs { scale: Vector3::from_vec(value()), ..trs }),
            Property::Weights => {
                self.weights[node] = value().into_iter().map(|weight| weight as f32).collect()
            }
            Property::Weight(target) => self.set_weight(node, target.into(), value()[0] as f32),
            Property::Visible => self.hidden[node] = value()[0] == 0.0,
            Property::Dial(_) => {}
        }
    }

    fn set_weight(&mut self, node: usize, target: usize, weight: f32) {
        if self.weights[node].is_empty() {
            self.weights[node] = self.weights(node).to_vec().into();
        }
        let weights = self.weights[node].to_mut();
        weights.resize(weights.len().max(target + 1), 0.0);
        weights[target] = weight;
    }

    fn turn_dials(&mut self, animation: &Animation, time: f64) {
        for (adjustable, dials) in animation.dials(time) {
            match &self.model.adjustables[adjustable] {
                Adjustable::Material(index, maker) => {
                    if let Some(material) = maker.make(&dials) {
                        let at_rest = Arc::as_ptr(&self.model.materials[*index]).addr();
                        self.materials.insert(at_rest, Arc::new(material));
                    }
                }
                Adjustable::Light(index, maker, dimming) => {
                    if let Some(light) = maker.make(&dials).and_then(|light| light.scaled(*dimming).ok()) {
                        self.lights.to_mut()[*index] = light;
                    }
                }
                Adjustable::Camera(index, maker) => {
                    if let Some(camera) = maker.make(&dials) {
                        self.cameras.to_mut()[*index] = camera;
                    }
                }
            }
        }
    }
}
