//! From the vectors and matrices of ufbx to ours.

use rastrum_math::nalgebra::{Affine3, Matrix4, Vector3, Vector4};
use rastrum_scene::{Transform, Trs};

use crate::instancing::affine;

pub(super) fn vector(vector: &ufbx::Vec3) -> Vector3<f64> {
    Vector3::new(vector.x, vector.y, vector.z)
}

pub(super) fn quaternion(quaternion: &ufbx::Quat) -> Vector4<f64> {
    Vector4::new(quaternion.x, quaternion.y, quaternion.z, quaternion.w)
}

#[rustfmt::skip]
pub(super) fn matrix(m: &ufbx::Matrix) -> Affine3<f64> {
    affine(Matrix4::new(
        m.m00, m.m01, m.m02, m.m03,
        m.m10, m.m11, m.m12, m.m13,
        m.m20, m.m21, m.m22, m.m23,
        0.0, 0.0, 0.0, 1.0,
    ))
}

pub(super) fn transform(transform: &ufbx::Transform) -> Transform {
    Transform::Trs(Trs {
        translation: vector(&transform.translation),
        rotation: Trs::rotation_of(&quaternion(&transform.rotation)),
        scale: vector(&transform.scale),
    })
}
