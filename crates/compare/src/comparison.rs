//! How two pictures in memory differ.

use std::fmt;

use image::{DynamicImage, GrayImage, RgbaImage};
use image_compare::{Algorithm, gray_similarity_structure};
use serde::Serialize;

use crate::{Error, Tolerance};

/// How two pictures of one size differ. Alpha counts as a fourth channel.
#[derive(Clone, PartialEq, Serialize)]
pub struct Comparison {
    /// The width and height.
    pub size: [u32; 2],
    /// How many pixels differ at all.
    pub differing_pixels: usize,
    /// The largest difference in any channel, out of 255. It is a fraction in deeper pictures.
    pub max_difference: f32,
    /// The peak signal-to-noise ratio in decibels. It is infinite for equal pictures.
    pub psnr: f64,
    /// The mean structural similarity over 8×8 windows, in the channel where it is lowest.
    pub ssim: f64,
    /// The largest difference of each pixel.
    #[serde(skip)]
    differences: Vec<f32>,
    /// The first picture's brightness.
    #[serde(skip)]
    backdrop: Vec<u8>,
}

/// The difference of two values of which 1 is white, out of 255. It is 0 only if they are the same.
fn difference(first: f32, second: f32) -> f32 {
    let steps = 255.0 * (f64::from(first) - f64::from(second)).abs();
    match steps.round() {
        _ if first == second || first.is_nan() && second.is_nan() => 0.0,
        // Dividing 8-bit values by 255 has left them a little off.
        whole if whole >= 1.0 && (steps - whole).abs() < 1e-4 => whole as f32,
        _ if steps.is_nan() => f32::MAX,
        _ => (steps as f32).clamp(f32::MIN_POSITIVE, f32::MAX),
    }
}

impl Comparison {
    /// Compares two pictures, at the full precision of each.
    pub fn new(first: &DynamicImage, second: &DynamicImage) -> Result<Self, Error> {
        let [size, other] = [first, second].map(|picture| [picture.width(), picture.height()]);
        if size != other {
            return Err(Error::DifferentSizes(size, other));
        }
        let [ours, theirs] = [first, second].map(DynamicImage::to_rgba32f);
        let mut squares = 0.0;
        let of_pixel = |(ours, theirs): (&image::Rgba<f32>, &image::Rgba<f32>)| {
            let channels = [0, 1, 2, 3].map(|channel| difference(ours[channel], theirs[channel]));
            squares += channels.iter().map(|&steps| f64::from(steps) * f64::from(steps)).sum::<f64>();
            channels.into_iter().fold(0.0, f32::max)
        };
        let differences: Vec<_> = ours.pixels().zip(theirs.pixels()).map(of_pixel).collect();
        let differing_pixels = differences.iter().filter(|&&steps| steps > 0.0).count();
        let brightness = |&image::LumaA([luma, alpha]): &_| (u16::from(luma) * u16::from(alpha) / 255) as u8;
        Ok(Self {
            size,
            differing_pixels,
            max_difference: differences.iter().copied().fold(0.0, f32::max),
            psnr: 10.0 * libm::log10(255.0 * 255.0 * ours.len().max(1) as f64 / squares),
            ssim: if differing_pixels == 0 { 1.0 } else { structural_similarity(first, second) },
            differences,
            backdrop: first.to_luma_alpha8().pixels().map(brightness).collect(),
        })
    }

    /// Whether the pictures agree well enough.
    pub fn is_within(&self, tolerance: &Tolerance) -> bool {
        let Tolerance { max_difference, max_pixels, min_psnr, min_ssim } = *tolerance;
        let counts_pixels =
            max_difference.is_some() || max_pixels.is_some() || min_psnr.or(min_ssim).is_none();
        let beyond = self.differences.iter().filter(|&&steps| steps > max_difference.unwrap_or(0.0)).count();
        (!counts_pixels || beyond <= max_pixels.unwrap_or(0) as usize)
            && min_psnr.is_none_or(|least| self.psnr >= least)
            && min_ssim.is_none_or(|least| self.ssim >= least)
    }

    /// The first picture in dim grey, with differing pixels from red (slightly) to yellow (the most).
    pub fn picture(&self) -> RgbaImage {
        RgbaImage::from_fn(self.size[0], self.size[1], |x, y| {
            let pixel = y as usize * self.size[0] as usize + x as usize;
            let steps = self.differences[pixel];
            let gray = self.backdrop[pixel] / 3;
            let heat = (255.0 * steps / self.max_difference.max(64.0)) as u8;
            if steps > 0.0 { [255, heat, 0, 255] } else { [gray, gray, gray, 255] }.into()
        })
    }
}

fn structural_similarity(first: &DynamicImage, second: &DynamicImage) -> f64 {
    let pictures = [first, second].map(DynamicImage::to_rgba8);
    let score = |channel: usize| {
        let [ours, theirs] = pictures.each_ref().map(|picture| {
            GrayImage::from_fn(picture.width(), picture.height(), |x, y| [picture[(x, y)][channel]].into())
        });
        gray_similarity_structure(&Algorithm::MSSIMSimple, &ours, &theirs).expect("the sizes are equal").score
    };
    (0..4).map(score).fold(1.0, f64::min)
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { differing_pixels, max_difference, psnr, ssim, .. } = self;
        match (differing_pixels, self.differences.len()) {
            (0, _) => write!(out, "identical"),
            (_, all) => write!(
                out,
                "{differing_pixels} of {all} pixels differ, by up to {max_difference}; PSNR {psnr:.2} dB, SSIM {ssim:.5}"
            ),
        }
    }
}

impl fmt::Debug for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Comparison({self})")
    }
}
