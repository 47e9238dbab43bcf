//! An image before it is decoded: its format, and the memory that it will take.

use std::borrow::Cow;
use std::io::BufReader;
use std::path::Path;

use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};
use rastrum_texture::{ColorSpace, Texture};

use super::dds::DdsDecoder;
use super::frames;
use super::watched::Watched;
use crate::Cause;
use crate::context::Context;
use crate::panics::contained;

/// What any decoder may take for its tables and rows, uncharged.
const SMALL_BUFFERS: u64 = 4 << 20;

#[derive(Clone, Copy)]
enum Format {
    Common(ImageFormat),
    #[cfg(feature = "basis")]
    Ktx2,
}

impl Format {
    /// The content decides, since names are often wrong; TGA alone has no signature.
    fn of(bytes: &[u8], name: &Path) -> Result<Self, Cause> {
        #[cfg(feature = "basis")]
        if bytes.starts_with(super::basis::SIGNATURE) {
            return Ok(Self::Ktx2);
        }
        // A Radiance file goes on to name the program that wrote it, such as RADIANCE or RGBE.
        if bytes.starts_with(b"#?") {
            return Ok(Self::Common(ImageFormat::Hdr));
        }
        let format =
            image::guess_format(bytes).or_else(|error| ImageFormat::from_path(name).map_err(|_| error))?;
        Ok(Self::Common(format))
    }
}

/// An image whose size has been checked and charged.
pub struct Encoded<'a> {
    pub bytes: Cow<'a, [u8]>,
    format: Format,
    /// The most bytes that its decoder may take, besides the image.
    working: u64,
}

impl<'a> Encoded<'a> {
    /// Charges an image that will become a texture in each of `spaces`.
    pub fn admit(
        bytes: Cow<'a, [u8]>,
        name: &Path,
        spaces: &[ColorSpace],
        context: &Context,
    ) -> Result<Self, Cause> {
        // Some decoders copy the whole file before they read its header. PNG's also unpacks its notes.
        context.charge::<u8>(bytes.len())?;
        let format = Format::of(&bytes, name)?;
        let notes =
            if matches!(format, Format::Common(ImageFormat::Png)) { 3 * bytes.len() as u64 } else { 0 };
        let mut encoded = Self { bytes, format, working: notes };

        let (size, color) = encoded
            .with_decoder(context, |decoder| Ok((decoder.dimensions().into(), decoder.color_type())))?;
        // This also refuses a size that no texture may have.
        let as_data = Texture::memory_needed(size, color, ColorSpace::Linear)?;
        let as_color = Texture::memory_needed(size, color, ColorSpace::Srgb)?;
        let pixels = u64::from(size[0]) * u64::from(size[1]);
        let image = pixels * u64::from(color.bytes_per_pixel());

        encoded.working += match format {
            Format::Common(ImageFormat::Png | ImageFormat::Hdr | ImageFormat::Dds) => 0,
            // At worst a frame and a canvas in RGBA, JPEG's coefficients, or the image in another order.
            _ => (8 * pixels).max(2 * image),
        };
        if let Format::Common(format) = format {
            encoded.working += contained("image", || frames::check(format, &encoded.bytes, size))?;
        }

        // The decoder is gone before the textures are made.
        let textures = spaces.iter().map(|&space| if space == ColorSpace::Srgb { as_color } else { as_data });
        let copies = image * spaces.len().saturating_sub(1) as u64;
        context.charge_bytes(image + encoded.working.max(copies + textures.sum::<u64>()))?;
        Ok(encoded)
    }

    pub fn decode(self, context: &Context) -> Result<DynamicImage, Cause> {
        self.with_decoder(context, |decoder| Ok(DynamicImage::from_decoder(decoder)?))
    }

    /// Decodes it, and turns it as its EXIF data says.
    pub fn decode_upright(self, context: &Context) -> Result<DynamicImage, Cause> {
        self.with_decoder(context, |mut decoder| {
            let orientation = decoder.orientation()?;
            let mut image = DynamicImage::from_decoder(decoder)?;
            image.apply_orientation(orientation);
            Ok(image)
        })
    }

    fn with_decoder<T>(
        &self,
        context: &Context,
        run: impl FnOnce(Box<dyn ImageDecoder + '_>) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        let result = contained("image", || run(self.decoder(context)?));
        // To the decoder, an interrupt looks like a damaged file.
        context.check_interrupt().and(result)
    }

    fn decoder<'d>(&'d self, context: &'d Context) -> Result<Box<dyn ImageDecoder + 'd>, Cause> {
        let bytes = Watched::new(&self.bytes, &context.options.interrupt);
        Ok(match self.format {
            #[cfg(feature = "basis")]
            Format::Ktx2 => Box::new(super::basis::BasisDecoder::new(&self.bytes)?),
            Format::Common(ImageFormat::Dds) => Box::new(DdsDecoder::new(bytes, self.bytes.len())?),
            Format::Common(ImageFormat::Hdr) => {
                frames::check_radiance_header(&self.bytes)?;
                // The strict form knows only one signature. Both read byte by byte.
                Box::new(HdrDecoder::new_nonstrict(BufReader::new(bytes))?)
            }
            Format::Common(format) => {
                let mut limits = Limits::no_limits();
                limits.max_alloc = Some(self.working + self.bytes.len() as u64 + SMALL_BUFFERS);
                let mut reader = ImageReader::with_format(bytes, format);
                reader.limits(limits);
                Box::new(reader.into_decoder()?)
            }
        })
    }
}
