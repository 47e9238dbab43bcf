//! The nodes of a model's tree.

use rastrum_math::nalgebra::{Affine3, Matrix4, UnitQuaternion, Vector3, Vector4};

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Trs {
    pub translation: Vector3<f64>,
    pub rotation: UnitQuaternion<f64>,
    pub scale: Vector3<f64>,
}

impl Default for Trs {
    fn default() -> Self {
        Self {
            translation: Vector3::zeros(),
            rotation: UnitQuaternion::identity(),
            scale: Vector3::repeat(1.0),
        }
    }
}

impl Trs {
    /// The rotation that a quaternion x, y, z, w of any length stands for. Zero stands for none.
    pub fn rotation_of(xyzw: &Vector4<f64>) -> UnitQuaternion<f64> {
        UnitQuaternion::try_new((*xyzw).into(), 0.0).unwrap_or_default()
    }

    /// The three as one matrix.
    pub fn matrix(&self) -> Affine3<f64> {
        let linear = self.rotation.to_homogeneous() * Matrix4::new_nonuniform_scaling(&self.scale);
        Affine3::from_matrix_unchecked(linear.append_translation(&self.translation))
    }
}

pub(crate) fn mirrors(transform: &Affine3<f64>) -> bool {
    transform.matrix().fixed_view::<3, 3>(0, 0).determinant() < 0.0
}

/// From a node's coordinates to its parent's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Transform {
    /// In parts, which an animation can replace one by one.
    Trs(Trs),
    /// As a matrix. An animation of the node drops any shear.
    Matrix(Affine3<f64>),
}

impl Default for Transform {
    fn default() -> Self {
        Self::Trs(Trs::default())
    }
}

impl Transform {
    /// The transform as a matrix.
    pub fn matrix(&self) -> Affine3<f64> {
        match self {
            Self::Trs(trs) => trs.matrix(),
            Self::Matrix(matrix) => *matrix,
        }
    }

    /// The transform in parts. A matrix loses any shear, and mirrors by its scale along x.
    pub fn trs(&self) -> Trs {
        let matrix = match self {
            Self::Trs(trs) => return *trs,
            Self::Matrix(matrix) => matrix,
        };
        let mut axes = [0, 1, 2].map(|axis| matrix * Vector3::ith(axis, 1.0));
        let mut scale = Vector3::from(axes.map(|axis| axis.norm()));
        if mirrors(matrix) {
            scale.x = -scale.x;
            axes[0] = -axes[0];
        }
        let basis = axes.map(|axis| axis.try_normalize(0.0).unwrap_or_default());
        let rotation = Trs::rotation_of(&UnitQuaternion::from_basis_unchecked(&basis).coords);
        Trs { translation: matrix.matrix().column(3).xyz(), rotation, scale }
    }
}

/// A place in a model, and what is there. Numbers are indices into the lists of the [`Model`](crate::Model).
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The name in the file.
    pub name: String,
    /// Where it is within its parent.
    pub transform: Transform,
    /// The nodes that move with it. No node has two parents.
    pub children: Vec<usize>,
    /// The shape that is drawn here.
    pub shape: Option<usize>,
    /// The weight of each of the shape's morph targets. If it is empty, the shape's own apply.
    pub weights: Vec<f32>,
    /// The skin that places the shape, instead of this node's transform.
    pub skin: Option<usize>,
    /// Draws the shape once at each of these places within the node, instead of at its origin.
    pub instances: Option<Vec<Affine3<f64>>>,
    /// The camera that it carries.
    pub camera: Option<usize>,
    /// The light that it carries.
    pub light: Option<usize>,
    /// Leaves out the shapes and lights of this node and of all below it. Cameras and joints stay.
    pub hidden: bool,
}

impl Node {
    /// How many times its shape is drawn.
    pub fn copies(&self) -> usize {
        self.instances.as_ref().map_or(1, Vec::len)
    }
}
