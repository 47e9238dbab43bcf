//! Each model and each kind of map as a small picture, whose every point is checked against its formula.

use std::f64::consts::PI;

use rastrum_math::nalgebra::{Rotation3, Vector3};
use rastrum_math::{Barycentrics, Packet, Rgb, Rgba, SimdLevel, SurfaceVaryings, Vec2, Vec3, Vec4};
use rastrum_shading::{CornerColors, Material, Reflectance, ScaledMap};
use rastrum_texture::Texture;

use crate::oracle::{self, Direction, assert_close, narrow};
use crate::patch::lit_from;
use crate::text::{picture, side_by_side};

const AMBIENT: f64 = 0.2;

fn toward_light() -> Direction {
    Vector3::new(-0.5, 0.5, 0.7).normalize()
}

/// A point of the square from −1 to 1, which one texture covers. It is seen from far along +z.
fn point(x: f64, y: f64, normal: Direction) -> SurfaceVaryings {
    let local = Vec3::new(x as f32, y as f32, 0.0);
    let uv = Vec2::new(local.x, -local.y) * 0.5 + 0.5;
    SurfaceVaryings {
        position: local - Vec3::new(0.0, 0.0, 1e5),
        normal: narrow(normal),
        tangent: Vec4::new(1.0, 0.0, 0.0, 1.0),
        color: Rgba::WHITE,
        second_uv: uv,
        local,
        uv,
    }
}

fn shade(material: &Material, x: f64, y: f64, normal: Direction) -> f32 {
    let mut lighting = lit_from(toward_light());
    lighting.ambient = Rgb::splat(AMBIENT as f32);
    let pixel = 0.01;
    let varyings = [point(x, y, normal), point(x + pixel, y, normal), point(x, y - pixel, normal)];
    material.shade_point(&lighting, varyings).g
}

/// `formula` gets the directions to the light and to the eye, turned so that the normal is +z.
fn ball(material: &Material, formula: impl Fn(Direction, Direction) -> f64) -> String {
    picture(12, |x, y| {
        let normal = Vector3::new(x, y, (1.0 - x * x - y * y).sqrt());
        normal.z.is_finite().then(|| {
            let turn = Rotation3::rotation_between(&normal, &Vector3::z()).unwrap();
            let shown = shade(material, x, y, normal);
            assert_close(shown, formula(turn * toward_light(), turn * Vector3::z()), 2e-3);
            shown
        })
    })
}

#[test]
fn a_ball_in_each_classic_model() {
    use Reflectance::{Ambient, BlinnPhong, Lambert, Phong, Unlit};
    let glaze = Material::blinn_phong(Rgb::splat(0.5), Rgb::splat(0.4), 12.0);
    let balls = [Unlit, Ambient, Lambert, Phong, BlinnPhong].map(|reflectance| {
        let formula = |light: Direction, view: Direction| {
            let lambert = 0.5 * (AMBIENT + light.z.max(0.0));
            let highlight =
                |cosine: f64| if light.z > 0.0 { 0.4 * libm::pow(cosine.max(0.0), 12.0) } else { 0.0 };
            match reflectance {
                Unlit => 0.5,
                Ambient => 0.5 * AMBIENT,
                Phong => lambert + highlight(Vector3::new(-light.x, -light.y, light.z).dot(&view)),
                BlinnPhong => lambert + highlight((light + view).normalize().z),
                _ => lambert,
            }
        };
        (format!("{reflectance:?}"), ball(&Material { reflectance, ..glaze.clone() }, formula))
    });
    insta::assert_snapshot!([side_by_side(&balls[..2]), side_by_side(&balls[2..])].join("\n\n"));
}

#[test]
fn balls_of_paint_and_metal() {
    let surfaces = [("paint", [0.9, 0.0, 0.3]), ("rough metal", [0.9, 1.0, 0.7]), ("metal", [0.9, 1.0, 0.4])];
    let balls = surfaces.map(|(name, surface @ [base, metallic, roughness])| {
        let material = Material::pbr(Rgb::splat(base as f32), metallic as f32, roughness as f32);
        (
            name,
            ball(&material, |light, view| base * AMBIENT + oracle::gltf(light, view, surface, [0.04, 1.0])),
        )
    });
    insta::assert_snapshot!(side_by_side(&balls));
}

#[test]
fn one_relief_as_a_bump_map_and_as_a_normal_map() {
    const HEIGHT: f64 = 0.25;
    let wave = |along: f64| libm::cos(PI * along);
    let slope = |along: f64| -PI * libm::sin(PI * along);
    let normal =
        |x, y| Vector3::new(-HEIGHT * slope(x) * wave(y), -HEIGHT * wave(x) * slope(y), 1.0).normalize();
    let map = |texel: &dyn Fn(f64, f64) -> Vec3| {
        let place = |index: u32| (f64::from(index) + 0.5) / 32.0 - 1.0;
        Texture::from_fn(64, 64, |x, y| Rgb::from(texel(place(x), -place(y)) * 0.5 + 0.5).opaque()).unwrap()
    };
    let heights = ScaledMap::new(map(&|x, y| Vec3::splat((wave(x) * wave(y)) as f32)), 2.0 * HEIGHT as f32);
    let normals = ScaledMap::new(map(&|x, y| narrow(normal(x, y))), 1.0);

    let matte = Material {
        reflectance: Reflectance::Lambert,
        base_color: Rgb::splat(0.8).into(),
        ..Material::default()
    };
    let materials = [
        ("bump map", Material { bump: Some(heights), ..matte.clone() }),
        ("normal map", Material { normal: Some(normals), ..matte }),
    ];
    let walls = materials.map(|(name, material)| {
        let wall = picture(12, |x, y| {
            let shown = shade(&material, x, y, Vector3::z());
            assert_close(shown, 0.8 * (AMBIENT + normal(x, y).dot(&toward_light()).max(0.0)), 0.01);
            Some(shown)
        });
        (name, wall)
    });
    insta::assert_snapshot!(side_by_side(&walls));
}

#[test]
fn a_triangle_with_flat_and_with_gouraud_colours() {
    // It is not linear, so the centroid's value is not the mean of the corners'.
    let light_at = |weights: Vec2| 0.1 + 0.8 * weights.x * weights.x + 0.4 * weights.y;
    let frequencies = [("flat", [CornerColors::CENTROID; 3]), ("Gouraud", CornerColors::CORNERS)];

    let triangles = frequencies.map(|(name, places)| {
        let mut corners = CornerColors::default();
        for (corner, place) in places.into_iter().enumerate() {
            let color = Rgb::splat(light_at(place)).opaque().to_packet();
            corners.set(SimdLevel::best(), corner, &[color], &[Rgb::default()]);
        }

        let triangle = picture(8, |x, y| {
            let [second, third] = [(x + 1.0) / 2.0, (y + 1.0) / 2.0];
            let weights = Vec2::new(second as f32, third as f32).to_packet();
            let at = Barycentrics { weights, uniform: true, ..Barycentrics::default() };
            let mut color = [Rgba::<Packet>::default()];
            corners.interpolate(SimdLevel::best(), &[at], &mut color, &mut [Rgb::default()]);

            (second + third <= 1.0).then(|| {
                let shown = color[0].lane(0).g;
                let expected = if name == "flat" {
                    0.1 + 0.8 / 9.0 + 0.4 / 3.0
                } else {
                    0.1 + 0.8 * second + 0.4 * third
                };
                assert_close(shown, expected, 1e-6);
                shown
            })
        });
        (name, triangle)
    });
    insta::assert_snapshot!(side_by_side(&triangles));
}
