//! Labelled side-by-side pictures, one for each technique.
//!
//! ```
//! let (name, picture) = rastrum_gallery::pictures().next().expect("the gallery is not empty");
//! assert_eq!(name, "visibility");
//! assert!(picture?.width() > 900);
//! # Ok::<(), rastrum_pipeline::Error>(())
//! ```

// The examples' shaders are compiled here too. They take names from `rastrum`, which depends on this
// crate, so this crate stands in for it.
extern crate self as rastrum;

pub mod demo;
mod edges;
mod environment;
mod filters;
mod finishes;
mod glass;
mod lighting;
mod programs;
mod rasterization;
mod reflectance;
mod sheet;
mod shot;
mod surfaces;

use image::RgbaImage;
// What those shaders name.
use {
    rastrum_math::Axis,
    rastrum_pipeline::{Background, Effect, Error, Layer, Outputs, Renderer, Settings, shader},
    rastrum_scene::{Camera, Scene},
};

use self::sheet::Sheet;
pub use self::shot::Shot;

type Recipe = fn() -> Result<Sheet, Error>;

const RECIPES: &[(&str, Recipe)] = &[
    ("visibility", rasterization::visibility),
    ("interpolation", rasterization::interpolation),
    ("antialiasing", rasterization::antialiasing),
    ("blinn-phong-terms", reflectance::terms),
    ("specular-exponent", reflectance::exponents),
    ("phong-blinn-phong", reflectance::phong_and_blinn),
    ("shading-frequency", reflectance::frequencies),
    ("materials", reflectance::materials),
    ("finishes", finishes::finishes),
    ("shadows", lighting::shadows),
    ("environment-shadows", lighting::environment_shadows),
    ("glass", glass::glass),
    ("occlusion", lighting::occlusion),
    ("magnification", filters::magnification),
    ("minification", filters::minification),
    ("mip-levels", filters::mip_levels),
    ("wrap-modes", filters::wrap_modes),
    ("environment-maps", environment::layouts),
    ("vertex-normals", surfaces::vertex_normals),
    ("bump-normal-displacement", surfaces::relief),
    ("solid-noise", surfaces::solids),
    ("edges", edges::edges),
    ("user-shaders", programs::programs),
    ("course-shaders", programs::course),
];

/// Each picture with a stem for its file name. A picture is rendered when the iterator reaches it.
pub fn pictures() -> impl Iterator<Item = (&'static str, Result<RgbaImage, Error>)> {
    RECIPES.iter().map(|&(name, recipe)| (name, recipe().map(|sheet| sheet.compose())))
}

/// The scenes behind each picture, for drawing them in another way.
pub fn shots() -> impl Iterator<Item = (&'static str, Result<Vec<Shot>, Error>)> {
    RECIPES.iter().map(|&(name, recipe)| {
        shot::DRAWN.set(Some(Vec::new()));
        let sheet = recipe();
        let shots = shot::DRAWN.take().unwrap_or_default();
        (name, sheet.map(|_| shots))
    })
}
