//! The faults that are reported against other renderers' buffers.

use std::collections::BTreeSet;

use rastrum::geometry::shapes;
use rastrum::nalgebra::{Point3, Vector3};
use rastrum::{Layer, Material, Scene};

use super::{frame, frames, pixels, wall};

#[test]
fn a_quad_two_units_away_has_depth_two_at_every_pixel() {
    for lens in ["fov=70", "orthographic=3", "intrinsics=40,50,10,20"] {
        for planes in ["", "near=0.001 far=100000", "near=1.9 far=2.1"] {
            for aa in ["none", "msaa4", "ssaa4"] {
                let frame = frame(&wall(20.0), &format!("eye=0,0,2 {lens} {planes} aa={aa}"));
                assert_eq!(frame.depth, [2.0; 48 * 32], "{lens} {planes} {aa}");
                assert!(frame.normals.iter().all(|&n| (Vector3::from(n) - Vector3::z()).norm() < 1e-6));
            }
        }
    }
}

#[test]
fn where_two_objects_touch_no_other_id_appears() {
    let mut scene = Scene::default();
    for (id, x) in [(1, -5.0), (3, 5.0)] {
        let quad = scene.add(shapes::quad(10.0, 20.0).unwrap(), Material::default());
        quad.place(Point3::new(x, 0.0, 0.0), Vector3::zeros(), 1.0).id = id;
    }
    for aa in ["msaa4", "ssaa4", "ssaa16"] {
        let frame = frame(&scene, &format!("eye=1,0.7,2 target=0.013,0,0 aa={aa}"));
        assert_eq!(frame.ids.iter().copied().collect::<BTreeSet<_>>(), [1, 3].into(), "{aa}");
    }
}

#[test]
fn depth_and_barycentrics_unproject_to_the_same_point() {
    let mut scene = Scene::default();
    let mesh = scene.add(shapes::icosphere(1.0, 1).unwrap(), Material::default()).mesh.clone();
    let (camera, frame) = frames(&scene, "eye=2,1,3 intrinsics=50,44,20.25,17.5").remove(0);
    let drawn: Vec<_> =
        pixels(&frame, &frame.depth).enumerate().filter(|(_, (_, depth))| *depth > 0.0).collect();
    assert!(drawn.len() > 400);
    for (index, ([u, v], depth)) in drawn {
        let ray = Point3::new((f64::from(u) - 20.25) / 50.0, (17.5 - f64::from(v)) / 44.0, -1.0);
        let corners = mesh.triangles()[frame.triangles[index] as usize - 1];
        let weighted = corners.iter().zip(frame.barycentrics[index]);
        let point: Vector3<f32> =
            weighted.map(|(&at, weight)| mesh.positions()[at as usize].coords * weight).sum();
        // Half a pixel would be 0.03.
        assert!(((camera.pose * (ray * f64::from(depth))).coords - point.cast()).norm() < 3e-3, "{u} {v}");
    }
}

#[test]
fn opencv_and_opengl_poses_of_one_camera_agree() {
    let opengl =
        frame(&wall(1.0), "pose=1,0,0,0.5,0,1,0,0.25,0,0,1,2 axes=opengl intrinsics=16,16,23.5,15.5");
    let opencv =
        frame(&wall(1.0), "pose=1,0,0,0.5,0,-1,0,0.25,0,0,-1,2 axes=opencv intrinsics=16,16,23.5,15.5");
    assert_eq!(opengl, opencv);
    // u = fx·x/z + cx, and the square spans x from −1 to 0 and y from −0.25 to 0.75 in OpenCV's axes.
    for ([u, v], id) in pixels(&opencv, &opencv.ids) {
        assert_eq!(id == 1, (16..24).contains(&u) && (14..22).contains(&v), "{u} {v}");
    }
}

#[test]
fn layers_are_viewed_as_documented() {
    let frame = frame(&wall(1.0), "eye=2,0,2");
    let depth = frame.view(Layer::Depth).unwrap();
    let normals = frame.view(Layer::Normals).unwrap();
    assert_eq!((depth[0], normals[0], normals[16 * 48 + 24]), ([0; 4], [0; 4], [128, 128, 255, 255]));
    let row: Vec<_> =
        depth[16 * 48..17 * 48].iter().filter(|pixel| pixel[3] > 0).map(|pixel| pixel[0]).collect();
    assert!(row.is_sorted());
    assert_eq!((row[0], row[row.len() - 1]), (38, 255));
    assert!(rastrum::Frame::default().view(Layer::Ids).is_err());
}
