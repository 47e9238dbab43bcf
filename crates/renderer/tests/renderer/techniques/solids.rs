//! Solid textures whose features are smaller than a pixel.

use rastrum::geometry::shapes;
use rastrum::shader::*;
use rastrum::shading::{ColorInput, ScaledMap};
use rastrum::texture::{Pattern, Solid};
use rastrum::{Light, Material, Scene, Settings, scene::Appearance};

use super::{camera, distance, mean, render, settings, supersampled};

const PATTERNS: [Pattern; 5] =
    [Pattern::Perlin, Pattern::Fractal, Pattern::Turbulence, Pattern::Marble, Pattern::Wood];

/// A solid texture at the pixel's centre alone.
struct Unfiltered(Solid);

impl SimpleShader for Unfiltered {
    type Varyings = SurfaceVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        self.0.color(fragment.varyings().local).opaque()
    }
}

/// It fills the picture, where a pixel is about 0.05 wide, and lies aslant in its own coordinates.
fn wall(appearance: impl Into<Appearance>) -> Scene {
    let quad = shapes::quad(9.0, 9.0).unwrap();
    let aslant = quad.positions().iter().map(|at| [at.x, at.y, 0.3 * at.x + 0.1 * at.y].into()).collect();
    let mut scene = Scene::default();
    scene.add(quad.with_positions(aslant).unwrap().without_normals(), appearance);
    scene
}

#[test]
fn colours_are_nearer_to_the_supersampled_picture_than_point_samples_are_and_keep_their_mean() {
    let camera = camera([0.0, 0.0, 3.0]);
    for pattern in PATTERNS {
        for (size, share) in [(0.15, 0.9), (0.04, 0.7), (0.005, 0.15)] {
            let solid = Solid::new(pattern, size, 1).unwrap();
            let unfiltered = wall(Program::new(SurfaceVertexShader, Unfiltered(solid)));
            let expected = supersampled(&unfiltered, &camera, &settings());
            let aliased = distance(&render(&unfiltered, &camera, &settings()), &expected);

            let frame = render(&wall(Material::unlit(ColorInput::mapped(solid))), &camera, &settings());
            let error = distance(&frame, &expected);
            assert!(error < share * aliased, "{pattern:?} of size {size}: {error} against {aliased}");
            assert!((mean(&frame) - mean(&expected)).amax() < 0.01, "{pattern:?} of size {size}");
        }
    }
}

#[test]
fn bumps_show_where_they_are_large_and_leave_no_speckle_where_they_are_small() {
    let camera = camera([0.0, 0.0, 3.0]);
    let lights = Some(vec![Light::directional([1.0, 0.5, 1.5].into(), Rgb::WHITE).unwrap()]);
    let settings = Settings { lights, ..settings() };
    let matte = Material { reflectance: Reflectance::Lambert, ..Material::default() };
    let smooth = render(&wall(matte.clone()), &camera, &settings);

    for pattern in PATTERNS {
        let bumpy = |size| {
            let bump = Some(ScaledMap::new(Solid::new(pattern, size, 1).unwrap(), 0.03));
            wall(Material { bump, ..matte.clone() })
        };
        assert!(distance(&render(&bumpy(0.5), &camera, &settings), &smooth) > 0.005, "{pattern:?}");
        assert!(distance(&render(&bumpy(0.02), &camera, &settings), &smooth) < 1e-4, "{pattern:?}");
    }
}
