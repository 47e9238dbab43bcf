//! Lenses under which straight lines curve: distortion, fisheyes and panoramas.

use std::f32::consts::PI;

use nalgebra::{Matrix2x3, Matrix3};

use crate::projection::pixel_of;
use crate::warp::Warp;
use crate::{Matrix, Packet, Real, Simd, SimdLevel, Vec2, Vec3, Vec4, dispatch};

/// A distorted pinhole shows up to this many units beside its axis, one unit ahead.
const WIDEST_PINHOLE: f32 = 100.0;

/// How a real lens departs from a pinhole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Distortion {
    /// It does not.
    #[default]
    None,
    /// OpenCV's usual model: k₁, k₂, p₁, p₂, k₃, k₄, k₅ and k₆.
    OpenCv([f64; 8]),
    /// OpenCV's fisheye model: k₁ to k₄. It goes on past 90° from the axis.
    Fisheye([f64; 4]),
}

impl Distortion {
    /// The same in its simplest form: OpenCV's usual model with only zeros is none.
    pub fn simplified(self) -> Self {
        if self == Self::OpenCv([0.0; 8]) { Self::None } else { self }
    }

    /// Its numbers, in OpenCV's order.
    pub fn coefficients(&self) -> &[f64] {
        match self {
            Self::None => &[],
            Self::OpenCv(coefficients) => coefficients,
            Self::Fisheye(coefficients) => coefficients,
        }
    }
}

/// What the two coordinates of an ideal picture are. The second grows downwards, as in OpenCV.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mapping {
    /// Where the ray crosses the plane one unit ahead.
    Plane,
    /// Their length is the ray's angle from the axis.
    Angle,
    /// Longitude and latitude.
    Globe,
}

/// Takes the points of a picture to rays from the eye, and back.
///
/// Points run from −1 to 1, with +y up. Rays are (right, up, ahead), which is the (x, y, w) of clip space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvedLens {
    mapping: Mapping,
    warp: Warp,
    to_picture: Matrix<2, 3>,
    from_picture: Matrix<2, 3>,
    zoom: [f64; 2],
}

impl CurvedLens {
    /// `to_picture` is OpenCV's K for a picture that runs from −1 to 1. A pinhole is not curved.
    pub(crate) fn distorted(distortion: Distortion, to_picture: Matrix3<f64>) -> Option<Self> {
        let (mapping, warp) = match distortion.simplified() {
            Distortion::None => return None,
            Distortion::OpenCv([k1, k2, p1, p2, k3, k4, k5, k6]) => {
                (Mapping::Plane, Warp::new([k1, k2, k3, 0.0], [k4, k5, k6], [p1, p2], WIDEST_PINHOLE))
            }
            Distortion::Fisheye(radial) => (Mapping::Angle, Warp::new(radial, [0.0; 3], [0.0; 2], PI)),
        };
        Some(Self::new(mapping, warp, to_picture))
    }

    pub(crate) fn panorama() -> Self {
        let per_radian = std::f64::consts::FRAC_1_PI;
        let to_picture = Matrix3::new_nonuniform_scaling(&[per_radian, -2.0 * per_radian].into());
        Self::new(Mapping::Globe, Warp::new([0.0; 4], [0.0; 3], [0.0; 2], 4.0 * PI), to_picture)
    }

    fn new(mapping: Mapping, warp: Warp, to_picture: Matrix3<f64>) -> Self {
        let from_picture = to_picture.try_inverse().unwrap_or_default();
        Self {
            mapping,
            warp,
            to_picture: to_picture.fixed_rows::<2>(0).into_owned().into(),
            from_picture: from_picture.fixed_rows::<2>(0).into_owned().into(),
            zoom: [to_picture.m11, -to_picture.m22],
        }
    }

    /// Whether it may see beside and behind the eye. Depth is then the distance from the eye, and not
    /// that along the view axis.
    #[inline(always)]
    pub fn is_wide(&self) -> bool {
        self.mapping != Mapping::Plane
    }

    /// How far across and up the picture one radian reaches, at the axis.
    pub fn zoom(&self) -> [f64; 2] {
        self.zoom
    }

    /// Takes pixels of a picture of `size`, counted from the place `origin`, to points for [`ray`](Self::ray).
    pub fn points(size: [u32; 2], origin: [f64; 2]) -> Matrix<2, 3> {
        let [across, down] = size.map(|side| 2.0 / f64::from(side));
        Matrix2x3::new(across, 0.0, origin[0] * across - 1.0, 0.0, -down, 1.0 - origin[1] * down).into()
    }

    /// The depth of a point of (right, up, ahead).
    #[inline(always)]
    pub fn depth<R: Real>(&self, point: Vec3<R>) -> R {
        if self.is_wide() { point.length() } else { point.z }
    }

    /// The ray that shows at a point, with a depth of 1, and whether there is one. Outside the circle of
    /// a fisheye there is none, and one of the rim stands in.
    #[inline(always)]
    pub fn ray<R: Real>(&self, point: Vec2<R>) -> (Vec3<R>, R::Mask) {
        let result = Vec4::<R>::from_packet(&self.ray_apart(&point.to_packet()));
        (result.xyz(), result.w.greater(0.0))
    }

    /// How many pixels right of and below the top left corner of a picture of `size` a ray of any length
    /// shows, and whether it does. The place may lie outside the picture.
    #[inline(always)]
    pub fn pixel<R: Real>(&self, size: Vec2, ray: Vec3<R>) -> (Vec2<R>, R::Mask) {
        let result = Vec3::<R>::from_packet(&self.project_apart(&ray.to_packet()));
        (pixel_of(size, result.xy()), result.z.greater(0.0))
    }

    /// The formulas are long, and few frames need them, so they stay out of their callers' loops.
    #[allow(unsafe_code, reason = "this crate sees into its own `dispatch!`")]
    #[inline(never)]
    fn ray_apart(&self, point: &Vec2<Packet>) -> Vec4<Packet> {
        dispatch!(SimdLevel::best(), simd => self.ray_with(simd, point))
    }

    #[allow(unsafe_code, reason = "this crate sees into its own `dispatch!`")]
    #[inline(never)]
    fn project_apart(&self, ray: &Vec3<Packet>) -> Vec3<Packet> {
        dispatch!(SimdLevel::best(), simd => self.project_with(simd, ray))
    }

    #[inline(always)]
    fn ray_with<S: Simd>(&self, _: S, point: &Vec2<Packet>) -> Vec4<Packet> {
        let warped = Vec2::from(self.from_picture.times(point.load::<S>().to_array()));
        let (ideal, exists) = self.warp.undo(warped);

        let ray = match self.mapping {
            Mapping::Plane => ideal.extend(1.0.into()),
            Mapping::Angle => {
                let angle = ideal.length();
                (ideal.normalize() * angle.sin()).extend(angle.cos()).normalize()
            }
            Mapping::Globe => {
                let level = ideal.y.cos();
                Vec3::new(ideal.x.sin() * level, ideal.y.sin(), ideal.x.cos() * level).normalize()
            }
        };
        Vec4::new(ray.x, -ray.y, ray.z, Real::from_mask(exists)).store()
    }

    #[inline(always)]
    fn project_with<S: Simd>(&self, _: S, ray: &Vec3<Packet>) -> Vec3<Packet> {
        let Vec3 { x: right, y: up, z: ahead } = ray.load::<S>();
        let aside = Vec2::new(right, -up);
        let ideal = match self.mapping {
            // What lies behind the eye lands far outside the rim.
            Mapping::Plane => Vec2::select(ahead.greater(0.0), aside / ahead, Vec2::splat(1e3).broadcast()),
            Mapping::Angle => aside.normalize() * aside.length().atan2(ahead),
            Mapping::Globe => Vec2::new(right.atan2(ahead), aside.y.atan2(Vec2::new(right, ahead).length())),
        };

        let (warped, shows) = self.warp.apply(ideal);
        Vec2::from(self.to_picture.times(warped.to_array())).extend(Real::from_mask(shows)).store()
    }
}
