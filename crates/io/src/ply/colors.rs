//! The colours in the rows of a PLY file, on whatever scale they come.

use rastrum_math::nalgebra::{Vector3, Vector4};

use super::header::Scalar;
use super::table::Table;
use super::values::Values;
use crate::assembly::decode_colors;

pub(super) const RED: &[&str] = &["red", "r", "diffuse_red"];
pub(super) const GREEN: &[&str] = &["green", "g", "diffuse_green"];
pub(super) const BLUE: &[&str] = &["blue", "b", "diffuse_blue"];
pub(super) const ALPHA: &[&str] = &["alpha", "a", "diffuse_alpha"];

/// The same of a Gaussian splat: the first coefficient of each channel's spherical harmonics, and a logit.
pub(super) const SPLAT: [&[&str]; 4] = [&["f_dc_0"], &["f_dc_1"], &["f_dc_2"], &["opacity"]];

/// How a table stores its colours.
#[derive(Clone, Copy)]
pub(super) enum Coding {
    Channels { color: Scalar, alpha: Scalar },
    Splats,
}

impl Coding {
    /// That of a table's red, green and blue, if it has them.
    pub fn of_channels<'a>(table: &Table<'a, impl Values<'a>>) -> Option<Self> {
        let color = table.scalar(GREEN).and(table.scalar(BLUE)).and(table.scalar(RED))?;
        Some(Self::Channels { color, alpha: table.scalar(ALPHA).unwrap_or(Scalar::F32) })
    }

    pub fn of_splats<'a>(table: &Table<'a, impl Values<'a>>) -> Option<Self> {
        SPLAT[..3].iter().all(|names| table.scalar(names).is_some()).then_some(Self::Splats)
    }

    /// A row's colour in sRGB, which [`finish`](Self::finish) still has to scale. A missing alpha is NaN.
    #[inline(always)]
    pub fn color(self, [red, green, blue, last]: [f64; 4]) -> Vector4<f32> {
        let rgb = Vector3::new(red, green, blue);
        let color = match self {
            Self::Channels { color, alpha } => {
                rgb.map(|value| share_of_255(value, color)).push(share_of_255(last, alpha))
            }
            Self::Splats => {
                /// The constant spherical harmonic, 1 / (2 √π).
                const Y_0: f64 = std::f64::consts::FRAC_2_SQRT_PI / 4.0;
                let opacity = 1.0 / (1.0 + libm::exp(-last));
                rgb.map(|coefficient| (0.5 + Y_0 * coefficient).clamp(0.0, 1.0)).push(opacity)
            }
        };
        color.cast()
    }

    /// Turns all the colours of a table into linear ones that run to 1.
    pub fn finish(self, colors: &mut [Vector4<f32>]) {
        if let Self::Channels { color, alpha } = self {
            scale_wide_integers(colors, 0..3, color);
            scale_wide_integers(colors, 3..4, alpha);
        }
        decode_colors(colors);

        // Some scanners declare alpha and never set it.
        if colors.iter().all(|color| color.w == 0.0) {
            colors.iter_mut().for_each(|color| color.w = 1.0);
        }
    }
}

/// An integer as a share of 255. Floats stay as they are.
#[inline]
fn share_of_255(value: f64, scalar: Scalar) -> f64 {
    match scalar {
        Scalar::F32 | Scalar::F64 => value,
        // Writers that have no unsigned type store 255 as −1.
        Scalar::I8 if value < 0.0 => (value + 256.0) * (1.0 / 255.0),
        _ => value * (1.0 / 255.0),
    }
}

/// Wide integers often hold mere bytes, so they run to the first of their possible ends that no value passes.
fn scale_wide_integers(colors: &mut [Vector4<f32>], channels: std::ops::Range<usize>, scalar: Scalar) {
    let ends: &[f64] = match scalar {
        Scalar::I8 | Scalar::U8 | Scalar::F32 | Scalar::F64 => return,
        Scalar::I16 => &[255.0, 32767.0],
        Scalar::U16 => &[255.0, 65535.0],
        Scalar::I32 => &[255.0, 65535.0, i32::MAX as f64],
        Scalar::U32 | Scalar::I64 | Scalar::U64 => &[255.0, 65535.0, u32::MAX as f64],
    };
    let values = colors.iter().flat_map(|color| &color.as_slice()[channels.clone()]);
    let greatest = values.copied().fold(0.0, f32::max);
    let mut ends = ends.iter().map(|&end| share_of_255(end, scalar) as f32);
    let end = ends.find(|&end| greatest <= end).unwrap_or(greatest);
    for color in colors {
        color.as_mut_slice()[channels.clone()].iter_mut().for_each(|value| *value /= end);
    }
}
