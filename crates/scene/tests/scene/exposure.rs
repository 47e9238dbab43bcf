use rastrum_geometry::shapes;
use rastrum_math::Rgb;
use rastrum_math::nalgebra::{Point3, Vector3};
use rastrum_scene::{Model, Node, Part};
use rastrum_shading::{Light, Material};

/// The intensities that lights on a small cube are left with.
fn exposed(side: f32, lights: &[Light]) -> Vec<f32> {
    let mut model = Model { lights: lights.to_vec(), ..Model::default() };
    model.add("cube", vec![Part::new(shapes::cube(side).unwrap(), Material::default())]);
    model.nodes.extend((0..lights.len()).map(|light| Node { light: Some(light), ..Node::default() }));
    model.expose_lights();
    model.lights.iter().map(|light| light.intensity().g).collect()
}

fn sun(lux: f32) -> Light {
    Light::directional(Vector3::y(), Rgb::splat(lux)).unwrap()
}

fn lamp(height: f64, candela: f32) -> Light {
    Light::point(Point3::new(0.0, height, 0.0), Rgb::splat(candela)).unwrap()
}

#[test]
fn lights_in_physical_units_are_dimmed_alike() {
    assert_eq!(exposed(1.0, &[sun(768.0), sun(256.0)]), [1.5, 0.5]);
    let arriving = exposed(0.01, &[lamp(8.0, 54351.0)])[0] / 64.0;
    assert!((arriving - 2.0).abs() < 0.01, "{arriving}");
}

#[test]
fn modest_lights_stay_as_they_are() {
    assert_eq!(exposed(1.0, &[sun(10.0), sun(3.0)]), [10.0, 3.0]);
    assert_eq!(exposed(0.01, &[lamp(0.1, 100.0)]), [100.0], "a weak lamp close by");
    assert_eq!(exposed(1.0, &[lamp(300.0, 90000.0)]), [90000.0], "a strong lamp far away");
}
