//! What each loader of datasets needs, where one transforms.json cannot serve them all.

use rastrum_io::OutputFormat::{self, Exr, Jpeg, Npy, Png, WebP};
use rastrum_math::{Calibration, Distortion};
use rastrum_scene::Lens;

use super::Export;
use super::target::{Content, Target};
use crate::Error;
use crate::error::require;
use crate::options::TransformsStyle;
use crate::series::Series;

/// Nerfstudio divides every depth by this, whatever the format.
const NERFSTUDIO_STEPS: f64 = 1000.0;

impl TransformsStyle {
    fn loader(self) -> &'static str {
        match self {
            Self::Plain => "Rastrum",
            Self::Nerf => "NeRF",
            Self::InstantNgp => "Instant NGP",
            Self::Nerfstudio => "Nerfstudio",
        }
    }

    /// Whether the loader can take a file as its colour or its depth. Other layers it leaves alone.
    pub(super) fn reads(self, target: &Target) -> bool {
        let among = |formats: &[OutputFormat]| formats.contains(&target.format);
        let is_color = target.content.is_color();
        let is_depth = target.content == Content::DEPTH;
        match self {
            Self::Nerf if is_color => among(&[Png]) && target.path.extension() == Some("png".as_ref()),
            Self::InstantNgp if is_color => among(&[Png, Jpeg, Exr]),
            Self::Nerfstudio if is_color => among(&[Png, Jpeg, WebP]),
            Self::InstantNgp if is_depth => among(&[Png]),
            Self::Nerfstudio if is_depth => among(&[Png, Npy]),
            _ => true,
        }
    }

    /// What depths are multiplied by in an array.
    pub(super) fn array_steps(self) -> f32 {
        if self == Self::Nerfstudio { NERFSTUDIO_STEPS as f32 } else { 1.0 }
    }
}

impl Export {
    /// Refuses files that the style's loader would not find, or would misread.
    pub(super) fn check_files_suit_style(&self) -> Result<(), Error> {
        let (colors, depths) = match self.style {
            TransformsStyle::Plain => return Ok(()),
            TransformsStyle::Nerf => (".png", ""),
            TransformsStyle::InstantNgp => (".png, .jpg or .exr", ".png"),
            TransformsStyle::Nerfstudio => (".png, .jpg or .webp", ".png or .npy"),
        };
        let loader = self.style.loader();
        let has_color = self.listed().any(|target| target.content.is_color());
        require(has_color, format_args!("{loader} needs a {colors} colour picture of each frame"))?;

        let is_depth = |target: &&Target| target.content == Content::DEPTH;
        let depth = self.listed().find(is_depth);
        let wants_depth = self.stills().any(|target| is_depth(&target));
        require(depth.is_some() || !wants_depth, format_args!("{loader} reads depth only from {depths}"))?;

        let is_scaled =
            depth.is_some_and(|target| target.format == Png) && self.depth_scale != NERFSTUDIO_STEPS;
        require(
            !(is_scaled && self.style == TransformsStyle::Nerfstudio),
            format_args!("{loader} takes a depth PNG to have {NERFSTUDIO_STEPS} steps in a unit; use .npy"),
        )
    }

    /// Refuses cameras that the style's loader would take for others.
    pub(super) fn check_cameras_suit_style(&self, series: &Series) -> Result<(), Error> {
        let lenses = || series.cameras[..self.count()].iter().map(|camera| camera.lens);
        let first = series.cameras[0].lens;
        let model = |lens: Lens| (lens.is_wide(), lens.calibration([1, 1]).is_some());

        let (suits, rule) = match self.style {
            TransformsStyle::Plain => return Ok(()),
            TransformsStyle::Nerf => (
                is_symmetric(first, series.settings().size) && lenses().all(|lens| lens == first),
                "one perspective lens for all frames, centred and with square pixels",
            ),
            TransformsStyle::InstantNgp => (
                lenses().all(suits_instant_ngp),
                "perspective views with no skew or k3 to k6, fisheyes with a coefficient that is not 0, and panoramas",
            ),
            TransformsStyle::Nerfstudio => (
                lenses().all(|lens| suits_nerfstudio(lens) && model(lens) == model(first)),
                "views that are all in perspective, all parallel, all fisheyes or all panoramas, with no skew or k4 to k6",
            ),
        };
        require(suits, format_args!("{} takes only {rule}", self.style.loader()))
    }
}

/// It reads four coefficients, and takes a lens for a pinhole if they are all 0.
fn suits_instant_ngp(lens: Lens) -> bool {
    match lens {
        Lens::Calibrated(Calibration { skew: 0.0, distortion, .. }) => match distortion {
            Distortion::Fisheye(coefficients) => coefficients != [0.0; 4],
            _ => distortion.coefficients().iter().skip(4).all(|&coefficient| coefficient == 0.0),
        },
        Lens::Calibrated(_) | Lens::Orthographic { .. } => false,
        _ => true,
    }
}

fn suits_nerfstudio(lens: Lens) -> bool {
    let Lens::Calibrated(Calibration { skew, distortion, .. }) = lens else { return true };
    skew == 0.0 && distortion.coefficients().iter().skip(5).all(|&coefficient| coefficient == 0.0)
}

/// Whether one angle describes a lens, to a hundredth of a pixel.
fn is_symmetric(lens: Lens, size: [u32; 2]) -> bool {
    let [width, height] = size.map(f64::from);
    match lens {
        Lens::Perspective { .. } => true,
        Lens::Orthographic { .. } | Lens::Calibrated(_) | Lens::Panorama => false,
        Lens::Intrinsics { focal: [fx, fy], principal: [cx, cy] } => {
            let misses = [cx + 0.5 - width / 2.0, cy + 0.5 - height / 2.0, (fy / fx - 1.0) * height / 2.0];
            misses.iter().all(|miss| miss.abs() < 0.01)
        }
    }
}
