//! Textures as materials use them: images, samplers and sets of coordinates.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gltf::json::texture::{self, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use rastrum_math::TangentBasis;
use rastrum_shading::{ImageMap, Material};
use rastrum_texture::{ColorSpace, Filter, Mipmapping, Sampler, TexelFilter, Texture, Wrap};
use rayon::prelude::*;

use super::data::{Data, Step};
use super::document::Document;
use super::lists::{each, item};
use super::material_json;
use super::primitives::Primitive;
use super::texture_info::TextureInfo;
use super::values::short_name;
use crate::Cause;
use crate::context::Context;
use crate::images::ImageSource;
use crate::uri::Resource;

/// What a sampler leaves open, or gives a value that glTF does not define, is trilinear and repeats.
fn sampler(json: &texture::Sampler) -> Sampler {
    use TexelFilter::{Linear, Nearest};
    let magnify = if json.mag_filter == Some(Valid(MagFilter::Nearest)) { Nearest } else { Linear };
    let (minify, mipmapping) = match json.min_filter {
        Some(Valid(MinFilter::Nearest)) => (Nearest, Mipmapping::Off),
        Some(Valid(MinFilter::Linear)) => (Linear, Mipmapping::Off),
        Some(Valid(MinFilter::NearestMipmapNearest)) => (Nearest, Mipmapping::Nearest),
        Some(Valid(MinFilter::LinearMipmapNearest)) => (Linear, Mipmapping::Nearest),
        Some(Valid(MinFilter::NearestMipmapLinear)) => (Nearest, Mipmapping::Linear),
        _ => (Linear, Mipmapping::Linear),
    };
    let filter = match (magnify, minify, mipmapping) {
        (Nearest, Nearest, Mipmapping::Off) => Filter::Nearest,
        (Linear, Linear, Mipmapping::Off) => Filter::Bilinear,
        (Linear, Linear, Mipmapping::Linear) => Filter::Trilinear,
        _ => Filter::Mixed { magnify, minify, mipmapping },
    };
    let wrap = |mode: Checked<WrappingMode>| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Sampler { filter, wrap: [json.wrap_s, json.wrap_t].map(wrap) }
}

/// The file's sets of coordinates that become a mesh's two. Sets 0 and 1 keep their places, and a
/// higher one takes a place that is free.
fn uv_slots(wanted: &BTreeSet<u32>) -> [Option<u32>; 2] {
    let mut higher = wanted.range(2..);
    [0, 1].map(|set| wanted.get(&set).or_else(|| higher.next()).copied())
}

/// What the materials in use need, which is known before any image is decoded.
pub struct Usage<'a> {
    document: &'a Document,
    /// Each animated material in the state where it needs the most.
    turned_up: BTreeMap<usize, material_json::Material>,
    /// The image in each colour space: whether it is sRGB.
    images: BTreeSet<(usize, bool)>,
    /// The sets of coordinates that each material in use needs in its meshes' two places.
    slots: BTreeMap<usize, [Option<u32>; 2]>,
}

impl<'a> Usage<'a> {
    pub fn of(
        document: &'a Document,
        primitives: &[Primitive],
        turned_up: BTreeMap<usize, material_json::Material>,
        context: &Context,
    ) -> Result<Self, Cause> {
        let used: BTreeSet<_> = primitives.iter().flat_map(Primitive::materials).collect();
        let mut usage = Self { document, turned_up, images: BTreeSet::new(), slots: BTreeMap::new() };
        each("material", &document.materials, |index, _| {
            if !(context.options.textures && used.contains(&index)) {
                return Ok(());
            }
            context.check_interrupt()?;

            let mut textures = Vec::new();
            let mut sets = BTreeSet::new();
            usage.material(index).convert(&mut |info, space| {
                textures.push((info.index, space == ColorSpace::Srgb));
                sets.insert(info.uv_set());
                None
            })?;
            for (index, is_color) in textures {
                let texture = item("texture", &document.textures, index)?;
                texture.sampler.map(|sampler| item("sampler", &document.samplers, sampler)).transpose()?;
                let Some(image) = texture.image() else {
                    context.warn(format_args!("texture {index} is left out: it has no readable image"));
                    continue;
                };
                item("image", &document.images, image)?;
                usage.images.insert((image, is_color));
            }
            if sets.len() > 2 {
                context.warn(format_args!(
                    "material {index} loses the maps on all but two of its TEXCOORD sets"
                ));
            }
            usage.slots.insert(index, uv_slots(&sets));
            Ok(())
        })?;
        Ok(usage)
    }

    /// The file's sets of coordinates that a primitive's mesh holds.
    pub fn uv_sets(&self, primitive: &Primitive, context: &Context) -> [u32; 2] {
        [0, 1].map(|slot| {
            let mut wanted = primitive.materials().filter_map(|material| self.slots.get(&material)?[slot]);
            let held = wanted.next().unwrap_or(slot as u32);
            if let Some(other) = wanted.find(|&set| set != held) {
                let mesh = primitive.mesh;
                context
                    .warn(format_args!("a variant of mesh {mesh} gets TEXCOORD_{held} for TEXCOORD_{other}"));
            }
            held
        })
    }

    /// What the first of a primitive's materials that needs tangents needs them for.
    pub fn tangent_basis(&self, primitive: &Primitive) -> Option<TangentBasis> {
        primitive.materials().find_map(|material| match self.material(material).tangent_map()? {
            Some(info) => Some(TangentBasis::new(self.slot(material, info)?, info.transform().as_ref())),
            None => Some(TangentBasis::of_set(0)),
        })
    }

    fn material(&self, index: usize) -> &material_json::Material {
        self.turned_up.get(&index).unwrap_or(&self.document.materials[index])
    }

    fn slot(&self, material: usize, info: &TextureInfo) -> Option<usize> {
        self.slots.get(&material)?.iter().position(|&set| set == Some(info.uv_set()))
    }

    /// Decodes the images.
    pub fn palette(&self, data: &Data) -> Result<Palette<'_>, Cause> {
        Ok(Palette { usage: self, textures: self.textures(data)? })
    }

    fn textures(&self, data: &Data) -> Result<BTreeMap<(usize, bool), Texture>, Cause> {
        let locate = |index: usize| {
            let image = &self.document.images[index];
            let name =
                image.name.as_deref().map_or_else(|| format!("image {index}"), |name| short_name(Some(name)));
            let resource = match (&image.uri, image.buffer_view) {
                (_, Some(view)) => data.view(view.value()).map(|bytes| Resource::Bytes(bytes.into())),
                (Some(uri), None) => Resource::of(uri, data.context),
                (None, None) => Err(Cause::invalid("it has no data")),
            };
            Ok(data.context.or_warn(&name, resource)?.map(|resource| (index, (name, resource))))
        };
        let images: BTreeSet<_> = self.images.iter().map(|image| image.0).collect();
        let located = images.into_par_iter().filter_map(|index| locate(index).transpose());
        let located: BTreeMap<_, _> = located.collect::<Result<_, Cause>>()?;

        // Views may overlap, so a file can have its bytes decoded any number of times.
        let embedded = located.values().filter_map(|(_, resource)| match resource {
            Resource::Bytes(bytes) => Some((bytes.as_ptr(), bytes.len())),
            Resource::File(_) => None,
        });
        for (_, length) in BTreeSet::from_iter(embedded) {
            data.spend::<Step>(length)?;
        }

        let request = |&(image, is_color): &(usize, bool)| {
            let source = match located.get(&image)? {
                (name, Resource::Bytes(bytes)) => ImageSource::Embedded { name, bytes },
                (_, Resource::File(name)) => ImageSource::File { name, from: None },
            };
            Some(((image, is_color), (source, if is_color { ColorSpace::Srgb } else { ColorSpace::Linear })))
        };
        let (keys, requests): (Vec<_>, Vec<_>) = self.images.iter().filter_map(request).unzip();
        let textures = keys.into_iter().zip(data.context.textures(&requests)?);
        Ok(textures.filter_map(|(key, texture)| Some((key, texture?))).collect())
    }
}

/// The decoded images of the materials in use.
pub struct Palette<'a> {
    usage: &'a Usage<'a>,
    textures: BTreeMap<(usize, bool), Texture>,
}

/// All that tells a material's maps apart, but for their transforms.
pub type MapKey = (usize, u32, bool);

pub fn map_key(info: &TextureInfo, space: ColorSpace) -> MapKey {
    (info.index, info.uv_set(), space == ColorSpace::Srgb)
}

impl Palette<'_> {
    /// Every material, with its textures if it is in use.
    pub fn materials(&self, context: &Context) -> Result<Vec<Arc<Material>>, Cause> {
        each("material", &self.usage.document.materials, |index, material| {
            context.check_interrupt()?;
            material.convert(&mut |info, space| self.map(index, info, space).map(Into::into)).map(Arc::new)
        })
    }

    /// Every map that a material can have, however it is animated.
    pub fn maps(&self, material: usize) -> Result<BTreeMap<MapKey, ImageMap>, Cause> {
        let mut maps = BTreeMap::new();
        self.usage.material(material).convert(&mut |info, space| {
            maps.insert(map_key(info, space), self.map(material, info, space)?);
            None
        })?;
        Ok(maps)
    }

    fn map(&self, material: usize, info: &TextureInfo, space: ColorSpace) -> Option<ImageMap> {
        let document = self.usage.document;
        let uv_set = self.usage.slot(material, info)?;
        let json = document.textures.get(info.index)?;
        let texture = self.textures.get(&(json.image()?, space == ColorSpace::Srgb))?.clone();
        let named = json.sampler.and_then(|index| document.samplers.get(index));
        let mut sampler = named.map(sampler).unwrap_or_default();
        let names_no_filter = named.is_none_or(|named| named.min_filter.is_none());
        let is_color_with_alpha = space == ColorSpace::Srgb && texture.has_alpha();
        let shapes_surface = is_color_with_alpha && self.usage.material(material).uses_alpha();
        // Blur in alpha changes a shape: thin parts of a cut-out wither or swell.
        if names_no_filter && shapes_surface && sampler.filter == Filter::Trilinear {
            sampler.filter = Filter::Sharp;
        }
        Some(ImageMap { texture, sampler, uv_set, transform: info.transform() })
    }
}
