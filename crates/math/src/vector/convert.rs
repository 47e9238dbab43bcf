//! From one kind of vector to another.

use nalgebra::{Point2, Point3, Vector2, Vector3, Vector4};

use crate::{Rgb, Rgba, Vec2, Vec3, Vec4};

impl<R: Copy> Vec2<R> {
    /// With a third component.
    #[cfg_attr(optimized, inline(always))]
    pub fn extend(self, z: R) -> Vec3<R> {
        Vec3::new(self.x, self.y, z)
    }
}

impl<R: Copy> Vec3<R> {
    /// With a fourth component.
    #[cfg_attr(optimized, inline(always))]
    pub fn extend(self, w: R) -> Vec4<R> {
        Vec4::new(self.x, self.y, self.z, w)
    }

    /// The first two components.
    #[cfg_attr(optimized, inline(always))]
    pub fn xy(self) -> Vec2<R> {
        Vec2::new(self.x, self.y)
    }
}

impl<R: Copy> Vec4<R> {
    /// The first two components.
    #[cfg_attr(optimized, inline(always))]
    pub fn xy(self) -> Vec2<R> {
        Vec2::new(self.x, self.y)
    }

    /// The first three components.
    #[cfg_attr(optimized, inline(always))]
    pub fn xyz(self) -> Vec3<R> {
        Vec3::new(self.x, self.y, self.z)
    }
}

macro_rules! same_numbers {
    ($($from:ident => $to:ident),*) => {$(
        impl<R: Copy> From<$from<R>> for $to<R> {
            #[cfg_attr(optimized, inline(always))]
            fn from(value: $from<R>) -> Self {
                Self::from(value.to_array())
            }
        }
    )*};
}

same_numbers!(Vec3 => Rgb, Rgb => Vec3, Vec4 => Rgba, Rgba => Vec4);

macro_rules! from_nalgebra {
    ($($theirs:ident => $ours:ident),*) => {$(
        impl From<$theirs<f32>> for $ours {
            #[cfg_attr(optimized, inline(always))]
            fn from(value: $theirs<f32>) -> Self {
                Self::from(bytemuck::cast::<_, [f32; size_of::<$ours>() / 4]>(value))
            }
        }

        impl From<$ours> for $theirs<f32> {
            #[cfg_attr(optimized, inline(always))]
            fn from(value: $ours) -> Self {
                Self::from(value.to_array())
            }
        }
    )*};
}

from_nalgebra!(Vector2 => Vec2, Point2 => Vec2, Vector3 => Vec3, Point3 => Vec3, Vector4 => Vec4);
