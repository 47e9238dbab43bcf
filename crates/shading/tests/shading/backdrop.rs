use rastrum_math::nalgebra::{Isometry3, Point3, Vector3};
use rastrum_math::{Aabb, Axis, Packet, Projection, Rgb, Rgba, Vec2};
use rastrum_shading::{Backdrop, GroundShadow, GroundView, ShaderScratch, ToneMap};

use crate::environment::sky;
use crate::oracle::assert_close;
use crate::text::{picture, side_by_side};

const SIZE: [u32; 2] = [200; 2];

/// The colour at a place in the picture, which runs from −1 to 1 with +y up.
fn paint(backdrop: &Backdrop, x: f64, y: f64) -> Rgba {
    // Pixels are counted from this one's centre.
    let middle = [100, 100];
    let pixel = Vec2::new(x as f32, -y as f32) * 100.0 - 0.5;
    let mut color = [Rgba::<Packet>::default()];
    backdrop.paint(middle, &[pixel.to_packet()], &mut ShaderScratch::default(), &mut color);
    color[0].lane(0)
}

#[test]
fn a_plain_backdrop_is_its_colour_premultiplied() {
    let projection = Projection::perspective(1.0, 1.0, 0.1, 9.0).unwrap();
    let backdrop = Backdrop::new(&Isometry3::identity(), &projection, SIZE, Rgba::new(1.0, 0.5, 0.0, 0.5));
    assert_eq!(paint(&backdrop, 0.3, 0.3), Rgba::new(0.5, 0.25, 0.0, 0.5));
    assert_eq!(backdrop.encoded(), Some([255, 188, 0, 128]));
}

#[test]
fn the_sky_shows_the_light_along_each_ray() {
    let lighting = sky(Axis::Y, |height| 1.0 + height);
    let projection = Projection::perspective(std::f64::consts::FRAC_PI_2, 1.0, 0.1, 9.0).unwrap();
    let poses =
        [("level", Vector3::zeros()), ("looking up", Vector3::x() * 0.8), ("rolled", Vector3::z() * 0.8)];

    let skies = poses.map(|(name, turn)| {
        let pose = Isometry3::new(Vector3::repeat(5.0), turn);
        let mut backdrop = Backdrop::new(&pose, &projection, SIZE, Rgba::TRANSPARENT);
        backdrop.show_sky(lighting.environment.as_ref().unwrap(), 0.45, Some(ToneMap::None));
        assert_eq!(backdrop.plain(), None);

        let sky = picture(8, |x, y| {
            let shown = paint(&backdrop, x, y);
            assert_close(shown.g, 0.45 * (1.0 + (pose * Vector3::new(x, y, -1.0)).normalize().y), 2e-3);
            assert_eq!(shown.a, 1.0);
            Some(shown.g)
        });
        (name, sky)
    });
    insta::assert_snapshot!(side_by_side(&skies));
}

/// The ground of a scene from −1 to 1 across, which has a slab at some height over its half with x < 0.
fn ground_under_slab(height: f64) -> GroundShadow {
    let bounds = Aabb { min: Point3::new(-1.0, -1.0, 0.0), max: Point3::new(1.0, 1.0, 2.0) };
    let view = GroundView::fit(&bounds, Axis::Z).unwrap();
    let side = GroundView::SIDE;
    let distance = |texel: u32| {
        let center = [texel % side, texel / side].map(|at| f64::from(at) + 0.5);
        let origin = view.pose * view.projection.point_at([side; 2], center, 0.0);
        let is_hit = (-1.0..0.0).contains(&origin.x) && origin.y.abs() < 1.0;
        if is_hit { (height - origin.z) as f32 } else { 0.0 }
    };
    GroundShadow::new(&view, &(0..side * side).map(distance).collect::<Vec<_>>())
}

#[test]
fn the_ground_is_darkest_under_what_stands_on_it() {
    let projection = Projection::orthographic(4.0, 1.0, 0.0, 9.0).unwrap();
    let above = Isometry3::translation(0.0, 0.0, 5.0);
    let below = Isometry3::new(Vector3::z() * -5.0, Vector3::x() * std::f64::consts::PI);

    // Up to 0.4 of the light is lost to what touches the ground, and up to 0.38 of the rest to
    // what is lower than the shadow's width of 2.9.
    let slabs = [("on the ground", 0.0, [0.4, 0.38]), ("raised", 1.45, [0.0, 0.19])];
    let grounds = slabs.map(|(name, height, [near, far])| {
        let ground = ground_under_slab(height);
        let seen_from = |pose| {
            let mut backdrop = Backdrop::new(pose, &projection, SIZE, Rgb::WHITE.opaque());
            backdrop.show_ground(&ground);
            backdrop
        };
        let backdrop = seen_from(&above);
        let light = |x: f64| paint(&backdrop, x / 2.0, 0.0).g;
        assert_close(light(-0.5), (1.0 - near) * (1.0 - far), 1e-3);
        assert_close(light(0.0), (1.0 - near / 2.0) * (1.0 - far / 2.0), 1e-3);
        assert_close(light(0.5), 1.0, 1e-6);
        assert_eq!(paint(&seen_from(&below), -0.25, 0.0), Rgba::WHITE);

        (name, picture(12, |x, y| Some(paint(&backdrop, x, y).g)))
    });
    insta::assert_snapshot!(side_by_side(&grounds));
}
