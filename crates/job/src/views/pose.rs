//! Camera poses as matrices.

use std::fmt::Arguments;

use rastrum_io::OptionName;
use rastrum_math::nalgebra::{Isometry3, Matrix3, Matrix4, RowVector4, UnitQuaternion};

use crate::Error;

/// How far a matrix may be from rigid. It admits numbers that were printed to four decimals.
const TOLERANCE: f64 = 1e-3;

/// The axes of a camera's own space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axes {
    /// It looks along −Z, and +Y is up in the picture.
    OpenGl,
    /// It looks along +Z, and +Y is down in the picture.
    OpenCv,
}

/// The pose that a camera-to-world matrix stands for, or what keeps it from being rigid.
pub fn rigid(matrix: &Matrix4<f64>, axes: Axes) -> Result<Isometry3<f64>, &'static str> {
    let linear = matrix.fixed_view::<3, 3>(0, 0);
    if !matrix.iter().all(|value| value.is_finite()) {
        return Err("its numbers must be finite");
    } else if (matrix.row(3) - RowVector4::new(0.0, 0.0, 0.0, 1.0)).amax() > TOLERANCE {
        return Err("its last row must be 0, 0, 0, 1 (is it transposed?)");
    } else if (linear.tr_mul(&linear) - Matrix3::identity()).amax() > TOLERANCE {
        return Err("it scales or shears");
    } else if linear.determinant() < 0.0 {
        return Err("it mirrors");
    }
    let sign = if axes == Axes::OpenCv { -1.0 } else { 1.0 };
    let basis = [linear.column(0).into_owned(), linear.column(1) * sign, linear.column(2) * sign];
    let rotation = UnitQuaternion::new_normalize(*UnitQuaternion::from_basis_unchecked(&basis));
    Ok(Isometry3::from_parts(matrix.column(3).xyz().into(), rotation))
}

/// The pose that the options give as a matrix, if they do.
pub fn given_pose(matrix: Option<Matrix4<f64>>, axes: Option<Axes>) -> Result<Option<Isometry3<f64>>, Error> {
    let Some(matrix) = matrix else { return Ok(None) };
    let refusal = |fault: Arguments| Error::usage(format_args!("{} {fault}", OptionName("pose")));
    let axes = axes.ok_or_else(|| refusal(format_args!("needs {} opencv or opengl", OptionName("axes"))))?;
    rigid(&matrix, axes).map(Some).map_err(|fault| refusal(format_args!("is not rigid: {fault}")))
}
