//! The values that a vertex shader hands to a fragment shader.

use crate::{Real, Rgba, Vec2, Vec3, Vec4};

/// A value that is made of `LEN` numbers of type `R`.
pub trait Components<R>: Copy {
    /// How many numbers.
    const LEN: usize;

    #[doc(hidden)]
    fn produce(next: &mut impl FnMut() -> R) -> Self;

    #[doc(hidden)]
    fn consume(self, next: &mut impl FnMut(R));

    /// Builds the value from its numbers, in order.
    #[inline(always)]
    fn from_numbers(mut next: impl FnMut() -> R) -> Self {
        Self::produce(&mut next)
    }

    /// Hands out the value's numbers, in order.
    #[inline(always)]
    fn for_each(self, mut next: impl FnMut(R)) {
        self.consume(&mut next);
    }
}

impl<R: Real> Components<R> for R {
    const LEN: usize = 1;

    #[inline(always)]
    fn produce(next: &mut impl FnMut() -> R) -> Self {
        next()
    }

    #[inline(always)]
    fn consume(self, next: &mut impl FnMut(R)) {
        next(self);
    }
}

/// A struct that is interpolated across triangles. Declare one with [`varyings!`](crate::varyings!).
pub trait Varyings: 'static {
    /// The same struct over another kind of number.
    type Of<R: Real>: Components<R>;
}

/// Declares a struct of [`Varyings`]. It may hold up to [`MAX_VARYINGS`](crate::MAX_VARYINGS) numbers.
///
/// ```
/// use rastrum_math::{Components, Vec2, Vec3, varyings};
///
/// varyings! {
///     pub struct Cloth<R> { pub normal: Vec3<R>, pub uv: Vec2<R>, pub fold: R }
/// }
/// assert_eq!(<Cloth as Components<f32>>::LEN, 6);
/// ```
#[macro_export]
macro_rules! varyings {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident<$real:ident> {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug)]
        $visibility struct $name<$real = f32> {
            $($(#[$field_attribute])* $field_visibility $field: $type),+
        }

        impl $crate::Varyings for $name {
            type Of<$real: $crate::Real> = $name<$real>;
        }

        impl<$real: $crate::Real> $crate::Components<$real> for $name<$real> {
            const LEN: usize = 0 $(+ <$type as $crate::Components<$real>>::LEN)+;

            #[inline(always)]
            fn produce(next: &mut impl FnMut() -> $real) -> Self {
                Self { $($field: <$type as $crate::Components<$real>>::produce(next)),+ }
            }

            #[inline(always)]
            fn consume(self, next: &mut impl FnMut($real)) {
                $(<$type as $crate::Components<$real>>::consume(self.$field, next);)+
            }
        }
    };
}

varyings! {
    /// Enough to light a surface of one colour.
    pub struct PlainVaryings<R> {
        /// The offset from the eye, along the world's axes.
        pub position: Vec3<R>,
        /// The normal in world space. Interpolation shortens it.
        pub normal: Vec3<R>,
    }
}

varyings! {
    /// What the built-in materials need. It starts like [`PlainVaryings`], so those serve a
    /// fragment shader that reads no further.
    pub struct SurfaceVaryings<R> {
        /// The offset from the eye, along the world's axes.
        pub position: Vec3<R>,
        /// The normal in world space. Interpolation shortens it.
        pub normal: Vec3<R>,
        /// Texture coordinate set 0.
        pub uv: Vec2<R>,
        /// The tangent in world space, and its handedness.
        pub tangent: Vec4<R>,
        /// Texture coordinate set 1.
        pub second_uv: Vec2<R>,
        /// The vertex colour.
        pub color: Rgba<R>,
        /// The position in the mesh's own coordinates, for solid textures.
        pub local: Vec3<R>,
    }
}

varyings! {
    /// What a shader of the whole picture needs.
    pub struct ScreenVaryings<R> {
        /// From (0, 0) at the picture's top left to (1, 1) at its bottom right.
        pub uv: Vec2<R>,
    }
}
