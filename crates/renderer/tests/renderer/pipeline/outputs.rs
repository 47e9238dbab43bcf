//! Positions, coordinates, attributes, flow, masks, and drawing in UV space.

use std::sync::Arc;

use rastrum::geometry::shapes;
use rastrum::nalgebra::{Isometry3, Point2, Point3, Vector3};
use rastrum::texture::image::RgbaImage;
use rastrum::texture::{ColorSpace, Texture};
use rastrum::{
    Antialiasing, Camera, Error, Filter, Frame, Layer, Lens, Light, Material, Mesh, Outputs, Overrides,
    Previous, Renderer, Rgb, Scene, Settings, Surroundings, ToneMap,
};

use super::lenses::{in_opencv_axes, pixels, project};
use super::{EVERYTHING, aliased, camera_at, fixture, render, two_sided};

const SIZE: [u32; 2] = [130, 70];

fn asking(layers: &[Layer]) -> Settings {
    let outputs = [Layer::Ids, Layer::Triangles, Layer::Barycentrics].iter().chain(layers).copied().collect();
    Settings { size: SIZE, outputs, ..Settings::default() }
}

fn balls(mesh: &Mesh) -> Scene {
    let mut scene = Scene::default();
    scene.add(mesh.clone(), Material::default()).place(Point3::new(-0.5, 0.0, 0.0), Vector3::x(), 1.0);
    scene.add(mesh.clone(), Material::default()).place(Point3::new(1.0, 0.3, -1.0), Vector3::y(), 1.4);
    scene
}

fn ball() -> Mesh {
    let mesh = shapes::icosphere(1.0, 2).unwrap();
    let uvs = mesh.positions().iter().map(|point| Point2::new(point.x * 0.3, point.z + 2.0)).collect();
    mesh.with_uvs(0, uvs).unwrap()
}

/// A value of the vertices at a pixel, from its triangle and its weights.
fn mixed(frame: &Frame, index: usize, mesh: &Mesh, value: impl Fn(usize) -> f32) -> f32 {
    let face = mesh.triangles()[frame.triangles[index] as usize - 1];
    face.iter().zip(frame.barycentrics[index]).map(|(&vertex, weight)| value(vertex as usize) * weight).sum()
}

fn own_point(frame: &Frame, index: usize, mesh: &Mesh) -> Point3<f64> {
    Point3::from([0, 1, 2].map(|axis| mixed(frame, index, mesh, |vertex| mesh.positions()[vertex][axis])))
        .cast()
}

fn drawn(frame: &Frame) -> Vec<(usize, Point2<f64>)> {
    let drawn: Vec<_> = pixels(frame).filter(|&(index, _)| frame.ids[index] != 0).collect();
    assert!(drawn.len() > 200);
    drawn
}

#[test]
fn values_of_the_vertices_are_interpolated() {
    let layers = [Layer::Positions, Layer::ObjectCoordinates, Layer::Uvs, Layer::Attributes, Layer::Color];
    for (channels, lens) in [1, 2, 3, 4, 11]
        .into_iter()
        .zip([camera_at(0.0).lens, Lens::Orthographic { height: 3.0 }].iter().cycle())
    {
        let mesh = ball().with_origin(Vector3::new(0.0, 8.0, 0.0));
        let values: Vec<_> =
            (0..mesh.positions().len() * channels).map(|index| (index % 17) as f32).collect();
        let mesh = mesh.with_attributes(channels, &values).unwrap();
        let scene = balls(&mesh);
        let frame = render(&scene, &Camera { lens: *lens, ..camera_at(2.5) }, &asking(&layers));
        assert_eq!(frame.shape(Layer::Attributes), [70, 130, channels]);

        for (index, _) in drawn(&frame) {
            let own = own_point(&frame, index, &mesh);
            let world = scene.objects[frame.ids[index] as usize - 1].transform * own;
            assert!(
                (Point3::from(frame.object_coordinates[index]).cast() - own - mesh.origin()).norm() < 1e-5
            );
            assert!((Point3::from(frame.positions[index]).cast() - world).norm() < 1e-5);

            let [u, v] =
                [0, 1].map(|axis| mixed(&frame, index, &mesh, |vertex| mesh.uvs(0).unwrap()[vertex][axis]));
            assert!((Point2::from(frame.uvs[index]) - Point2::new(u, 1.0 - v)).norm() < 1e-5);
            for channel in 0..channels {
                let expected = mixed(&frame, index, &mesh, |vertex| values[vertex * channels + channel]);
                assert!((frame.attributes[index * channels + channel] - expected).abs() < 1e-4);
            }
        }
        assert_eq!((frame.positions[0], frame.attributes[channels - 1]), ([0.0; 3], 0.0));
    }
}

#[test]
fn attributes_are_zero_on_meshes_with_fewer_and_refused_if_none_has_any() {
    let settings = asking(&[Layer::Attributes]);
    let mut scene = balls(&ball());
    assert!(matches!(Renderer::new().render(&scene, &camera_at(2.5), &settings), Err(Error::Lacks(_))));

    let count = ball().positions().len();
    scene.objects[0].mesh =
        ball().with_attributes(1, &vec![3.0; count]).unwrap().subdivided(1).unwrap().into();
    scene.objects[1].mesh = ball().with_attributes(5, &vec![7.0; 5 * count]).unwrap().into();
    let frame = render(&scene, &camera_at(2.5), &settings);
    for (pixel, &id) in frame.attributes.as_chunks::<5>().0.iter().zip(&frame.ids) {
        assert_eq!(*pixel, [[0.0; 5], [3.0, 0.0, 0.0, 0.0, 0.0], [7.0; 5]][id as usize]);
    }

    let large = Settings { size: [2048; 2], memory: 1, ..settings };
    assert!(matches!(Renderer::new().render(&scene, &camera_at(2.5), &large), Err(Error::Memory(_))));
}

#[test]
fn flow_follows_the_camera_the_objects_and_the_vertices() {
    let mesh = ball();
    let scene = balls(&mesh);
    let squashed =
        mesh.posed(mesh.positions().iter().map(|point| point * (1.0 + point.y * 0.1)).collect()).unwrap();
    let mut earlier = balls(&squashed);
    earlier.objects[0].place(Point3::new(-0.3, 0.2, 0.1), Vector3::x() * 1.2, 0.9);
    // Objects are told by their IDs, not by their places in the list.
    earlier.objects.reverse();

    for lens in [camera_at(0.0).lens, Lens::Panorama] {
        let before = Camera::new(Isometry3::new(Vector3::new(0.1, 0.0, 2.2), Vector3::y() * 0.1), lens);
        let previous = Some(Previous { scene: Arc::new(earlier.clone()), camera: before.clone() });
        let settings = Settings { previous, ..asking(&[Layer::Flow]) };
        let frame = render(&scene, &Camera { lens, ..camera_at(2.0) }, &settings);

        for (index, pixel) in drawn(&frame) {
            let object = earlier.objects.iter().find(|object| object.id == frame.ids[index]).unwrap();
            let was = object.transform * own_point(&frame, index, &squashed);
            let expected = project(lens, SIZE, in_opencv_axes(&before, was.cast().into()));
            assert!((pixel + Point2::from(frame.flow[index]).coords.cast() - expected).norm() < 0.005);
        }
    }
}

#[test]
fn flow_is_zero_without_motion_and_nan_from_behind_the_earlier_camera() {
    let scene = balls(&ball());
    let flow_from =
        |previous| render(&scene, &camera_at(2.5), &Settings { previous, ..asking(&[Layer::Flow]) });
    let from =
        |scene: &Scene, z| flow_from(Some(Previous { scene: Arc::new(scene.clone()), camera: camera_at(z) }));

    // An object that is new, or has other triangles, has stood still.
    let other = balls(&shapes::icosphere(0.3, 1).unwrap());
    for frame in [flow_from(None), from(&scene, 2.5), from(&Scene::default(), 2.5), from(&other, 2.5)] {
        assert!(frame.flow.iter().all(|&flow| flow == [0.0; 2]));
    }
    let frame = from(&scene, -9.0);
    assert!(drawn(&frame).iter().all(|&(index, _)| frame.flow[index][0].is_nan()));
}

#[test]
fn a_full_mask_is_what_the_object_would_cover_alone() {
    let mut scene = fixture("gltf/still-life.glb", 0);
    let framed = Camera::framing(&scene, SIZE).unwrap();
    // One object that the others hide wholly.
    scene.add(ball(), Material::default()).place(ahead_of(&framed), Vector3::zeros(), 0.01).id = 77;
    let wall = scene.add(shapes::quad(0.2, 0.2).unwrap(), two_sided(Rgb::WHITE));
    wall.transform = rastrum::nalgebra::convert(framed.pose * Isometry3::translation(0.0, 0.0, -1.0));

    for lens in [framed.lens, Lens::Perspective { fov: 0.2 }, Lens::Panorama] {
        let camera = Camera { lens, ..framed.clone() };
        let size = if lens == Lens::Panorama { [1300, 700] } else { SIZE };
        let outputs = Outputs { objects: true, ..Outputs::COLOR };
        let frame = render(&scene, &camera, &Settings { size, outputs, ..Settings::default() });

        for id in scene.objects.iter().map(|object| object.id) {
            let mut alone = scene.clone();
            alone.objects.retain(|object| object.id == id);
            let full = render(&alone, &camera, &Settings { size, ..asking(&[]) });
            let covered = |frame: &Frame| {
                let places = pixels(frame).filter(|&(index, _)| frame.ids[index] == id);
                let mut places: Vec<_> =
                    places.map(|(_, pixel)| [pixel.x as usize, pixel.y as usize]).collect();
                places.sort();
                places
            };

            let Some(mask) = frame.objects.iter().find(|mask| mask.id == id) else {
                assert_eq!(covered(&full).len(), 0);
                continue;
            };
            assert_eq!(mask.pixels().collect::<Vec<_>>(), covered(&full));
            for (extent, places) in [(mask.full, covered(&full)), (mask.visible, covered(&frame))] {
                let ends = |axis: usize| places.iter().map(move |place| place[axis] as u32);
                let expected = ends(0).min().zip(ends(1).min()).map(|(left, top)| {
                    [left, top, ends(0).max().unwrap() + 1 - left, ends(1).max().unwrap() + 1 - top]
                });
                assert_eq!((extent.pixels, extent.coco_box()), (places.len() as u64, expected));
            }
        }
        let shares: Vec<_> = frame.objects.iter().map(|mask| mask.visible_share()).collect();
        assert!(shares.contains(&0.0) && shares.contains(&1.0), "{shares:?}");
    }
}

/// Two units ahead of a camera.
fn ahead_of(camera: &Camera) -> Point3<f64> {
    camera.pose * Point3::new(0.0, 0.0, -2.0)
}

/// A square whose coordinates cover the left half of the image, mirrored and one image further down.
fn half_mapped() -> Mesh {
    let square = shapes::quad(2.0, 2.0).unwrap();
    let uvs = square.uvs(0).unwrap().iter().map(|uv| Point2::new(0.5 - uv.x * 0.5, uv.y + 1.0)).collect();
    square.with_uvs(0, uvs).unwrap()
}

#[test]
fn uv_space_gives_a_texture_back_with_a_margin() {
    let image = RgbaImage::from_fn(32, 32, |x, y| [x as u8 * 8, y as u8 * 8, 200, 255].into());
    let mut material = Material::unlit(Rgb::WHITE);
    material.base_color.map = Some(Texture::new(image.clone(), ColorSpace::Srgb).unwrap().into());
    let mut scene = Scene::default();
    scene.add(half_mapped(), material);

    let overrides = Overrides { filter: Some(Filter::Nearest), ..Overrides::default() };
    let outputs = Outputs { depth: false, flow: false, ..EVERYTHING };
    let settings = Settings { uv_space: true, overrides, outputs, tone_map: ToneMap::None, ..aliased(32) };
    // The camera has its back to the square's back.
    let frame = render(&scene, &camera_at(-3.0), &settings);

    for (index, pixel) in pixels(&frame) {
        let [x, y] = [pixel.x as u32, pixel.y as u32];
        let [r, g, b, _] = image[(x.min(15), y)].0;
        let expected = match x {
            0..16 => [r, g, b, 255],
            16..20 => [r, g, b, 0],
            _ => [0; 4],
        };
        assert_eq!(frame.color[index], expected, "{pixel}");
        if x < 16 {
            let place = Point3::new(1.0 - (pixel.x + 0.5) / 8.0, 1.0 - (pixel.y + 0.5) / 16.0, 0.0);
            assert!((Point3::from(frame.positions[index]).cast() - place).norm() < 1e-5);
            assert_eq!(frame.normals[index], [0.0, 0.0, 1.0]);
        }
    }
}

#[test]
fn a_bake_has_the_shade_of_what_stands_round_it_from_any_camera() {
    let mut scene = Scene::default();
    scene.add(shapes::quad(2.0, 2.0).unwrap(), Material::default());
    let blocker = shapes::icosphere(0.4, 2).unwrap();
    let unmapped = Mesh::from_triangles(blocker.positions().into(), blocker.triangles().into()).unwrap();
    scene.add(unmapped, Material::pbr(Rgb::BLACK, 0.0, 1.0)).place(
        Point3::new(-0.5, 0.0, 0.4),
        Vector3::zeros(),
        1.0,
    );

    let sky = Settings {
        uv_space: true,
        lights: Some(Vec::new()),
        antialiasing: Antialiasing::Msaa4,
        ..aliased(32)
    };
    let lights = Some(vec![Light::directional(Vector3::z(), Rgb::WHITE).unwrap()]);
    let sun = Settings { lights, shadows: true, environment: Surroundings::None, ..sky.clone() };
    for settings in [sky, sun] {
        let [front, back] = [3.0, -3.0].map(|z| render(&scene, &camera_at(z), &settings).color);
        let [under, beside] = [8, 28].map(|x| front[16 * 32 + x][1]);
        assert!(under < beside / 2, "{under} {beside}");
        assert!(front.as_flattened().iter().zip(back.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 2));
    }
}

#[test]
fn uv_space_refuses_what_it_cannot_give() {
    let baking = Settings { uv_space: true, ..aliased(8) };
    let mut scene = Scene::default();
    scene.add(super::triangle([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]), Material::default());
    assert!(matches!(Renderer::new().render(&scene, &camera_at(3.0), &baking), Err(Error::Lacks(_))));
    assert!(matches!(Settings { outputs: Outputs::DEPTH, ..baking }.validate(), Err(Error::Setting(..))));
}
