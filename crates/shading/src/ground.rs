//! A soft shadow on the ground under a scene.

use rastrum_math::nalgebra::{Isometry3, Point3, Translation3};
use rastrum_math::{Aabb, Axis, Projection, Rgb, look_at};
use rastrum_texture::Texture;

const SIDE: usize = 192;

/// The blur's radius in texels, the height that still counts as a share of the scene's width, and the darkness.
const TIERS: [(usize, f32, f32); 2] = [(2, 0.08, 0.4), (9, 1.0, 0.38)];

/// How much a scene darkens the plane that it stands on, under an even sky.
#[derive(Debug)]
pub struct GroundShadow {
    /// Takes (u, v, height above the ground) to the world, after scaling by `width`.
    frame: Isometry3<f64>,
    width: f64,
    darkness: Texture,
}

impl GroundShadow {
    /// Has `draw` fill in a square view from below, as for a [`ShadowMap`](crate::ShadowMap), and
    /// blurs it. There is no shadow if the bounds hold no space.
    pub fn new<E>(
        bounds: &Aabb,
        up: Axis,
        draw: impl FnOnce(&Isometry3<f64>, &Projection, u32, &mut [f32]) -> Result<(), E>,
    ) -> Result<Option<Self>, E> {
        let (mut eye, mut size) = (bounds.center(), bounds.size());
        let height = std::mem::take(&mut size[up as usize]);
        let width = size.max() * 1.45;
        eye[up as usize] = bounds.min[up as usize] - width;
        let (Some(pose), Ok(projection)) = (
            look_at(&eye, &bounds.center(), up),
            Projection::orthographic(width, 1.0, 0.0, 2.0 * (width + height)),
        ) else {
            return Ok(None);
        };
        let mut distances = vec![0.0; SIDE * SIDE];
        draw(&pose, &projection, SIDE as u32, &mut distances)?;

        let mut lit = vec![1.0; SIDE * SIDE];
        for (radius, reach, strength) in TIERS {
            let cover = |&distance: &f32| {
                if distance > 0.0 {
                    (1.0 - (distance / width as f32 - 1.0) / reach).clamp(0.0, 1.0)
                } else {
                    0.0
                }
            };
            let blurred = (0..6).fold(distances.iter().map(cover).collect(), |values: Vec<f32>, _| {
                blur_and_transpose(&values, radius)
            });
            lit.iter_mut().zip(blurred).for_each(|(lit, cover)| *lit *= 1.0 - strength * cover);
        }
        let texel = |x: u32, y: u32| Rgb::BLACK.with_alpha(1.0 - lit[y as usize * SIDE + x as usize]);
        let frame = pose
            * Translation3::new(-width / 2.0, width / 2.0, -width)
            * Isometry3::rotation([std::f64::consts::PI, 0.0, 0.0].into());
        Ok(Texture::from_fn(SIDE as u32, SIDE as u32, texel).ok().map(|darkness| Self {
            frame,
            width,
            darkness,
        }))
    }

    /// Black, with the shadow's strength as alpha. It is clear at its edges.
    pub fn texture(&self) -> &Texture {
        &self.darkness
    }

    /// A point of the world as the texture coordinates below it, and its height in the same unit.
    pub fn locate(&self, point: &Point3<f64>) -> Point3<f64> {
        self.frame.inverse_transform_point(point) / self.width
    }
}

/// Three box blurs each way come close to a Gaussian.
fn blur_and_transpose(values: &[f32], radius: usize) -> Vec<f32> {
    let mut blurred = vec![0.0; SIDE * SIDE];
    for (y, row) in values.chunks(SIDE).enumerate() {
        for x in 0..SIDE {
            let window = &row[x.saturating_sub(radius)..SIDE.min(x + radius + 1)];
            blurred[x * SIDE + y] = window.iter().sum::<f32>() / (2 * radius + 1) as f32;
        }
    }
    blurred
}
