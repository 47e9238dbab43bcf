use std::f64::consts::PI;

use rastrum::geometry::shapes;
use rastrum::nalgebra::{Matrix3, Point3, Vector3};
use rastrum::shading::{ColorInput, ScalarInput, ScaledMap};
use rastrum::texture::{Pattern, Solid, Texture};
use rastrum::{Frequency, Light, Material, Mesh, Reflectance, Rgb, Scene, Settings};

use super::{assert_picture, camera, on_wall, render, settings};

type Vector = Vector3<f64>;

const EYE: [f64; 3] = [0.8, -0.5, 3.0];
const AMBIENT: [f64; 3] = [0.1, 0.2, 0.3];
const SUN: ([f64; 3], [f64; 3]) = ([-0.3, 0.2, 1.0], [0.9, 0.7, 0.5]);
const LAMP: ([f64; 3], [f64; 3]) = ([0.5, 0.4, 1.5], [0.5, 1.0, 2.0]);

fn color(channels: [f64; 3]) -> Rgb {
    channels.map(|channel| channel as f32).into()
}

fn lit() -> Settings {
    let lights = [Light::directional(SUN.0.into(), color(SUN.1)), Light::point(LAMP.0.into(), color(LAMP.1))];
    Settings { lights: Some(lights.map(Result::unwrap).into()), ambient: color(AMBIENT), ..settings() }
}

#[derive(Clone, Copy)]
struct Surface {
    ka: Vector,
    kd: Vector,
    ks: Vector,
    exponent: f64,
}

const PLAIN: Surface = Surface {
    ka: Vector::new(0.3, 0.5, 0.1),
    kd: Vector::new(0.6, 0.3, 0.2),
    ks: Vector::new(0.2, 0.4, 0.5),
    exponent: 12.5,
};

impl Surface {
    fn material(&self) -> Material {
        let material =
            Material::blinn_phong(color(self.kd.into()), color(self.ks.into()), self.exponent as f32);
        Material {
            ambient: Some(color(self.ka.into()).into()),
            metallic: 1.0.into(),
            roughness: 1.0.into(),
            ..material
        }
    }

    fn shade(&self, model: Reflectance, point: Point3<f64>, n: Vector) -> Vector {
        let v = (Point3::from(EYE) - point).normalize();
        let to_lamp = Point3::from(LAMP.0) - point;
        let reflect = |l: Vector, intensity: Vector| {
            let (h, nl) = ((l + v).normalize(), n.dot(&l).max(0.0));
            let highlight =
                |cosine: f64| self.ks * libm::pow(cosine.max(0.0), self.exponent) * f64::from(nl > 0.0);
            intensity.component_mul(&match model {
                Reflectance::Lambert => self.kd * nl,
                Reflectance::Phong => self.kd * nl + highlight((n * 2.0 * nl - l).dot(&v)),
                Reflectance::BlinnPhong => self.kd * nl + highlight(n.dot(&h)),
                // A metal of roughness 1 has D = 1/π and V = 1 / (2 (n·l + n·v)).
                Reflectance::Pbr => {
                    self.kd.lerp(&Vector::repeat(1.0), libm::pow(1.0 - v.dot(&h), 5.0)) * nl
                        / (2.0 * PI * (nl + n.dot(&v)))
                }
                Reflectance::Ambient | Reflectance::Unlit => Vector::zeros(),
            })
        };
        let ambient = match model {
            Reflectance::Unlit => self.kd,
            Reflectance::Pbr => self.kd.component_mul(&Vector::from(AMBIENT)),
            _ => self.ka.component_mul(&Vector::from(AMBIENT)),
        };
        ambient
            + reflect(Vector::from(SUN.0).normalize(), SUN.1.into())
            + reflect(to_lamp.normalize(), Vector::from(LAMP.1) / to_lamp.norm_squared())
    }
}

#[test]
fn every_frequency_with_every_reflectance_model() {
    use Reflectance::*;
    let corners = [[-1.2, -1.0, 0.0], [1.3, -0.8, 0.0], [0.1, 1.2, 0.0]].map(Point3::from);
    let normals = [[-0.5, -0.2, 1.0], [0.6, -0.3, 1.0], [0.0, 0.5, 1.0]].map(|n| Vector::from(n).normalize());
    let mesh = Mesh::from_triangles(corners.map(|corner| corner.cast()).into(), vec![[0, 1, 2]]).unwrap();
    let mut scene = Scene::default();
    let camera = camera(EYE);
    let mut settings = lit();
    scene.add(mesh.with_normals(normals.map(|normal| normal.cast()).into()).unwrap(), PLAIN.material());
    let to_weights =
        Matrix3::from_columns(&corners.map(|corner| corner.coords + Vector::z())).try_inverse().unwrap();

    for model in [Pbr, BlinnPhong, Phong, Lambert, Ambient, Unlit] {
        for frequency in [Frequency::Flat, Frequency::Gouraud, Frequency::Phong] {
            settings.overrides.reflectance = Some(model);
            settings.frequency = frequency;
            assert_picture((model, frequency), &render(&scene, &camera, &settings), 1e-3, |pixel| {
                let point = on_wall(&camera, pixel);
                let weights = to_weights * (point.coords + Vector::z());
                let mix = |values: [Vector; 3], weights: Vector| Matrix3::from_columns(&values) * weights;
                let centroid = mix(corners.map(|corner| corner.coords), Vector::repeat(1.0 / 3.0));
                (weights.min() > 0.001).then(|| match frequency {
                    Frequency::Flat => PLAIN.shade(model, centroid.into(), Vector::z()),
                    Frequency::Gouraud => {
                        mix([0, 1, 2].map(|k| PLAIN.shade(model, corners[k], normals[k])), weights)
                    }
                    Frequency::Phong => PLAIN.shade(model, point, mix(normals, weights).normalize()),
                })
            });
        }
    }
}

/// Draws a wall from −1 to 1, and compares it with the surface that each point should have.
fn assert_wall(
    case: &str,
    material: Material,
    settings: &Settings,
    surface: impl Fn(Point3<f64>) -> Surface,
) {
    let mut scene = Scene::default();
    let camera = camera(EYE);
    scene.add(shapes::quad(2.0, 2.0).unwrap(), material);
    assert_picture(case, &render(&scene, &camera, settings), 2e-3, |pixel| {
        let point = on_wall(&camera, pixel);
        (point.coords.amax() < 0.9).then(|| surface(point).shade(Reflectance::BlinnPhong, point, Vector::z()))
    });
}

/// An image whose red is u, whose green is v and whose blue is ½, at any filter and level.
fn ramp() -> (Texture, fn(Point3<f64>) -> Vector) {
    let texel = |x: u32, y: u32| [(x as f32 + 0.5) / 64.0, (y as f32 + 0.5) / 64.0, 0.5, 1.0].into();
    (Texture::from_fn(64, 64, texel).unwrap(), |at| Vector::new(0.5 + at.x / 2.0, 0.5 - at.y / 2.0, 0.5))
}

#[test]
fn each_coefficient_may_be_a_constant_an_image_or_a_solid() {
    // It is so large that no octave fades.
    let solid =
        Solid::new(Pattern::Fractal, 8.0, 1).unwrap().with_colors(Rgb::new(0.1, 0.9, 0.3), Rgb::WHITE);
    let in_solid = |at: Point3<f64>| Vector3::from(solid.color(at.cast::<f32>().into()).to_array()).cast();
    let (image, in_image) = ramp();
    let plain = || PLAIN.material();
    assert_wall("constants", plain(), &lit(), |_| PLAIN);
    for (input, value) in [
        (ColorInput::mapped(image), &in_image as &dyn Fn(Point3<f64>) -> Vector),
        (ColorInput::mapped(solid), &in_solid),
    ] {
        let shininess = ScalarInput::mapped(40.0, input.map.clone().unwrap());
        assert_wall("ka", Material { ambient: Some(input.clone()), ..plain() }, &lit(), |at| Surface {
            ka: value(at),
            ..PLAIN
        });
        assert_wall("kd", Material { base_color: input.clone(), ..plain() }, &lit(), |at| Surface {
            kd: value(at),
            ..PLAIN
        });
        assert_wall("ks", Material { specular: input, ..plain() }, &lit(), |at| Surface {
            ks: value(at),
            ..PLAIN
        });
        assert_wall("p", Material { shininess, ..plain() }, &lit(), |at| Surface {
            exponent: 40.0 * value(at).x,
            ..PLAIN
        });
    }
}

#[test]
fn an_occlusion_map_dims_only_the_ambient_term() {
    let (image, value) = ramp();
    let material = Material { occlusion: Some(ScaledMap::new(image, 0.75)), ..PLAIN.material() };
    assert_wall("occlusion", material, &lit(), |at| Surface {
        ka: PLAIN.ka * (0.25 + 0.75 * value(at).x),
        ..PLAIN
    });
}

#[test]
fn overrides_stand_above_the_material() {
    let mut settings = lit();
    settings.overrides.specular = Some(Rgb::splat(0.7));
    settings.overrides.shininess = Some(3.0);
    let material = Material { specular: ColorInput::mapped(ramp().0), ..PLAIN.material() };
    assert_wall("overrides", material, &settings, |_| Surface {
        ks: Vector::repeat(0.7),
        exponent: 3.0,
        ..PLAIN
    });
}

#[test]
fn a_negative_exponent_is_refused_with_the_name_of_its_material() {
    let mut scene = Scene::default();
    let material = Material { name: "brass".into(), shininess: (-4.0).into(), ..PLAIN.material() };
    scene.add(shapes::quad(2.0, 2.0).unwrap(), material);
    assert_eq!(
        rastrum::Renderer::new().render(&scene, &camera(EYE), &lit()).unwrap_err().to_string(),
        "the material \"brass\" makes no sense: the exponent must be finite and not negative, but it is -4"
    );
}
