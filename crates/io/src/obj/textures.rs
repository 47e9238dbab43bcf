//! Reads the images that materials name.

use std::collections::BTreeSet;
use std::path::Path;

use image::DynamicImage;

use super::library::Definitions;
use super::map::MapStatement;
use super::roughness;
use super::slot::Slot;
use crate::Cause;
use crate::context::Context;
use crate::cutout::without_unset_alpha;
use crate::images::ImageSource;

/// Gives each texture statement its image, if that can be read.
pub(super) fn read_images(definitions: &mut Definitions, context: &Context) -> Result<(), Cause> {
    // A PNG that is clear all over, and is named as a map of opacity, is meant to hide its faces.
    let opacity_maps = definitions.values().filter_map(|(_, definition)| definition.maps.get(&Slot::Opacity));
    let is_png = |file: &String| file.to_ascii_lowercase().ends_with(".png");
    let meant: BTreeSet<_> = opacity_maps.map(|map| map.file.clone()).filter(is_png).collect();
    let mend = |name: &str, image| if meant.contains(name) { image } else { without_unset_alpha(image) };

    let mut roughness_maps = Vec::new();
    let mut other_maps = Vec::new();
    for (library, definition) in definitions.values_mut() {
        for (&slot, map) in &mut definition.maps {
            let is_roughness = slot == Slot::Exponent && definition.habits.maps_roughness;
            let list = if is_roughness { &mut roughness_maps } else { &mut other_maps };
            list.push(Request { map, slot, folder: library.parent() });
        }
    }
    let (first, second) = rayon::join(
        || serve(other_maps, mend, context),
        || serve(roughness_maps, |_, image| roughness::exponents(image), context),
    );
    first.and(second)
}

/// A statement that waits for its image.
struct Request<'a> {
    map: &'a mut MapStatement,
    slot: Slot,
    folder: Option<&'a Path>,
}

fn serve(
    requests: Vec<Request>,
    edit: impl Fn(&str, DynamicImage) -> DynamicImage + Sync,
    context: &Context,
) -> Result<(), Cause> {
    let sources: Vec<_> = requests
        .iter()
        .map(|Request { map, slot, folder }| {
            (ImageSource::File { name: &map.file, from: *folder }, slot.color_space())
        })
        .collect();
    let textures = context.edited_textures(&sources, edit)?;
    requests.into_iter().zip(textures).for_each(|(request, texture)| request.map.texture = texture);
    Ok(())
}
