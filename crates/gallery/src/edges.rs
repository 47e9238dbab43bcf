//! Three kinds of edge that are not a triangle's: of cut-outs, of self-shadows and of fine patterns.

use std::f32::consts::PI;

use rastrum_geometry::shapes;
use rastrum_pipeline::shader::*;
use rastrum_pipeline::{Antialiasing, Error};
use rastrum_scene::Appearance;
use rastrum_shading::{AlphaMode, ColorInput, Light, Material};
use rastrum_texture::{Pattern, Solid};

use crate::sheet::Sheet;
use crate::shot::{GREEN, Shot, YELLOW, ball, enlarged};

const PANEL: [u32; 2] = [360, 240];

pub fn edges() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("Smoothing cut-outs, shadow terminators and solid textures", 3);
    add_cutouts(&mut sheet)?;
    add_terminators(&mut sheet)?;
    add_solids(&mut sheet)?;
    Ok(sheet)
}

/// A feathery leaf that lies along u.
fn fern(uv: Vec2) -> bool {
    let from_stem = (uv.y - 0.5).abs();
    let outline = 0.42 * Real::sin(uv.x * PI);
    let leaflet = Real::fract((uv.x - from_stem * 0.3) * 9.0);
    from_stem < 0.02 || leaflet < 0.8 * Real::sqrt(1.0 - from_stem / outline)
}

fn add_cutouts(sheet: &mut Sheet) -> Result<(), Error> {
    const ZOOM: u32 = 4;
    let texel = |x, y| GREEN.with_alpha(fern(Vec2::new(x as f32 + 0.5, y as f32 + 0.5) / 512.0).into());
    let leaf = Material::unlit(ColorInput::mapped(Texture::from_fn(512, 512, texel)?));

    let mut shot = Shot::new(PANEL.map(|side| side / ZOOM), [0.0, 0.0, 4.0])?;
    let card = shot.scene.add(shapes::quad(2.8, 2.0)?, Material { alpha_mode: AlphaMode::Mask(0.5), ..leaf });
    card.place([0.0; 3].into(), [0.0, 0.0, 0.15].into(), 1.0);

    for (caption, antialiasing) in [
        ("alpha tested once a pixel", Antialiasing::None),
        ("at each sample of 4× MSAA", Antialiasing::Msaa4),
        ("16× SSAA", Antialiasing::Ssaa16),
    ] {
        shot.settings.antialiasing = antialiasing;
        sheet.add(caption, enlarged(&shot.render()?, ZOOM));
    }
    Ok(())
}

/// A matt surface that does not tell the lights its facets.
struct Faceted(Rgb);

impl SimpleShader for Faceted {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        let at = fragment.varyings();
        fragment
            .light(Reflectance::Lambert, Surface::new(at.position, at.normal, self.0.broadcast()))
            .opaque()
    }
}

fn add_terminators(sheet: &mut Sheet) -> Result<(), Error> {
    let matte =
        Material { reflectance: Reflectance::Lambert, base_color: YELLOW.into(), ..Material::default() };
    let faceted = Program::new(PlainVertexShader, Faceted(YELLOW));

    for (caption, mesh, appearance) in [
        ("shadows read on 80 facets", shapes::icosphere(1.0, 1)?, Appearance::from(faceted)),
        ("read above them", shapes::icosphere(1.0, 1)?, matte.clone().into()),
        ("a fine mesh", ball()?, matte.into()),
    ] {
        let mut shot = Shot::new(PANEL, [0.0, 0.0, 4.2])?;
        shot.scene.add(mesh, appearance);
        shot.scene.lights = vec![Light::directional([-1.0, 0.15, 0.2].into(), Rgb::splat(1.3))?];
        shot.settings.ambient = Rgb::splat(0.02);
        shot.settings.shadows = true;
        sheet.add(caption, shot.render()?);
    }
    Ok(())
}

/// A solid texture at the pixel's centre alone.
struct Unfiltered(Solid);

impl SimpleShader for Unfiltered {
    type Varyings = SurfaceVaryings;

    #[inline(always)]
    fn color<S: Simd>(&self, fragment: &mut Fragment<S, Self>) -> Rgba<Floats<S>> {
        self.0.color(fragment.varyings().local).opaque()
    }
}

fn add_solids(sheet: &mut Sheet) -> Result<(), Error> {
    const ZOOM: u32 = 2;
    let wood = Solid::new(Pattern::Wood, 0.8, 1)?.with_natural_colors();
    let unfiltered = Appearance::from(Program::new(SurfaceVertexShader, Unfiltered(wood)));

    for (caption, appearance, antialiasing) in [
        ("wood at each pixel's centre", unfiltered.clone(), Antialiasing::Msaa4),
        ("faded by the footprint", Material::unlit(ColorInput::mapped(wood)).into(), Antialiasing::Msaa4),
        ("16× SSAA of the first", unfiltered, Antialiasing::Ssaa16),
    ] {
        let mut shot = Shot::new(PANEL.map(|side| side / ZOOM), [0.8, 1.0, 3.6])?;
        shot.scene.add(shapes::plane(200.0, 200.0, 1, 1)?, appearance);
        shot.settings.antialiasing = antialiasing;
        sheet.add(caption, enlarged(&shot.render()?, ZOOM));
    }
    Ok(())
}
