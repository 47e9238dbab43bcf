use rastrum_math::{Packet, Rgba, SimdLevel, Vec2};
use rastrum_texture::image::{DynamicImage, RgbaImage};
use rastrum_texture::{ColorSpace, Footprint, Lookups, Sampler, Texture, Visit};

/// Packets that lie all over a texture and past its edges, and read its first two levels.
fn scattered([width, height]: [u32; 2]) -> Vec<Footprint<Packet>> {
    let place = |index: usize| Vec2::new(index as f32 * 0.618_034, index as f32 * 0.414_213_6).fract() * 1.5;
    let packet = |packet: usize| Footprint {
        uv: Vec2::from_fn(|lane| place(16 * packet + lane)),
        per_x: Vec2::from_fn(|_| Vec2::new(1.3 / width as f32, 0.0)),
        per_y: Vec2::from_fn(|_| Vec2::new(0.0, 1.3 / height as f32)),
    };
    (0..200).map(packet).collect()
}

#[test]
fn colours_are_the_same_whether_or_not_a_level_is_laid_out() {
    let pattern = |x: u32, y: u32| [x * 7, y * 13, x * y, x + 3 * y].map(|value| value as u8).into();
    let rgba = DynamicImage::from(RgbaImage::from_fn(331, 290, pattern));
    let images: [DynamicImage; 5] = [
        rgba.to_luma8().into(),
        rgba.to_rgb8().into(),
        rgba.to_rgb16().into(),
        rgba.to_rgb32f().into(),
        rgba,
    ];

    // The longest sides have the most strips and the most rows.
    let slivers =
        [[16384, 3], [3, 16384]].map(|[width, height]| RgbaImage::from_fn(width, height, pattern).into());

    for image in images.into_iter().chain(slivers) {
        let footprints = scattered([image.width(), image.height()]);
        for space in [ColorSpace::Srgb, ColorSpace::Linear] {
            let [laid_out, copied] = [None, Some(Visit::unique())].map(|visit| {
                let texture = Texture::new(image.clone(), space).unwrap();
                let mut colors = vec![Rgba::<Packet>::default(); footprints.len()];
                let mut lookups = Lookups::new(SimdLevel::best());
                lookups.set_visit(visit);
                lookups.sample(&texture, &Sampler::default(), &footprints, &mut colors);
                colors
            });
            assert!(laid_out == copied, "{:?} as {space:?}", image.color());
        }
    }
}
