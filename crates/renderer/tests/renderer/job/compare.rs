//! Comparing pictures, and the recipe for snapshots.

use image::{DynamicImage, ImageBuffer, Luma, Rgba, RgbaImage};
use rastrum::Layer;
use rastrum::compare::{Comparison, Error, Tolerance};

use super::{fixture, frame};

fn stripes(change: impl Fn(u32, u32) -> u8) -> DynamicImage {
    RgbaImage::from_fn(16, 16, |x, y| Rgba([40 + 80 * (x % 2) as u8 + change(x, y), 90, 10, 255])).into()
}

#[test]
fn the_figures_follow_their_formulas() {
    let same = Comparison::new(&stripes(|_, _| 0), &stripes(|_, _| 0)).unwrap();
    assert_eq!((same.differing_pixels, same.psnr, same.ssim), (0, f64::INFINITY, 1.0));
    assert!(same.is_within(&Tolerance::default()));

    let row = Comparison::new(&stripes(|_, _| 0), &stripes(|_, y| if y == 5 { 51 } else { 0 })).unwrap();
    assert_eq!((row.differing_pixels, row.max_difference), (16, 51.0));
    // A fifth of the range, in one value of 64.
    assert!((row.psnr - 10.0 * libm::log10(25.0 * 64.0)).abs() < 1e-9);
    let picture = row.picture();
    assert!(picture.enumerate_pixels().all(|(_, y, pixel)| (pixel[0] == 255) == (y == 5)));
}

#[test]
fn lost_structure_scores_worse_than_a_shift_of_the_same_size() {
    let score = |other| Comparison::new(&stripes(|_, _| 40), &other).unwrap();
    let brighter = score(stripes(|_, _| 80));
    let flat = score(stripes(|x, _| 80 * (1 - x % 2) as u8));
    assert_eq!(brighter.psnr, flat.psnr);
    assert!(brighter.ssim > 0.9 && flat.ssim < 0.1, "{brighter} and {flat}");
}

#[test]
fn every_limit_that_is_given_must_hold() {
    let changed = stripes(|x, y| if (x, y) == (0, 0) { 9 } else { u8::from(y == 1) });
    let comparison = Comparison::new(&stripes(|_, _| 0), &changed).unwrap();
    let within = |max_difference, max_pixels, min_psnr| {
        comparison.is_within(&Tolerance { max_difference, max_pixels, min_psnr, min_ssim: None })
    };
    assert!(
        within(Some(9.0), None, None) && within(None, Some(17), None) && within(Some(1.0), Some(1), None)
    );
    assert!(!within(Some(8.0), None, None) && !within(None, Some(16), None));
    assert!(
        within(None, None, Some(58.0))
            && !within(None, None, Some(59.0))
            && !within(Some(1.0), None, Some(58.0))
    );
}

#[test]
fn deep_pictures_are_compared_in_full() {
    let [first, second] = [1000_u16, 1001].map(|value| ImageBuffer::from_pixel(2, 2, Luma([value])).into());
    assert_eq!(Comparison::new(&first, &second).unwrap().differing_pixels, 4);
    assert!(matches!(Comparison::new(&first, &stripes(|_, _| 0)), Err(Error::DifferentSizes(..))));
}

#[test]
fn a_frame_becomes_a_snapshot() {
    let frame = frame(&fixture("gltf/still-life.glb"), "size=96x64 camera=front");
    let png = frame.to_png(Layer::Ids).unwrap();
    let decoded = image::load_from_memory(&png).unwrap().into_rgba8();
    assert_eq!(decoded.as_raw(), frame.view(Layer::Ids).unwrap().as_flattened());
    // The floor, the table's top and the gem are nodes 0, 2 and 7.
    assert!([1, 3, 8].iter().all(|id| frame.ids.contains(id)));
    insta::assert_binary_snapshot!("still-life-ids.png", png);
}
