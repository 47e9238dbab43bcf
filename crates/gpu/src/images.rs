//! The GPU's copies of textures. Their mip levels are those that the processor has made.

use std::any::Any;
use std::borrow::Cow;
use std::sync::{Arc, Weak};

use foldhash::HashMap;
use rastrum_math::Rgba;
use rastrum_texture::{ColorSpace, Texture};
use wgpu::TextureFormat;

use crate::GpuError;
use crate::gpu::Context;

#[derive(Default)]
pub struct Images {
    /// By the address of what the texture's clones share.
    views: HashMap<usize, (Weak<dyn Any + Send + Sync>, wgpu::TextureView)>,
    /// By the addresses of their textures.
    groups: HashMap<Vec<usize>, wgpu::BindGroup>,
    pub uploaded: u64,
}

impl Images {
    /// Frees the copies of textures that are gone.
    pub fn sweep(&mut self) {
        let before = self.views.len();
        self.views.retain(|_, (owner, _)| owner.strong_count() > 0);
        if self.views.len() < before {
            self.groups
                .retain(|addresses, _| addresses.iter().all(|address| self.views.contains_key(address)));
        }
    }

    /// Binds some textures.
    pub fn group(
        &mut self,
        context: &Context,
        layout: &wgpu::BindGroupLayout,
        textures: &[&Texture],
    ) -> Result<wgpu::BindGroup, GpuError> {
        let addresses: Vec<_> = textures.iter().copied().map(address_of).collect();
        if let Some(known) = self.groups.get(&addresses) {
            return Ok(known.clone());
        }
        let views =
            textures.iter().map(|texture| self.view(context, texture)).collect::<Result<Vec<_>, _>>()?;
        let group = context.bind(layout, views.iter().map(wgpu::BindingResource::TextureView));
        Ok(self.groups.entry(addresses).or_insert(group).clone())
    }

    /// Uploads a texture, unless it is there already.
    fn view(&mut self, context: &Context, texture: &Texture) -> Result<wgpu::TextureView, GpuError> {
        let key = address_of(texture);
        if let Some((_, view)) = self.views.get(&key) {
            return Ok(view.clone());
        }
        let view = self.upload(context, texture)?.create_view(&Default::default());
        self.views.insert(key, (Arc::downgrade(&texture.owner()), view.clone()));
        Ok(view)
    }

    fn upload(&mut self, context: &Context, texture: &Texture) -> Result<wgpu::Texture, GpuError> {
        let [width, height] = texture.size();
        let longest = context.limits.max_texture_dimension_2d;
        GpuError::unless_within("a texture's side", width.max(height).into(), longest.into())?;

        let format = match (source_pixel_bytes(texture), texture.color_space()) {
            (..=4, ColorSpace::Srgb) => TextureFormat::Rgba8UnormSrgb,
            (..=4, ColorSpace::Linear) => TextureFormat::Rgba8Unorm,
            _ => TextureFormat::Rgba32Float,
        };
        let levels = texture.level_count() as u32;
        let copy = context.texture(texture.size(), format, levels, 1, wgpu::TextureUsages::COPY_DST);
        for mip_level in 0..levels {
            let size = copy.size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
            let bytes = texels(texture, mip_level as usize, format);
            let bytes_per_row = Some((bytes.len() / size.height as usize) as u32);
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
            let target = wgpu::TexelCopyTextureInfo { mip_level, ..copy.as_image_copy() };
            context.queue.write_texture(target, &bytes, layout, size);
            self.uploaded += bytes.len() as u64;
        }
        // Otherwise all of a scene's textures would wait in the host's memory at once.
        context.queue.submit([]);
        Ok(copy)
    }
}

/// That of what a texture's clones share.
pub fn address_of(texture: &Texture) -> usize {
    Arc::as_ptr(&texture.owner()).addr()
}

fn source_pixel_bytes(texture: &Texture) -> usize {
    let [width, height] = texture.size().map(|side| side as usize);
    texture.source().len() / (width * height)
}

/// One level in a format. The first is mostly the image that the texture was made from.
fn texels(texture: &Texture, level: usize, format: TextureFormat) -> Cow<'_, [u8]> {
    let source = texture.source();
    let pixels: Vec<[u8; 4]> = match (level, source_pixel_bytes(texture), format) {
        (0, 4, _) => return source.into(),
        (0, 3, _) => source.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect(),
        (0, 1, _) => source.iter().map(|&gray| [gray, gray, gray, 255]).collect(),
        (.., TextureFormat::Rgba32Float) => {
            texture.level(level).iter().map(|value| value.to_ne_bytes()).collect()
        }
        (.., TextureFormat::Rgba8UnormSrgb) => {
            texture.level(level).pixels().map(|texel| Rgba::from(texel.0).to_srgb8()).collect()
        }
        _ => texture
            .level(level)
            .pixels()
            .map(|texel| texel.0.map(|value| (value * 255.0 + 0.5) as u8))
            .collect(),
    };
    pixels.into_flattened().into()
}
