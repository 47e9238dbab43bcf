//! Bringing lights in physical units into the range of a picture.

use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_shading::{Light, LightKind, PlacedLight};

use crate::{Adjustable, Model, Object, Pose, Scene};

/// Light up to this strong is taken as meant. It makes a white surface ten times as bright as white.
const MODEST: f32 = 32.0;
/// Lamps up to this many candela are taken as meant too, however near. In Blender that is 5 watts.
const MODEST_LAMP: f32 = 256.0;
/// Stronger light is dimmed to this, which leaves room for the environment's.
const WELL_EXPOSED: f32 = 2.0;

/// This share of the lit surface is metered for. What is next to a bulb may burn out.
const METERED_SHARE: f64 = 0.9;
const SAMPLES: usize = 512;
/// An animation is cut into this many steps to find how bright its lights get.
const STEPS: u32 = 16;

impl Model {
    /// Dims all lights alike, as a camera's exposure would, if they would burn the picture out.
    /// Lamps in candela and suns in lux do that. A light that is animated counts at its brightest.
    pub fn expose_lights(&mut self) {
        let is_modest = |light: &Light| match light.kind() {
            LightKind::Directional { .. } => light.intensity().peak() <= MODEST,
            _ => light.intensity().peak() <= MODEST_LAMP,
        };
        let brightest = self.brightest_lights();
        if brightest.iter().all(is_modest) {
            return;
        }

        let at_rest = std::mem::replace(&mut self.lights, brightest);
        let metered = self.pose(&Pose::default()).ok().and_then(|scene| meter(&scene));
        self.lights = at_rest;
        if let Some(metered) = metered.filter(|&metered| metered > MODEST) {
            self.dim_lights(WELL_EXPOSED / metered);
        }
    }

    fn brightest_lights(&self) -> Vec<Light> {
        let mut brightest = self.lights.clone();
        let is_light = |adjustable: &Adjustable| matches!(adjustable, Adjustable::Light(..));
        if !self.adjustables.iter().any(is_light) || self.validate().is_err() {
            return brightest;
        }
        for animation in &self.animations {
            let step = animation.duration() / f64::from(STEPS);
            for (adjustable, dials) in (0..=STEPS).flat_map(|count| animation.dials(step * f64::from(count)))
            {
                if let Adjustable::Light(index, maker, dimming) = &self.adjustables[adjustable]
                    && let Some(Ok(light)) = maker.make(&dials).map(|light| light.scaled(*dimming))
                    && light.intensity().peak() > brightest[*index].intensity().peak()
                {
                    brightest[*index] = light;
                }
            }
        }
        brightest
    }

    fn dim_lights(&mut self, factor: f32) {
        for light in &mut self.lights {
            *light = light.scaled(factor).unwrap_or(*light);
        }
        for adjustable in &mut self.adjustables {
            if let Adjustable::Light(.., dimming) = adjustable {
                *dimming *= factor;
            }
        }
    }
}

/// How strong the light is on the brighter parts of a scene, if any part is lit.
fn meter(scene: &Scene) -> Option<f32> {
    let objects: Vec<_> = scene.objects.iter().filter(|object| object.mesh.primitive_count() > 0).collect();
    let sample = |step: usize| Some(spot_on(objects.get(step * objects.len() / SAMPLES)?, step));
    let spots: Vec<_> = (0..SAMPLES).filter_map(sample).collect();

    let origin = *spots.first()?;
    let lights: Vec<_> = scene.lights.iter().map(|light| PlacedLight::new(light, &origin, None)).collect();
    let strength = |spot: &Point3<f64>| {
        let offset = (spot - origin).cast::<f32>().into();
        lights.iter().map(|light| light.arrival::<f32>(offset).intensity.peak()).sum::<f32>()
    };
    let mut lit: Vec<_> = spots.iter().map(strength).filter(|strength| strength.is_normal()).collect();
    lit.sort_by(f32::total_cmp);
    lit.get((lit.len() as f64 * METERED_SHARE) as usize).copied()
}

/// One of a sequence of points that spread over an object's primitives.
fn spot_on(object: &Object, step: usize) -> Point3<f64> {
    // Multiples of the roots of primes never fall in step with each other.
    let share = |prime: f64| ((step + 1) as f64 * prime.sqrt()).fract();
    let mesh = &object.mesh;
    let corners = mesh.topology().indices_per_primitive();
    let primitive = (share(2.0) * mesh.primitive_count() as f64) as usize;
    let vertices = &mesh.indices()[primitive * corners..][..corners];

    let weights = &[3.0, 5.0, 7.0].map(share)[..corners];
    let weighted =
        |(&vertex, weight): (&u32, &f64)| mesh.positions()[vertex as usize].coords.cast::<f64>() * *weight;
    let sum: Vector3<f64> = vertices.iter().zip(weights).map(weighted).sum();
    object.transform * Point3::from(sum / weights.iter().sum::<f64>())
}
