//! Lengths, angles and directions.

use crate::{Real, Vec2, Vec3, Vec4};

macro_rules! euclidean {
    ($name:ident { $first:ident, $($field:ident),+ }) => {
        impl<R: Real> $name<R> {
            /// The dot product.
            #[cfg_attr(optimized, inline(always))]
            pub fn dot(self, other: Self) -> R {
                self.$first * other.$first $(+ self.$field * other.$field)+
            }

            /// The length.
            #[cfg_attr(optimized, inline(always))]
            pub fn length(self) -> R {
                self.dot(self).sqrt()
            }

            /// The distance to another point.
            #[cfg_attr(optimized, inline(always))]
            pub fn distance(self, other: Self) -> R {
                (self - other).length()
            }

            /// The same direction with length 1. Zero stays zero.
            #[cfg_attr(optimized, inline(always))]
            pub fn normalize(self) -> Self {
                self * self.inverse_length()
            }

            /// The factor that [`normalize`](Self::normalize) multiplies by.
            #[cfg_attr(optimized, inline(always))]
            pub fn inverse_length(self) -> R {
                self.dot(self).max(f32::MIN_POSITIVE).sqrt().recip()
            }

            /// [`normalize`](Self::normalize) to the last bit or two, and quicker for a vector that had length 1
            /// before it was interpolated. Near there, `1/√(1 + e)` is `1 − e/2 + 3e²/8 − 5e³/16`.
            #[cfg_attr(optimized, inline(always))]
            pub fn renormalize(self) -> Self {
                let excess = self.dot(self) - 1.0;
                let series = (excess * -0.3125 + 0.375) * excess.squared() - excess * 0.5 + 1.0;
                // Below this, the next term, 35e⁴/128, is lost in rounding.
                let is_far = !excess.abs().less(0.02);
                self * if R::any(is_far) { R::select(is_far, self.inverse_length(), series) } else { series }
            }
        }
    };
}

euclidean!(Vec2 { x, y });
euclidean!(Vec3 { x, y, z });
euclidean!(Vec4 { x, y, z, w });

impl<R: Real> Vec3<R> {
    /// The cross product.
    #[cfg_attr(optimized, inline(always))]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The mirror image about a unit normal. Both directions point away from the surface.
    #[cfg_attr(optimized, inline(always))]
    pub fn reflect(self, normal: Self) -> Self {
        normal * (normal.dot(self) * 2.0) - self
    }
}
