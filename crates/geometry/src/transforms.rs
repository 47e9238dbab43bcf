//! The transforms that a vertex shader is given.

use rastrum_math::nalgebra::{Affine3, Isometry3, Matrix4, Point3, Vector3, Vector4};
use rastrum_math::{Matrix, Projection, Real, Vec3, Vec4, normal_matrix};

/// A camera, as the vertex stage needs it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    eye: Point3<f64>,
    /// From offsets from the eye, along the world's axes, to clip space.
    to_clip: Matrix4<f64>,
}

impl View {
    /// `pose` takes view space to the world.
    pub fn new(pose: &Isometry3<f64>, projection: &Projection) -> Self {
        let to_clip = projection.matrix() * pose.rotation.inverse().to_homogeneous();
        Self { eye: pose.translation.vector.into(), to_clip }
    }

    /// The transforms for a mesh that `model` places in the world.
    ///
    /// They are composed in `f64` and measured from the eye, so that a scene far from the origin
    /// loses no precision.
    pub fn transforms(&self, model: &Affine3<f64>) -> Transforms {
        let mut from_eye = *model.matrix();
        for axis in 0..3 {
            from_eye[(axis, 3)] -= self.eye[axis];
        }
        let to_clip = self.to_clip * from_eye;
        let linear = from_eye.fixed_view::<3, 3>(0, 0).into_owned();
        let mirrored = linear.determinant() < 0.0;
        Transforms {
            to_clip: to_clip.into(),
            from_eye: from_eye.fixed_rows::<3>(0).into_owned().into(),
            normal: normal_matrix(&linear).into(),
            direction: (linear / (linear.norm_squared() / 3.0).sqrt().max(f64::MIN_POSITIVE)).into(),
            eye: eye_in_mesh(&to_clip, mirrored),
            mirrored,
        }
    }
}

/// The homogeneous point that has x = y = w = 0 in clip space, signed so that front faces turn towards it.
fn eye_in_mesh(to_clip: &Matrix4<f64>, mirrored: bool) -> Vec4 {
    let [a, b, c, d] = [0, 1, 2, 3].map(|k| Vector3::new(to_clip[(0, k)], to_clip[(1, k)], to_clip[(3, k)]));
    let (ab, cd) = (a.cross(&b), c.cross(&d));
    let eye = Vector4::new(b.dot(&cd), -a.dot(&cd), d.dot(&ab), -c.dot(&ab));
    (eye / if mirrored { -eye.amax() } else { eye.amax() }).cast::<f32>().into()
}

/// Takes one mesh's points and directions to the spaces where they are needed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transforms {
    pub(crate) to_clip: Matrix<4, 4>,
    from_eye: Matrix<3, 4>,
    normal: Matrix<3, 3>,
    direction: Matrix<3, 3>,
    pub(crate) eye: Vec4,
    mirrored: bool,
}

impl Transforms {
    /// For a camera with this `pose` in the world, and a mesh that `model` places there.
    pub fn new(pose: &Isometry3<f64>, projection: &Projection, model: &Affine3<f64>) -> Self {
        View::new(pose, projection).transforms(model)
    }

    /// A point of the mesh in clip space.
    #[inline(always)]
    pub fn clip<R: Real>(&self, point: Vec3<R>) -> Vec4<R> {
        self.to_clip.times(point.to_array()).into()
    }

    /// The offset of a point of the mesh from the eye, along the world's axes. Lighting works with these.
    #[inline(always)]
    pub fn position<R: Real>(&self, point: Vec3<R>) -> Vec3<R> {
        self.from_eye.times(point.to_array()).into()
    }

    /// A normal in world space. An uneven scale changes its length.
    #[inline(always)]
    pub fn normal<R: Real>(&self, normal: Vec3<R>) -> Vec3<R> {
        self.normal.times(normal.to_array()).into()
    }

    /// A tangent in world space, with its handedness.
    #[inline(always)]
    pub fn tangent<R: Real>(&self, tangent: Vec4<R>) -> Vec4<R> {
        let handedness = tangent.w * if self.mirrored { -1.0 } else { 1.0 };
        Vec3::from(self.direction.times(tangent.xyz().to_array())).extend(handedness)
    }

    /// The entries of its matrices, which a GPU reads for each object.
    pub fn entries_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let Self { to_clip, from_eye, normal, direction, .. } = self;
        [to_clip.entries_mut(), from_eye.entries_mut(), normal.entries_mut(), direction.entries_mut()]
            .into_iter()
            .flatten()
    }

    /// Whether the mesh is mirrored, so that its front faces are clockwise in the picture.
    pub fn is_mirrored(&self) -> bool {
        self.mirrored
    }
}
