//! The dim room round the still life, as an environment map.

use rastrum_math::{Packet, Real, Rgb, Rgba, Vec3};
use rastrum_pipeline::Error;
use rastrum_shading::EnvironmentLight;
use rastrum_texture::{CubeMap, EnvironmentMap};

/// The direction of the main light.
pub const KEY: [f32; 3] = [-0.58, 0.68, 0.45];

/// Rectangular lamps: the direction, half the width and height at a distance of 1, and the radiance.
const LAMPS: [([f32; 3], [f32; 2], [f32; 3]); 5] = [
    (KEY, [0.36, 0.26], [6.0, 5.6, 5.0]),
    ([0.9, 0.1, 0.3], [0.11, 0.75], [2.6, 3.1, 4.0]),
    ([0.55, 0.6, -0.6], [0.6, 0.12], [3.5, 3.7, 4.2]),
    ([-0.9, 0.0, -0.35], [0.08, 0.6], [3.5, 3.3, 3.0]),
    ([0.1, 0.2, 1.0], [0.9, 0.25], [0.55, 0.5, 0.45]),
];

fn radiance(direction: Vec3) -> Rgb {
    let behind_table = direction.dot(Vec3::new(0.0, -0.26, -0.966)).smoothstep(0.82, 1.04).squared();
    let walls = Rgb::new(0.035, 0.042, 0.058) + Rgb::new(0.045, 0.07, 0.11) * behind_table;
    // Reflections cannot show the table itself, so its colour lies below, except where the camera looks.
    let table = (direction.z * 0.5 - direction.y).smoothstep(0.3, 0.7) * (-direction.y).smoothstep(0.0, 0.3);
    let wood =
        Rgb::new(0.26, 0.16, 0.1) * (1.0 - 0.8 * (-direction.y).smoothstep(0.3, 1.0) - 0.15 * direction.x);
    let mut light = walls.lerp(wood, table) + direction.y.smoothstep(0.0, 1.0) * 0.22;
    for (toward, [width, height], color) in LAMPS {
        let toward = Vec3::from(toward).normalize();
        let right = toward.cross(Vec3::new(0.0, 1.0, 0.0)).normalize();
        let within = |axis: Vec3, half: f32| {
            (direction.dot(toward) * half - direction.dot(axis).abs()).smoothstep(0.0, 0.04)
        };
        light += Rgb::from(color) * (within(right, width) * within(right.cross(toward), height));
    }
    light
}

pub fn light() -> Result<EnvironmentLight, Error> {
    let cube = CubeMap::from_directions(128, |directions, colors| {
        for (direction, color) in directions.iter().zip(colors) {
            *color = Rgba::<Packet>::from_fn(|lane| radiance(direction.lane(lane)).with_alpha(1.0));
        }
    })?;
    Ok(EnvironmentLight::new(EnvironmentMap::Cube(cube.with_mipmaps()))?)
}
