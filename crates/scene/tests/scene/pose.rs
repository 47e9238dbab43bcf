use std::sync::Arc;

use rastrum_geometry::{Influence, shapes};
use rastrum_math::nalgebra::{Affine3, Point3, UnitQuaternion, Vector3};
use rastrum_scene::{
    Animation, Easing, Model, ModelError, Node, Part, Pose, Property, Skin, Stage, Track, Transform, Trs,
};
use rastrum_shading::Material;

fn part() -> Part {
    Part::new(shapes::quad(2.0, 2.0).unwrap(), Material::default())
}

fn shifted(x: f64) -> Transform {
    Transform::Trs(Trs { translation: Vector3::x() * x, ..Trs::default() })
}

fn tree(children: &[&[usize]]) -> Model {
    let node = |children: &&[usize]| Node { children: children.to_vec(), ..Node::default() };
    Model { nodes: children.iter().map(node).collect(), ..Model::default() }
}

fn slide(name: &str, from: f32) -> Animation {
    let places = [from, 0.0, 0.0, from + 2.0, 0.0, 0.0];
    let track = Track::new(0, Property::Translation, Easing::Linear, [0.0, 2.0].into(), places.into());
    Animation { name: name.into(), tracks: vec![track.unwrap()] }
}

#[test]
fn a_node_scales_turns_and_shifts_within_its_parent() {
    let mut model = tree(&[&[1]]);
    let rotation = UnitQuaternion::new(Vector3::z() * 90_f64.to_radians());
    let scale = Vector3::new(2.0, 1.0, 1.0);
    model.nodes[0].transform = Transform::Trs(Trs { translation: Vector3::z(), rotation, scale });
    model.add("child", vec![part()]).transform = shifted(3.0);
    let object = &model.pose(&Pose::default()).unwrap().objects[0];
    assert_eq!(object.id, 2);
    assert!((object.transform * Point3::origin() - Point3::new(0.0, 6.0, 1.0)).norm() < 1e-12);
}

#[test]
fn a_matrix_splits_into_the_parts_that_make_it() {
    let rotation = UnitQuaternion::new(Vector3::new(0.3, -2.0, 1.0));
    let matrix = Trs { translation: Vector3::y(), rotation, scale: Vector3::new(2.0, -3.0, 4.0) }.matrix();
    assert!((Transform::Matrix(matrix).trs().matrix().matrix() - matrix.matrix()).norm() < 1e-12);
}

#[test]
fn depth_is_no_limit() {
    let depth = 200_000;
    let link = |index: usize| Node { children: vec![index + 1], transform: shifted(1.0), ..Node::default() };
    let mut model = Model { nodes: (0..depth).map(link).collect(), ..Model::default() };
    model.add("leaf", vec![part()]);
    model.scenes.push(Stage { name: String::new(), roots: vec![0, 0, 7] });
    let scene = model.pose(&Pose::default()).unwrap();
    assert_eq!((scene.objects.len(), scene.bounds().center().x), (1, depth as f64));
}

#[test]
fn nodes_must_form_trees() {
    assert_eq!(tree(&[&[0]]).validate(), Err(ModelError::Cycle(0)));
    assert!(matches!(tree(&[&[], &[2], &[1, 0]]).validate(), Err(ModelError::Cycle(1 | 2))));
    assert_eq!(tree(&[&[2], &[2], &[]]).validate(), Err(ModelError::SharedNode(2)));
    let error = tree(&[&[5]]).pose(&Pose::default()).unwrap_err();
    assert_eq!(error, ModelError::Missing { kind: "node", index: 5, count: 1 });
}

#[test]
fn a_pose_picks_its_animation_and_keeps_rigid_meshes() {
    let mut model = Model { animations: vec![slide("walk", 10.0), slide("0", 20.0)], ..Model::default() };
    model.add("quad", vec![part()]).transform = shifted(-1.0);
    let x = |animation, time| {
        let scene =
            model.pose(&Pose { animation, time, ..Pose::default() }).map_err(|error| error.to_string())?;
        assert!(Arc::ptr_eq(&scene.objects[0].mesh, &model.shapes[0].parts[0].mesh));
        Ok::<_, String>(scene.bounds().center().x)
    };
    assert_eq!(x(None, None), Ok(-1.0));
    assert_eq!(x(None, Some(1.0)), Ok(11.0));
    assert_eq!(x(Some(1.into()), None), Ok(20.0));
    assert_eq!(x(Some("1".into()), Some(50.0)), Ok(22.0));
    assert_eq!(x(Some("0".into()), None), Ok(20.0), "a name comes before an index");
    let error = r#"there is no animation "run"; the model has 0 "walk", 1 "0""#;
    assert_eq!(x(Some("run".into()), None), Err(error.into()));
    assert!(x(None, Some(f64::NAN)).unwrap_err().contains("finite"));
    assert_eq!(model.animations[0].duration(), 2.0);
}

/// A quad that follows one joint, on a node whose own transform must not count.
fn skinned(joint: Transform) -> Model {
    let mut model = tree(&[&[]]);
    model.nodes[0].transform = joint;
    model.skins.push(Skin { joints: vec![(0, Affine3::identity())] });
    let influences = [vec![Influence { joints: [0; 4], weights: [1.0, 0.0, 0.0, 0.0] }; 4]].into();
    let node = model.add("skinned", vec![Part { influences, ..part() }]);
    node.skin = Some(0);
    node.transform = shifted(5.0);
    model
}

#[test]
fn a_skin_far_from_the_origin_keeps_its_detail() {
    let bounds = skinned(shifted(1e9)).pose(&Pose::default()).unwrap().bounds();
    assert_eq!([bounds.min.x, bounds.max.x], [1e9 - 1.0, 1e9 + 1.0]);
}

#[test]
fn a_mirrored_skeleton_gives_a_mirrored_object() {
    let joint = Trs { translation: Vector3::x(), scale: Vector3::new(1.0, -1.0, 1.0), ..Trs::default() };
    let object = &skinned(Transform::Trs(joint)).pose(&Pose::default()).unwrap().objects[0];
    assert_eq!(object.transform.matrix().determinant(), -1.0);
    for (posed, rest) in object.mesh.positions().iter().zip(part().mesh.positions()) {
        assert_eq!(object.transform * posed.cast(), joint.matrix() * rest.cast());
    }
}
