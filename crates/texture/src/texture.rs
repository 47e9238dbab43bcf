//! An image with its mip levels.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, LazyLock};

use image::{ColorType, DynamicImage, Rgba32FImage};
use rastrum_math::{Rgba, srgb_to_linear, srgb8_to_linear};

use crate::chain::Chain;
use crate::level::stored_texels;
use crate::mipmap::{level_count, level_size};
use crate::texel::{Float, Narrow, Texel, Wide};
use crate::{MAX_TEXTURE_SIDE, TextureError};

/// What the numbers in an image of integers mean. Alpha, and images of floats, are always linear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColorSpace {
    /// Colour, encoded as sRGB.
    Srgb,
    /// Data, such as normals, heights or roughness.
    Linear,
}

/// An image with its mip levels. Clones share their texels.
#[derive(Clone)]
pub struct Texture {
    size: [u32; 2],
    has_alpha: bool,
    space: ColorSpace,
    pub(crate) texels: Arc<Texels>,
}

pub enum Texels {
    Narrow(Chain<Narrow>),
    Wide(Chain<Wide>),
    Float(Chain<Float>),
}

pub(crate) fn checked_size(width: u32, height: u32) -> Result<[u32; 2], TextureError> {
    let fits = [width, height].iter().all(|side| (1..=MAX_TEXTURE_SIDE).contains(side));
    if fits { Ok([width, height]) } else { Err(TextureError::Size(width, height)) }
}

fn widen(value: f32) -> u16 {
    (value * Wide::ONE + 0.5) as u16
}

/// One infinite or NaN texel would spread through every level.
#[inline(always)]
pub(crate) fn tamed(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-1e9, 1e9) }
}

impl Texture {
    /// Takes an image of any pixel type and builds its mip levels.
    pub fn new(image: impl Into<DynamicImage>, space: ColorSpace) -> Result<Self, TextureError> {
        let image = image.into();
        let size = checked_size(image.width(), image.height())?;

        let has_alpha = match &image {
            DynamicImage::ImageRgba8(rgba) => {
                rgba.as_chunks::<4>().0.iter().fold(255, |all, pixel| all & pixel[3]) != 255
            }
            DynamicImage::ImageRgba16(rgba) => rgba.pixels().any(|pixel| pixel[3] != u16::MAX),
            other => other.has_alpha(),
        };

        let bytes_per_channel = image.color().bytes_per_pixel() / image.color().channel_count();
        let texels = match bytes_per_channel {
            1 => match image {
                DynamicImage::ImageLuma8(gray) => {
                    Self::bytes(size, gray.into_raw(), space, |[l]| [l, l, l, 255])
                }
                DynamicImage::ImageRgb8(rgb) => {
                    Self::bytes(size, rgb.into_raw(), space, |[r, g, b]| [r, g, b, 255])
                }
                other => Self::bytes(size, other.into_rgba8().into_raw(), space, |rgba| rgba),
            },
            2 => {
                let decode = |code| f32::from(code) / 65535.0;
                let curve = if space == ColorSpace::Srgb { srgb_to_linear } else { |value| value };
                let table: Vec<u16> = (0..=u16::MAX).map(|code| widen(curve(decode(code)))).collect();
                Texels::Wide(Chain::new(
                    size,
                    image.into_rgba16().into_raw(),
                    move |[r, g, b, a]: [u16; 4]| {
                        [table[usize::from(r)], table[usize::from(g)], table[usize::from(b)], a >> 1]
                    },
                ))
            }
            _ => Texels::Float(match image {
                DynamicImage::ImageRgb32F(rgb) => Chain::new(size, rgb.into_raw(), |[r, g, b]: [f32; 3]| {
                    [tamed(r), tamed(g), tamed(b), 1.0]
                }),
                other => Chain::new(size, other.into_rgba32f().into_raw(), |rgba: Float| rgba.map(tamed)),
            }),
        };
        Ok(Self { size, has_alpha, space, texels: Arc::new(texels) })
    }

    /// The most bytes that a texture comes to hold, besides the image that it is made from.
    pub fn memory_needed(size: [u32; 2], color: ColorType, space: ColorSpace) -> Result<u64, TextureError> {
        /// A level's records, and its share of the table that decodes bytes.
        const LEVEL: u64 = 768;
        let size = checked_size(size[0], size[1])?;
        let channel = u64::from(color.bytes_per_pixel() / color.channel_count());
        let texel = match (channel, space) {
            (1, ColorSpace::Linear) => size_of::<Narrow>(),
            (1 | 2, _) => size_of::<Wide>(),
            _ => size_of::<Float>(),
        };

        let of_level = |level: usize| {
            let [width, height] = level_size(size, level).map(|side| side as usize);
            let in_reading_order = if level == 0 { 0 } else { width * height };
            (in_reading_order + stored_texels(width, height)) as u64 * texel as u64 + LEVEL
        };
        let levels: u64 = (0..level_count(size)).map(of_level).sum();

        let is_kept = color.channel_count() == 4
            || matches!(color, ColorType::L8 | ColorType::Rgb8 | ColorType::Rgb32F);
        let as_rgba = if is_kept { 0 } else { u64::from(size[0] * size[1]) * 4 * channel };
        let table = if channel == 2 { size_of::<[u16; 1 << 16]>() as u64 } else { 0 };
        Ok(levels + as_rgba + table)
    }

    fn bytes<const N: usize>(
        size: [u32; 2],
        source: Vec<u8>,
        space: ColorSpace,
        to_rgba: impl Fn([u8; N]) -> [u8; 4] + Send + Sync + 'static,
    ) -> Texels {
        if space == ColorSpace::Linear {
            return Texels::Narrow(Chain::new(size, source, to_rgba));
        }

        // For each channel and code, the texel with only that channel set. Four loads and three ORs make a texel.
        static CHANNELS: LazyLock<[[u64; 256]; 4]> = LazyLock::new(|| {
            let color: [u16; 256] = std::array::from_fn(|code| widen(srgb8_to_linear(code as u8)));
            let alpha: [u16; 256] = std::array::from_fn(|code| (code as u16 * 257) >> 1);
            let alone = |channel: usize, value| {
                std::array::from_fn::<u16, 4, _>(|k| if k == channel { value } else { 0 })
            };
            [0, 1, 2, 3].map(|channel| {
                let values = if channel == 3 { alpha } else { color };
                values.map(|value| bytemuck::cast(alone(channel, value)))
            })
        });
        let [reds, greens, blues, alphas] = &*CHANNELS;
        Texels::Wide(Chain::new(size, source, move |pixel| {
            let [r, g, b, a] = to_rgba(pixel).map(usize::from);
            bytemuck::cast(reds[r] | greens[g] | blues[b] | alphas[a])
        }))
    }

    /// A texture of floats with the linear colour that `texel` gives for each column and row.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut texel: impl FnMut(u32, u32) -> Rgba,
    ) -> Result<Self, TextureError> {
        checked_size(width, height)?;
        Self::new(
            Rgba32FImage::from_fn(width, height, |x, y| texel(x, y).to_array().into()),
            ColorSpace::Linear,
        )
    }

    /// A texture of floats, from linear colours in reading order.
    pub fn from_texels([width, height]: [u32; 2], texels: Vec<[f32; 4]>) -> Result<Self, TextureError> {
        let image = Rgba32FImage::from_raw(width, height, texels.into_flattened());
        Self::new(image.ok_or(TextureError::Size(width, height))?, ColorSpace::Linear)
    }

    /// [`from_texels`](Self::from_texels) that are finite, without help from other threads.
    pub(crate) fn on_this_thread(size: [u32; 2], texels: Vec<Float>) -> Self {
        let texels = Arc::new(Texels::Float(Chain::on_this_thread(size, texels)));
        Self { size, has_alpha: true, space: ColorSpace::Linear, texels }
    }

    /// The width and height of the full-size image.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Whether alpha may be below 1 anywhere.
    pub fn has_alpha(&self) -> bool {
        self.has_alpha
    }

    /// The colour space that it was made with.
    pub fn color_space(&self) -> ColorSpace {
        self.space
    }

    /// The pixels of the image that it was made from, row by row. Their length tells their type: grey, RGB
    /// or RGBA in bytes, RGBA in `u16`s, or RGB or RGBA in `f32`s.
    pub fn source(&self) -> &[u8] {
        match &*self.texels {
            Texels::Narrow(chain) => chain.source(),
            Texels::Wide(chain) => chain.source(),
            Texels::Float(chain) => chain.source(),
        }
    }

    /// What its clones share. A copy of the texels holds for as long as this lives.
    pub fn owner(&self) -> Arc<dyn Any + Send + Sync> {
        self.texels.clone()
    }

    /// The number of mip levels. The last is 1×1.
    pub fn level_count(&self) -> usize {
        level_count(self.size)
    }

    /// A mip level in linear light, or the last level if there are not that many.
    pub fn level(&self, level: usize) -> Rgba32FImage {
        let level = level.min(self.level_count() - 1);
        match &*self.texels {
            Texels::Narrow(chain) => chain.picture(level),
            Texels::Wide(chain) => chain.picture(level),
            Texels::Float(chain) => chain.picture(level),
        }
    }
}

/// Textures are equal if one is a clone of the other.
impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.texels, &other.texels)
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Texture({}x{})", self.size[0], self.size[1])
    }
}
