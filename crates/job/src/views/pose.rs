//! Camera poses as matrices.

use std::fmt::{Arguments, Display};

use rastrum_io::OptionName;
use rastrum_math::nalgebra::{Isometry3, Matrix3, Matrix4, RowVector4, UnitQuaternion, Vector3};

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
    matrix.map(|matrix| named_pose(OptionName("pose"), &matrix, axes)).transpose()
}

/// [`rigid`], with an error that says what the matrix was given as.
pub fn named_pose(
    name: impl Display,
    matrix: &Matrix4<f64>,
    axes: Option<Axes>,
) -> Result<Isometry3<f64>, Error> {
    let refusal = |fault: Arguments| Error::usage(format_args!("{name} {fault}"));
    let axes = axes.ok_or_else(|| refusal(format_args!("needs {} opencv or opengl", OptionName("axes"))))?;
    rigid(matrix, axes).map_err(|fault| refusal(format_args!("is not rigid: {fault}")))
}

/// Whether a pose is the identity in OpenCV's axes, to within the rounding of an `f32`.
pub fn is_opencv_identity(pose: &Isometry3<f64>) -> bool {
    let identity = Matrix4::new_nonuniform_scaling(&Vector3::new(1.0, -1.0, -1.0));
    (pose.to_homogeneous() - identity).amax() < 1e-6
}
