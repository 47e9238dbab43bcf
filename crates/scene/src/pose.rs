//! From a model and a moment to a scene.

use std::sync::Arc;

use rastrum_geometry::{Mesh, MeshError, morph, skin};
use rastrum_math::nalgebra::{Affine3, Isometry3, Point3, Translation3, UnitQuaternion, Vector3};
use rastrum_shading::Material;
use rayon::prelude::*;

use crate::moment::Moment;
use crate::node::mirrors;
use crate::{Animation, Camera, Choice, Model, ModelError, Object, Part, Scene, Skin, Trs};

/// Which view of a model is wanted. The default is its default scene, at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// The scene, instead of the default one.
    pub scene: Option<Choice>,
    /// The animation. With only a `time`, it is the first, if the model has any.
    pub animation: Option<Choice>,
    /// Seconds into the animation, which holds its first and last keys. With only an `animation`, it is 0.
    pub time: Option<f64>,
    /// The set of materials, instead of the default ones.
    pub variant: Option<Choice>,
    /// The positions of a robot's joints, by name. The others are at 0. Of two for one joint, the later counts.
    pub joints: Vec<(String, f64)>,
}

impl Pose {
    /// The first animation at a time.
    pub fn at(time: f64) -> Self {
        Self { time: Some(time), ..Self::default() }
    }
}

/// The joints of a skin at one moment.
struct Palette {
    /// What the joints have in common: a place, so that a figure far from the origin keeps its detail
    /// in f32, and any mirroring, so that the renderer knows of it.
    to_world: Affine3<f64>,
    joints: Vec<Affine3<f32>>,
}

impl Palette {
    fn new(skin: &Skin, nodes: &[Affine3<f64>]) -> Self {
        let joints = || skin.joints.iter().map(|&(node, inverse_bind)| nodes[node] * inverse_bind);
        let origin = skin.joints.first().map_or(Point3::origin(), |joint| nodes[joint.0] * Point3::origin());
        let side = if 2 * joints().filter(mirrors).count() > skin.joints.len() { -1.0 } else { 1.0 };
        let flip = Trs { scale: Vector3::new(side, 1.0, 1.0), ..Trs::default() }.matrix();
        let to_world = Translation3::from(origin) * flip;
        let from_world = flip * Translation3::from(-origin);
        let narrowed =
            |joint: Affine3<f64>| Affine3::from_matrix_unchecked((from_world * joint).into_inner().cast());
        Self { to_world, joints: joints().map(narrowed).collect() }
    }
}

impl Model {
    /// The animation that a pose plays, if any.
    pub fn animation(&self, pose: &Pose) -> Result<Option<&Animation>, ModelError> {
        let names = self.animations.iter().map(|animation| animation.name.as_str());
        Ok(match &pose.animation {
            Some(choice) => Some(&self.animations[choice.among("animation", names)?]),
            None => pose.time.and(self.animations.first()),
        })
    }

    /// The objects, lights and cameras in their places. A mesh that is neither skinned nor morphed is
    /// shared with the model, and so with every other pose.
    ///
    /// Cameras come in the order of [`Model::cameras`], once for each node that carries them.
    pub fn pose(&self, pose: &Pose) -> Result<Scene, ModelError> {
        self.validate()?;
        let moment = Moment::new(self, pose)?;
        let shown = self.shown(pose)?;
        let variants = self.variants.iter().map(String::as_str);
        let variant = pose.variant.as_ref().map(|choice| choice.among("variant", variants)).transpose()?;

        // Once for each skin and each shape, however many nodes share it.
        let palettes: Vec<_> = self.skins.iter().map(|skin| Palette::new(skin, &moment.to_world)).collect();
        let materials: Vec<Vec<_>> = (self.shapes.iter())
            .map(|shape| shape.parts.iter().map(|part| moment.material(part.material_in(variant))).collect())
            .collect();
        let objects: Vec<_> =
            shown.par_iter().map(|&node| self.objects(node, &moment, &palettes, &materials)).collect();

        let mut scene = Scene { up: self.up, ..Scene::default() };
        scene.objects.reserve_exact(objects.iter().flatten().map(Vec::len).sum());
        for objects in objects {
            scene.objects.append(&mut objects?);
        }

        let mut cameras = Vec::new();
        for index in shown {
            let node = &self.nodes[index];
            let to_world = &moment.to_world[index];
            let light = node.light.filter(|_| !moment.hidden[index]);
            // A node that is scaled to nothing has no direction, and so neither shines nor sees.
            scene.lights.extend(light.and_then(|light| moment.lights[light].transformed(to_world).ok()));
            if let (Some(camera), Some(pose)) = (node.camera, rigid(to_world)) {
                let own = &moment.cameras[camera];
                let name = if own.name.is_empty() { &node.name } else { &own.name }.clone();
                cameras.push((camera, Camera { name, pose: pose * own.pose, ..*own }));
            }
        }
        cameras.sort_by_key(|camera| camera.0);
        scene.cameras = cameras.into_iter().map(|camera| camera.1).collect();
        Ok(scene)
    }

    fn shown(&self, pose: &Pose) -> Result<Vec<usize>, ModelError> {
        let index = match &pose.scene {
            Some(choice) => choice.among("scene", self.scenes.iter().map(|scene| scene.name.as_str()))?,
            None => self.default_scene,
        };
        Ok(self
            .scenes
            .get(index)
            .map_or_else(|| (0..self.nodes.len()).collect(), |scene| self.descend(&scene.roots).0))
    }

    fn objects(
        &self,
        index: usize,
        moment: &Moment,
        palettes: &[Palette],
        materials: &[Vec<&Arc<Material>>],
    ) -> Result<Vec<Object>, ModelError> {
        let node = &self.nodes[index];
        let Some(shape) = node.shape.filter(|_| !moment.hidden[index]) else { return Ok(Vec::new()) };
        let materials = &materials[shape];
        let shape = &self.shapes[shape];
        let weights = moment.weights(index);

        let mut objects = Vec::with_capacity(shape.parts.len() * node.copies());
        for (part, &material) in shape.parts.iter().zip(materials) {
            let palette = node.skin.filter(|_| !part.influences.is_empty()).map(|skin| &palettes[skin]);
            let mesh = deformed(part, weights, palette)
                .map_err(|source| ModelError::Mesh { node: index, source })?;
            let id = u32::try_from(index + 1).unwrap_or(u32::MAX);
            let object = |transform| Object { transform, ..Object::new(mesh.clone(), material.clone(), id) };
            let to_world = palette.map_or(moment.to_world[index], |palette| palette.to_world);
            match &node.instances {
                Some(instances) => {
                    objects.extend(instances.iter().map(|instance| object(to_world * instance)))
                }
                None => objects.push(object(to_world)),
            }
        }
        Ok(objects)
    }
}

fn deformed(part: &Part, weights: &[f32], palette: Option<&Palette>) -> Result<Arc<Mesh>, MeshError> {
    let mut mesh = part.mesh.clone();
    if weights.iter().take(part.targets.len()).any(|&weight| weight != 0.0) {
        mesh = morph(&mesh, &part.targets, weights)?.into();
    }
    if let Some(palette) = palette {
        mesh = skin(&mesh, &part.influences, &palette.joints)?.into();
    }
    Ok(mesh)
}

/// A transform without its scale and shear. It keeps the direction of the z axis, along which cameras look.
fn rigid(transform: &Affine3<f64>) -> Option<Isometry3<f64>> {
    let back = (transform * Vector3::z()).try_normalize(0.0)?;
    let right = (transform * Vector3::y()).cross(&back).try_normalize(0.0)?;
    let rotation = UnitQuaternion::from_basis_unchecked(&[right, back.cross(&right), back]);
    let finite = transform.matrix().iter().all(|value| value.is_finite());
    finite.then(|| Isometry3::from_parts((transform * Point3::origin()).into(), rotation))
}
