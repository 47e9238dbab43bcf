use std::f32::consts::{PI, TAU};

use proptest::prelude::*;
use rastrum_math::nalgebra::{Vector3, Vector4};
use rastrum_math::{Packet, Rgb, Rgba, SimdLevel, Vec3};
use rastrum_texture::image::Rgba32FImage;
use rastrum_texture::{ColorSpace, CubeMap, EnvironmentMap, Layout, Lookups, Texture, TextureError};

const LAYOUTS: [Layout; 3] = [Layout::Sphere, Layout::LatLong, Layout::Cube];

/// The direction that the point (u, v) of a picture shows.
fn direction(layout: Layout, u: f32, v: f32) -> Vector3<f32> {
    let s = 2.0 * u - 1.0;
    let t = 2.0 * v - 1.0;
    match layout {
        Layout::Sphere => {
            let normal = Vector3::new(s, -t, (1.0 - s * s - t * t).max(0.0).sqrt());
            normal * 2.0 * normal.z - Vector3::z()
        }
        Layout::LatLong => {
            let (east, ahead) = libm::sincosf(s * PI);
            let (across, up) = libm::sincosf(v * PI);
            Vector3::new(ahead * across, up, east * across)
        }
        // Pictures from a camera that looks right, left, up, down, ahead and back.
        Layout::Cube => {
            let x = Vector3::x();
            let y = Vector3::y();
            let z = Vector3::z();
            let (ahead, up) = [(-x, y), (x, y), (y, -z), (-y, z), (z, y), (-z, y)][(u * 6.0) as usize];
            let s = (u * 6.0).fract() * 2.0 - 1.0;
            (ahead + ahead.cross(&up) * s - up * t).normalize()
        }
    }
}

/// A picture whose colour is the direction that it shows.
fn compass(layout: Layout, height: u32) -> Rgba32FImage {
    let width = height * [1, 2, 6][layout as usize];
    Rgba32FImage::from_fn(width, height, |x, y| {
        let toward = direction(layout, (x as f32 + 0.5) / width as f32, (y as f32 + 0.5) / height as f32);
        [toward.x, toward.y, toward.z, 1.0].into()
    })
}

fn map(layout: Layout, height: u32) -> EnvironmentMap {
    EnvironmentMap::new(Texture::new(compass(layout, height), ColorSpace::Linear).unwrap(), layout).unwrap()
}

fn worst_error(map: &EnvironmentMap, with_rear: bool) -> f32 {
    let around = (0..400).map(|k| direction(Layout::LatLong, (k as f32 * 0.618).fract(), k as f32 / 399.0));
    let error =
        |toward: Vector3<f32>| (Vector3::from(map.sample(&(toward * 7.0)).rgb().to_array()) - toward).norm();
    around.filter(|toward| with_rear || toward.z > -0.7).map(error).fold(0.0, f32::max)
}

fn read(simd: SimdLevel, cube: &CubeMap, toward: [f32; 3], level: f32) -> Rgba {
    let mut color = [Rgba::<Packet>::default()];
    Lookups::new(simd).sample_cube(
        cube,
        &[Vec3::from_fn(|_| toward.into())],
        &[Packet::splat(level)],
        &mut color,
    );
    color[0].lane(0)
}

fn speckled_cube(side: u32) -> CubeMap {
    let speck = |x: u32, y: u32| Rgb::splat(((x * 7 + y * 13 + x * y) % 11) as f32 / 10.0).with_alpha(1.0);
    CubeMap::from_strip(&Texture::from_fn(6 * side, side, speck).unwrap()).unwrap().with_mipmaps()
}

#[test]
fn each_layout_and_each_conversion_shows_the_right_direction() {
    for from in LAYOUTS {
        let source = map(from, 128);
        assert_eq!(Layout::of_size(compass(from, 4).dimensions().into()), from);
        assert!(worst_error(&source, from != Layout::Sphere) < 0.015, "{from:?}");
        for to in LAYOUTS {
            // A mirror ball squeezes what lies behind it into its last few texels.
            let with_rear = from != Layout::Sphere && to != Layout::Sphere;
            let error = worst_error(&source.converted(to, 96).unwrap(), with_rear);
            assert!(error < 0.03, "{from:?} to {to:?}: {error}");
        }
    }
}

#[test]
fn each_layout_puts_the_six_axes_in_their_places() {
    // The axis that a direction is nearest to; a capital is the positive one.
    let letter = |toward: Vector3<f32>| {
        let axis = toward.iamax();
        char::from(if toward[axis] > 0.0 { b"XYZ" } else { b"xyz" }[axis])
    };

    let mut report = String::new();
    for (layout, height) in LAYOUTS.into_iter().zip([16, 12, 3]) {
        let picture = map(Layout::Cube, 64).to_picture(layout, height).unwrap();
        report += &format!("{layout:?}\n");
        for (row, exact) in picture.rows().zip(compass(layout, height).rows()) {
            for (texel, exact) in row.zip(exact) {
                let [ours, exact] = [texel, exact].map(|texel| Vector4::from(texel.0).xyz());
                assert!(ours.angle(&exact) < 0.1, "{layout:?}: {ours} for {exact}");
                report.push(letter(ours));
            }
            report.push('\n');
        }
    }
    insta::assert_snapshot!(report);
}

#[test]
fn a_sphere_map_never_shows_its_corners() {
    let inside = |x: u32, y: u32| {
        (x as f32 - 31.5) * (x as f32 - 31.5) + (y as f32 - 31.5) * (y as f32 - 31.5) < 1024.0
    };
    let ball = Texture::from_fn(64, 64, |x, y| Rgba::splat(f32::from(inside(x, y)))).unwrap();
    let ball = EnvironmentMap::Sphere(ball);
    for step in 0..64 {
        let (sin, cos) = libm::sincosf(step as f32 / 64.0 * TAU);
        assert_eq!(ball.sample(&Vector3::new(sin, cos, -1e3)).r, 1.0);
    }
    assert_eq!(ball.sample(&-Vector3::z()).r, 1.0);
}

#[test]
fn faces_rows_and_columns_make_the_same_cube() {
    let strip = compass(Layout::Cube, 5);
    let texel = |face: u32, x: u32, y: u32| Rgba::from(strip[(face * 5 + x, y)].0);
    let faces = std::array::from_fn(|face| Texture::from_fn(5, 5, |x, y| texel(face as u32, x, y)).unwrap());
    let column = Texture::from_fn(5, 30, |x, y| texel(y / 5, x, y % 5)).unwrap();
    assert_eq!(CubeMap::from_faces(&faces).unwrap().strip().unwrap(), strip);
    assert_eq!(CubeMap::from_strip(&column).unwrap().strip().unwrap(), strip);
}

#[test]
fn the_texels_of_a_cube_cover_the_sphere() {
    let total: f32 = speckled_cube(32).texels(0).map(|(_, solid_angle, _)| solid_angle).sum();
    assert!((total - 4.0 * PI).abs() < 0.01);
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn cubes_have_no_seams_at_any_level(
        side in 1_u32..12, level in 0.0_f32..3.0, axis in 0_usize..3, signs in [prop::bool::ANY; 2],
        along in prop_oneof![-1.0_f32..1.0, Just(1.0), Just(-1.0)],
    ) {
        let cube = speckled_cube(side);
        let [a, b] = signs.map(|positive| if positive { 1.0 } else { -1.0 });
        let [first, second] = [[a * 1.00001, b, along], [a, b * 1.00001, along]].map(|mut toward| {
            toward.rotate_left(axis);
            read(SimdLevel::best(), &cube, toward, level).r
        });
        prop_assert!((first - second).abs() < 2.0 / 255.0);
    }

    #[test]
    fn any_direction_gives_the_same_bits_on_every_instruction_set(
        toward in prop::array::uniform3(prop_oneof![-1.0_f32..1.0, Just(0.0), prop::num::f32::ANY]), resolution in 0_u32..8,
    ) {
        for map in LAYOUTS.map(|layout| map(layout, 8)) {
            let colors = SimdLevel::available().map(|simd| {
                let mut color = [Rgba::<Packet>::default()];
                Lookups::new(simd).sample_environment(&map, &[Vec3::from_fn(|_| toward.into())], resolution, &mut color);
                color[0].lane(0)
            });
            let colors: Vec<Rgba> = colors.collect();
            prop_assert!(colors.iter().all(|color| color.is_finite() && *color == colors[0]));
        }
    }
}

#[test]
fn a_cube_s_texels_are_picked_and_changed_by_their_colours() {
    // Each texel's colour is its direction.
    let cube = CubeMap::from_directions(7, |directions, colors| {
        for (towards, color) in directions.iter().zip(colors) {
            *color = Rgba::new(towards.x, towards.y, towards.z, Packet::splat(1.0));
        }
    });
    let cube = cube.unwrap().recolored(|color| color * 2.0);
    assert!(cube.texels(0).all(|(towards, _, color)| (towards * 2.0).to_array() == color.rgb().to_array()));

    let upper: Vec<_> = cube.texels_where(0, |color| color.g > 0.01).collect();
    assert_eq!(upper.len(), 7 * 7 + 4 * 7 * 3);
    assert!(upper.iter().all(|(towards, ..)| towards.y > 0.0));

    let squared = |color: Rgba| color * color;
    let in_two_steps = cube.recolored(squared).with_mipmaps();
    assert!(cube.recolored_and_halved(squared).texels(0).eq(in_two_steps.texels(1)));
}

#[test]
fn nonsense_is_refused() {
    let blank = |width, height| Texture::from_fn(width, height, |_, _| Rgba::WHITE).unwrap();
    let faces = std::array::from_fn(|face| blank(4, if face == 3 { 5 } else { 4 }));
    assert_eq!(
        CubeMap::from_faces(&faces).unwrap_err().to_string(),
        "cube faces must be equal squares, but face 3 is 4x5 and the first is 4 wide"
    );
    assert_eq!(EnvironmentMap::new(blank(8, 4), Layout::Cube).unwrap_err(), TextureError::CubeStrip(8, 4));
    for (layout, height) in LAYOUTS.into_iter().flat_map(|layout| [(layout, 0), (layout, u32::MAX)]) {
        assert!(map(Layout::LatLong, 4).converted(layout, height).is_err());
    }
}
