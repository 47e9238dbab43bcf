//! A soft shadow on the ground under a scene.

use rastrum_math::nalgebra::{Isometry3, Point3, Translation3};
use rastrum_math::{Aabb, Axis, Projection, Rgb, look_at};
use rastrum_texture::Texture;

const SIDE: usize = 192;

/// The blur's radius in texels, the height that still counts as a share of the scene's width, and the darkness.
const TIERS: [(usize, f32, f32); 2] = [(2, 0.08, 0.4), (9, 1.0, 0.38)];

/// The camera that sees a scene from below, for a [`GroundShadow`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct GroundView {
    pub pose: Isometry3<f64>,
    pub projection: Projection,
    width: f64,
}

impl GroundView {
    /// The side of its square picture.
    pub const SIDE: u32 = SIDE as u32;

    /// There is no view if the bounds hold no space.
    pub fn fit(bounds: &Aabb, up: Axis) -> Option<Self> {
        let mut size = bounds.size();
        let height = std::mem::take(&mut size[up.index()]);
        let width = size.max() * 1.45;
        let mut eye = bounds.center();
        eye[up.index()] = up.floor_of(bounds) - up.sign() * width;

        let pose = look_at(&eye, &bounds.center(), up)?;
        let projection = Projection::orthographic(width, 1.0, 0.0, 2.0 * (width + height)).ok()?;
        Some(Self { pose, projection, width })
    }
}

/// How much a scene darkens the plane that it stands on, under an even sky.
#[derive(Debug)]
pub struct GroundShadow {
    /// Takes (u, v, height above the ground) to the world, after scaling by `width`.
    frame: Isometry3<f64>,
    width: f64,
    darkness: Texture,
}

impl GroundShadow {
    /// Blurs the view's picture of distances, which is like that of a [`ShadowMap`](crate::ShadowMap).
    ///
    /// # Panics
    /// If the picture is not of the view's size.
    pub fn new(view: &GroundView, distances: &[f32]) -> Self {
        assert_eq!(distances.len(), SIDE * SIDE);
        let GroundView { pose, width, .. } = *view;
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
        let darkness =
            Texture::from_fn(GroundView::SIDE, GroundView::SIDE, texel).expect("the size is valid");
        Self { frame, width, darkness }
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
