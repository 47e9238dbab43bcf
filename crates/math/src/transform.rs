//! Model and view transforms.

use std::fmt;

use nalgebra::{Isometry3, Matrix3, Point3, Unit, UnitQuaternion, Vector3};

/// A direction along a coordinate axis, used to say which way is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Axis {
    X,
    #[default]
    Y,
    Z,
    NegativeX,
    NegativeY,
    NegativeZ,
}

impl Axis {
    /// Which coordinate of a point changes along it: 0, 1 or 2.
    pub fn index(self) -> usize {
        self as usize % 3
    }

    /// 1 if that coordinate grows along it, and −1 if it shrinks.
    pub fn sign(self) -> f64 {
        if matches!(self, Self::X | Self::Y | Self::Z) { 1.0 } else { -1.0 }
    }

    /// The unit vector along the axis.
    pub fn direction(self) -> Unit<Vector3<f64>> {
        Unit::new_unchecked(Vector3::ith(self.index(), self.sign()))
    }

    /// The rotation that takes a Y-up world, whose front faces +Z, to one with this axis up.
    /// With Z up the front faces −Y, as in CAD programs. With −Y up it faces −Z, towards a camera
    /// at the origin of OpenCV's axes.
    pub fn from_y_up(self) -> Matrix3<f64> {
        let [x, y, z] = [Vector3::x(), Vector3::y(), Vector3::z()];
        Matrix3::from_columns(&match self {
            Self::X => [-y, x, z],
            Self::Y => [x, y, z],
            Self::Z => [x, z, -y],
            Self::NegativeX => [y, -x, z],
            Self::NegativeY => [x, -y, -z],
            Self::NegativeZ => [x, -z, y],
        })
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(["x", "y", "z", "-x", "-y", "-z"][*self as usize])
    }
}

/// The pose of a camera at `eye` that looks at `target`: it takes view space, where the camera
/// looks along −Z with +Y up, to world space. Its inverse is the view transform.
///
/// Looking straight along `up` puts the model's front at the bottom or top of the picture.
/// There is no pose if the two points coincide or are not finite.
pub fn look_at(eye: &Point3<f64>, target: &Point3<f64>, up: Axis) -> Option<Isometry3<f64>> {
    let back = (eye - target).try_normalize(0.0).filter(|back| back.iter().all(|value| value.is_finite()))?;
    let right = up.direction().cross(&back).try_normalize(1e-12).unwrap_or(up.from_y_up() * Vector3::x());
    let rotation = UnitQuaternion::from_basis_unchecked(&[right, back.cross(&right), back]);
    Some(Isometry3::from_parts(eye.coords.into(), rotation))
}

/// The matrix that carries normals along with a linear map: its inverse transpose, scaled so that
/// a rotation with any uniform scale keeps their length. It exists for maps that flatten, too.
pub fn normal_matrix(linear: &Matrix3<f64>) -> Matrix3<f64> {
    let [x, y, z] = [linear.column(0), linear.column(1), linear.column(2)];
    let cofactors = Matrix3::from_columns(&[y.cross(&z), z.cross(&x), x.cross(&y)]);
    let scale = (cofactors.norm_squared() / 3.0).sqrt().max(f64::MIN_POSITIVE);
    cofactors / if linear.determinant() < 0.0 { -scale } else { scale }
}
