use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rastrum_geometry::{Influence, Mesh, MeshError, MorphTarget, morph, shapes, skin};
use rastrum_math::nalgebra::{Affine3, Matrix3, Matrix4, Vector3};

fn joint(numbers: &[f32; 12]) -> Affine3<f32> {
    let linear = Matrix3::identity() + Matrix3::from_column_slice(&numbers[..9]) * 0.3;
    let shift = Vector3::from_column_slice(&numbers[9..]);
    Affine3::from_matrix_unchecked(linear.to_homogeneous().append_translation(&shift))
}

fn quad() -> Mesh {
    shapes::quad(2.0, 2.0).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 8, ..ProptestConfig::default() })]

    #[test]
    fn skinning_follows_the_weighted_mean_of_eight_joints(
        numbers in prop::array::uniform9(prop::array::uniform12(-1.0..1.0_f32)),
        weights in prop::array::uniform9(0.01..1.0_f32),
    ) {
        // More vertices than one task takes.
        let mesh = shapes::torus(2.0, 0.5, 96, 48).unwrap();
        let joints = numbers.each_ref().map(joint);
        let pick = |vertex: usize, slot: usize| ((vertex + slot) % 9, weights[(vertex / 7 + slot) % 9]);
        let influence = |vertex, set: usize| Influence {
            joints: std::array::from_fn(|slot| pick(vertex, 4 * set + slot).0 as u16),
            weights: std::array::from_fn(|slot| pick(vertex, 4 * set + slot).1),
        };
        let vertices = 0..mesh.positions().len();
        let sets = [0, 1].map(|set| vertices.clone().map(|vertex| influence(vertex, set)).collect());
        let skinned = skin(&mesh, &sets, &joints).unwrap();

        for vertex in vertices {
            let terms = (0..8).map(|slot| pick(vertex, slot));
            let total: f32 = terms.clone().map(|term| term.1).sum();
            let matrix: Matrix4<f32> = terms.map(|(joint, weight)| joints[joint].matrix() * (weight / total)).sum();
            let linear = matrix.fixed_view::<3, 3>(0, 0);
            let position = matrix.transform_point(&mesh.positions()[vertex]);
            let normal = linear.try_inverse().unwrap().transpose() * mesh.normals().unwrap()[vertex];
            let tangent = mesh.tangents().unwrap()[vertex];
            let tangent = (linear * tangent.xyz()).normalize().push(tangent.w);
            prop_assert!((skinned.positions()[vertex] - position).norm() < 1e-5);
            prop_assert!((skinned.normals().unwrap()[vertex] - normal.normalize()).norm() < 1e-5);
            prop_assert!((skinned.tangents().unwrap()[vertex] - tangent).norm() < 1e-5);
        }
    }
}

#[test]
fn a_joint_must_exist_only_if_it_has_weight() {
    let idle = Influence { joints: [9; 4], weights: [0.0; 4] };
    assert_eq!(skin(&quad(), &[vec![idle; 4]], &[]).unwrap().positions(), quad().positions());
    let active = Influence { weights: [0.0, 0.0, 1.0, 0.0], ..idle };
    let error = skin(&quad(), &[vec![active; 4]], &[Affine3::identity(); 9]).unwrap_err();
    assert_eq!(error, MeshError::JointOutOfRange { joint: 9, joints: 9 });
    assert!(matches!(
        skin(&quad(), &[vec![idle; 3]], &[]),
        Err(MeshError::AttributeLength { values: 3, .. })
    ));
}

#[test]
fn morphing_adds_weighted_offsets() {
    let (x, y) = (vec![Vector3::x(); 4], vec![Vector3::y(); 4]);
    let targets = [
        MorphTarget { positions: x.clone(), normals: y.clone(), tangents: y.clone() },
        MorphTarget { positions: y, ..MorphTarget::default() },
        MorphTarget { positions: x, ..MorphTarget::default() },
    ];
    let rest = quad();
    let moved = morph(&quad(), &targets, &[0.5, -2.0]).unwrap();
    for vertex in 0..4 {
        assert_eq!(moved.positions()[vertex], rest.positions()[vertex] + Vector3::new(0.5, -2.0, 0.0));
        assert_eq!(moved.normals().unwrap()[vertex], Vector3::new(0.0, 0.5, 1.0));
        assert_eq!(moved.tangents().unwrap()[vertex], Vector3::new(1.0, 0.5, 0.0).push(1.0));
    }
    let short = MorphTarget { positions: vec![Vector3::x()], ..MorphTarget::default() };
    assert!(matches!(morph(&rest, &[short], &[1.0]), Err(MeshError::AttributeLength { values: 1, .. })));
}

#[test]
fn a_mirroring_joint_changes_the_handedness_of_tangents() {
    let bound = Influence { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] };
    let mirror =
        Affine3::from_matrix_unchecked(Matrix4::new_nonuniform_scaling(&Vector3::new(-1.0, 1.0, 1.0)));
    let skinned = skin(&quad(), &[vec![bound; 4]], &[mirror]).unwrap();
    assert_eq!(skinned.tangents().unwrap()[0], (-Vector3::x()).push(-1.0));
}
