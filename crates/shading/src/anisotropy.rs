//! The lobe of `KHR_materials_anisotropy`, which is rougher along one direction than across it.

use std::f32::consts::PI;

use rastrum_math::{Real, Vec2, Vec3, Vec4};

use crate::pbr::alpha_of;

/// The lobe at a point of a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StretchedLobe<R = f32> {
    /// t, b and n: the direction of the stretch, the one across it, and the normal.
    pub axes: [Vec3<R>; 3],
    /// αt and αb, the lobe's widths along t and b.
    pub alpha: Vec2<R>,
}

/// One of the round lobes that together stand in for a stretched one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slice<R = f32> {
    /// The unit normal that it reflects about.
    pub normal: Vec3<R>,
    /// Its perceptual roughness.
    pub roughness: R,
    /// How much it reflects, beside the other slices.
    pub weight: R,
}

/// How many [slices](StretchedLobe::slice) a lobe is cut into.
pub const SLICES: usize = 12;

impl<R: Real> StretchedLobe<R> {
    /// With `αt = mix(α, 1, strength²)` and `αb = α`. `normal` is a unit vector, and `direction` is in
    /// the space of `tangent`, at any length. Where either of those two is zero, the lobe is round.
    #[inline(always)]
    pub fn new(normal: Vec3<R>, tangent: Vec4<R>, direction: Vec2<R>, roughness: R, strength: R) -> Self {
        let bitangent = normal.cross(tangent.xyz()) * tangent.w;
        let across = normal.cross(tangent.xyz() * direction.x + bitangent * direction.y);

        // A round lobe can do with any axes.
        let has_direction = across.dot(across).greater(1e-12);
        let any_across = normal.cross(Vec3::new(0.36, 0.48, 0.8).broadcast());
        let across = Vec3::select(has_direction, across, any_across).normalize();

        let alpha = alpha_of(roughness);
        let stretch = strength.saturate().squared().masked(has_direction);
        Self {
            axes: [across.cross(normal), across, normal],
            alpha: Vec2::new(alpha.lerp(1.0, stretch), alpha),
        }
    }

    /// `D · V`, for unit vectors towards the light and the eye.
    #[inline(always)]
    pub fn value(&self, light: Vec3<R>, view: Vec3<R>) -> R {
        let light = self.local(light);
        let view = self.local(view);
        ggx((light + view).normalize(), self.alpha) * smith_visibility(light, view, self.alpha)
    }

    /// The roughness of the round lobe that reflects about as much: its α² is the mean of the two.
    #[inline(always)]
    pub fn mean_roughness(&self) -> R {
        (self.alpha.dot(self.alpha) * 0.5).sqrt().sqrt()
    }

    /// One of the [`SLICES`]. An environment is blurred for round lobes only, so it is read for a row of
    /// them, whose normals lean along t as the microfacets' do.
    #[inline(always)]
    pub fn slice(&self, index: usize, view: Vec3<R>) -> Slice<R> {
        // The slopes s of a lobe of width α fall evenly over u = s / √(s² + α²), from −1 to 1.
        let step = 2.0 / SLICES as f32;
        let u = (index as f32 + 0.5) * step - 1.0;
        // Each slice is αb wide by itself, so the row spans only the rest. Widths of GGX add up to
        // something between those of Gaussians, whose squares add, and those of Cauchy's lobes.
        let as_gaussian = (self.alpha.x.squared() - self.alpha.y.squared()).max(0.0).sqrt();
        let spread = (as_gaussian + self.alpha.x - self.alpha.y) * 0.5;
        let growth = (1.0 - u * u).sqrt().recip();
        let reach = spread * growth;
        let half = Vec3::new(reach * u, 0.0.into(), 1.0.into()).normalize();

        // Cut across at some slope, GGX is the wider the steeper that is, and has the half width of a round
        // lobe of 0.77 times that α.
        let roundness = self.alpha.y / self.alpha.x;
        let across = self.alpha.y * R::from(0.77 * growth).lerp(1.0, roundness);
        // A slice must also meet its neighbours.
        let alpha = across.max(reach * (0.5 * step)).min(1.0);

        // As for any half vector that is drawn from D: V · n·l · v·h / n·h.
        let view = self.local(view);
        let light = view.reflect(half);
        let seen = view.dot(half).max(0.0) / half.z;
        let weight = smith_visibility(light, view, self.alpha) * light.z.max(0.0) * seen;

        let [along, _, normal] = self.axes;
        // The floor leaves a mean even where no slice is seen.
        Slice { normal: along * half.x + normal * half.z, roughness: alpha.sqrt(), weight: weight + 1e-6 }
    }

    #[inline(always)]
    fn local(&self, direction: Vec3<R>) -> Vec3<R> {
        let [along, across, normal] = self.axes;
        Vec3::new(direction.dot(along), direction.dot(across), direction.dot(normal))
    }
}

/// D, for a half vector along t, b and n: `1 / (π αt αb ((h·t / αt)² + (h·b / αb)² + (h·n)²)²)`.
#[inline(always)]
pub fn ggx<R: Real>(half: Vec3<R>, alpha: Vec2<R>) -> R {
    let squeezed = Vec3::new(half.x / alpha.x, half.y / alpha.y, half.z);
    (squeezed.dot(squeezed).squared() * alpha.x * alpha.y * PI).max(1e-12).recip()
}

/// V, for directions along t, b and n: `½ / (n·l ‖v′‖ + n·v ‖l′‖)`, where `x′ = (αt x·t, αb x·b, x·n)`.
#[inline(always)]
pub fn smith_visibility<R: Real>(light: Vec3<R>, view: Vec3<R>, alpha: Vec2<R>) -> R {
    let scale = alpha.extend(1.0.into());
    let sum = light.z.max(0.0) * (view * scale).length() + view.z.abs() * (light * scale).length();
    R::from(0.5) / sum.max(1e-6)
}
