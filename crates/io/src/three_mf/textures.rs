//! Makes one material of each stack of colours and images.

use std::collections::{BTreeMap, BTreeSet};

use image::{DynamicImage, GenericImageView, RgbImage};
use rastrum_math::{Rgb, Rgba};
use rastrum_shading::{ColorInput, ImageMap, Material};
use rastrum_texture::{ColorSpace, Texture};
use rayon::prelude::*;

use super::mesh::{Layer, Stack};
use super::package::Package;
use super::properties::{Blend, Properties};
use crate::Cause;
use crate::allowance::Allowance;
use crate::assembly::default_material;
use crate::parallel::in_parallel;

/// The images by the names of their parts. One that cannot be read is missing.
type Images<'a> = BTreeMap<&'a str, DynamicImage>;

/// A material for each stack, which comes with the properties of its model part.
pub(super) fn materials(stacks: &[(&Stack, &Properties)], package: &Package) -> Result<Vec<Material>, Cause> {
    let context = package.allowance.context;
    let mut names = BTreeSet::new();
    for (stack, properties) in stacks.iter().filter(|_| context.options.textures) {
        for (layer, _) in *stack {
            let Layer::Image(id) = layer else { continue };
            match properties.images.get(id) {
                Some(image) => _ = names.insert(image.part.as_str()),
                None => context.warn(format_args!("there is no texture {id}")),
            }
        }
    }

    let decoded = in_parallel(&Vec::from_iter(names), |_, &name| -> Result<_, Cause> {
        let Some(bytes) = context.or_warn(name, package.read(name))? else { return Ok(None) };
        Ok(context.embedded_image(name, &bytes)?.map(|image| (name, image)))
    })?;
    let images: Images = decoded.into_iter().flatten().collect();
    in_parallel(stacks, |_, (stack, properties)| material(stack, properties, &images, package.allowance))
}

enum Source<'a> {
    Color([u8; 4]),
    Image(&'a DynamicImage),
}

fn material(
    stack: &Stack,
    properties: &Properties,
    images: &Images,
    allowance: &Allowance,
) -> Result<Material, Cause> {
    let mut top = None;
    let mut sources = Vec::new();
    for &(layer, blend) in stack {
        match layer {
            Layer::Color(color) => sources.push((Source::Color(color), blend)),
            Layer::Image(id) => {
                let Some(image) = properties.images.get(&id) else { continue };
                sources.extend(images.get(image.part.as_str()).map(|pixels| (Source::Image(pixels), blend)));
                top = Some(image);
            }
        }
    }

    let sizes = sources.iter().filter_map(|(source, _)| match source {
        Source::Image(image) => Some([image.width(), image.height()]),
        Source::Color(_) => None,
    });
    let (Some(top), Some(size)) =
        (top, sizes.max_by_key(|&[width, height]| u64::from(width) * u64::from(height)))
    else {
        let plain = default_material(false);
        return Ok(if sources.is_empty() {
            plain
        } else {
            Material { base_color: texel(&sources, [0; 2], [1; 2]).into(), ..plain }
        });
    };

    allowance
        .context
        .charge_bytes(2 * Texture::memory_needed(size, image::ColorType::Rgb8, ColorSpace::Srgb)?)?;
    let image = match sources[..] {
        [(Source::Image(only), _)] if !only.has_alpha() => only.clone(),
        _ => flattened(&sources, size, allowance)?.into(),
    };
    let map = ImageMap { sampler: top.sampler, ..Texture::new(image, ColorSpace::Srgb)?.into() };
    Ok(Material { base_color: ColorInput::mapped(map), ..default_material(true) })
}

fn flattened(sources: &[(Source, Blend)], size: [u32; 2], allowance: &Allowance) -> Result<RgbImage, Cause> {
    let [width, height] = size;
    allowance.spend::<u8>(sources.len() * width as usize * height as usize)?;

    let mut image = RgbImage::new(width, height);
    image.par_chunks_mut(3 * width as usize).zip(0..height).for_each(|(row, y)| {
        for (pixel, x) in row.chunks_mut(3).zip(0..) {
            pixel.copy_from_slice(&texel(sources, [x, y], size).opaque().to_srgb8()[..3]);
        }
    });
    Ok(image)
}

/// The layers over white, at one texel of an image of `size`. Smaller images are stretched to that.
fn texel(sources: &[(Source, Blend)], [x, y]: [u32; 2], size: [u32; 2]) -> Rgb {
    let color = |source: &Source| -> Rgba {
        let [r, g, b, a] = match source {
            Source::Color(color) => *color,
            Source::Image(image) => {
                image.get_pixel(x * image.width() / size[0], y * image.height() / size[1]).0
            }
        };
        Rgb::from_srgb8([r, g, b]).with_alpha(f32::from(a) / 255.0)
    };
    sources.iter().fold(Rgb::WHITE, |below, (source, blend)| blend.over(below, color(source)))
}
