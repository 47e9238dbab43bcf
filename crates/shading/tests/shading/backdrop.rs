use rastrum_math::nalgebra::{Isometry3, Point3, Vector3};
use rastrum_math::{Aabb, Axis, Packet, Projection, Rgb, Rgba, SimdLevel, Vec2};
use rastrum_shading::{Backdrop, Blockers, Ground, HorizonFinder, HorizonView, ShaderScratch, ToneMap};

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

#[test]
fn the_ground_is_darkest_beside_what_stands_on_it() {
    let projection = Projection::orthographic(4.0, 1.0, 0.0, 9.0).unwrap();
    let bounds = Aabb { min: Point3::new(-1.0, -1.0, 0.0), max: Point3::new(1.0, 1.0, 2.0) };
    let above = Isometry3::translation(0.0, 0.0, 5.0);
    let below = Isometry3::new(Vector3::z() * -5.0, Vector3::x() * std::f64::consts::PI);

    // A block of some height stands on the half with x < 0.
    let light_from = |pose: &Isometry3<f64>, height: f64| {
        let ground = Ground::under(&bounds, Axis::Z, pose, &projection).unwrap();
        let view = HorizonView {
            size: HorizonView::size_for(SIZE),
            pose: *pose,
            projection,
            reach: f64::INFINITY,
            ground: Some(ground),
            albedo: None,
        };
        let distance = |texel: u32| {
            let center = [texel % view.size[0], texel / view.size[0]].map(|at| f64::from(at) + 0.5);
            let Point3 { coords } = pose * projection.point_at(view.size, center, 0.0);
            if (-1.0..0.0).contains(&coords.x) && coords.y.abs() < 1.0 { (5.0 - height) as f32 } else { 0.0 }
        };
        let distances: Vec<_> = (0..view.size[0] * view.size[1]).map(distance).collect();
        let horizons = HorizonFinder::default().find(&view, &distances, None, None, SimdLevel::best());
        let blockers = Blockers::new(Some(horizons), None, &pose.translation.vector.into());
        let pose = *pose;
        move |x, y| {
            let mut backdrop = Backdrop::new(&pose, &projection, SIZE, Rgb::WHITE.opaque());
            backdrop.show_ground(&ground, &blockers);
            paint(&backdrop, x, y).g
        }
    };

    let grounds = [("low", 0.3), ("high", 1.0)].map(|(name, height)| {
        let light = light_from(&above, height);
        // A wall of length 2 hides its form factor of an even sky, and a fifth of that comes back.
        for distance in [0.2, 0.4] {
            let to_top = libm::hypot(distance, height);
            let angle = libm::atan(1.0 / distance) - distance / to_top * libm::atan(1.0 / to_top);
            let hidden = angle / std::f64::consts::PI;
            let found = f64::from(1.0 - light(distance / 2.0, 0.0)) / 0.8;
            assert!((0.5..1.3).contains(&(found / hidden)), "{found} of {hidden}");
        }
        assert_eq!(light(0.8, 0.0), 1.0);
        assert_eq!(light_from(&below, height)(0.1, 0.0), 1.0);
        (name, picture(12, |x, y| Some(light(x, y))))
    });
    insta::assert_snapshot!(side_by_side(&grounds));
}
