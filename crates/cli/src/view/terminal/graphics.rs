//! The ways in which terminals take pictures.

use anstyle::{Color, Reset, RgbColor, Style};
use base64::prelude::{BASE64_STANDARD, Engine};
use icy_sixel::{DiffusionMethod, MethodForLargest, MethodForRep, PixelFormat, Quality};
use rastrum::io::{OutputFormat, write_picture};
use rastrum::texture::image::RgbaImage;

use crate::messages::Failure;

/// The bytes that make the 4096 letters of base64 that kitty takes at a time.
const KITTY_CHUNK: usize = 3072;

#[derive(Clone, Copy)]
pub enum Graphics {
    Kitty,
    Iterm2,
    Sixel,
    HalfBlocks { has_true_color: bool },
}

impl Graphics {
    /// The text that shows a picture, and leaves the cursor below it.
    pub fn encode(self, image: &RgbaImage) -> Result<String, Failure> {
        let text = match self {
            Self::Kitty => kitty(&png(image)?),
            Self::Iterm2 => iterm2(&png(image)?),
            Self::Sixel => sixel(image)?,
            Self::HalfBlocks { has_true_color } => half_blocks(image, has_true_color),
        };
        Ok(text + "\n")
    }
}

fn png(image: &RgbaImage) -> std::io::Result<Vec<u8>> {
    let mut file = Vec::new();
    write_picture(&mut file, OutputFormat::Png, image.dimensions().into(), image)?;
    Ok(file)
}

fn kitty(png: &[u8]) -> String {
    let count = png.len().div_ceil(KITTY_CHUNK);
    let command = |(index, chunk): (usize, &[u8])| {
        // Transmit and show, in the format PNG, with no reply.
        let header = if index == 0 { "a=T,f=100,q=2," } else { "" };
        let more = u8::from(index + 1 < count);
        format!("\x1b_G{header}m={more};{}\x1b\\", BASE64_STANDARD.encode(chunk))
    };
    png.chunks(KITTY_CHUNK).enumerate().map(command).collect()
}

fn iterm2(png: &[u8]) -> String {
    format!("\x1b]1337;File=inline=1;size={}:{}\x07", png.len(), BASE64_STANDARD.encode(png))
}

fn sixel(image: &RgbaImage) -> Result<String, Failure> {
    icy_sixel::sixel_string(
        image,
        image.width() as i32,
        image.height() as i32,
        PixelFormat::RGBA8888,
        DiffusionMethod::Auto,
        MethodForLargest::Auto,
        MethodForRep::Auto,
        Quality::HIGH,
    )
}

/// Each cell shows two pixels: the upper as its background, and the lower as the ink of a half block.
fn half_blocks(image: &RgbaImage, has_true_color: bool) -> String {
    let color = |x, y: u32| {
        let [r, g, b, _] = image.get_pixel(x, y.min(image.height() - 1)).0;
        let exact = RgbColor(r, g, b);
        Some(if has_true_color { Color::Rgb(exact) } else { anstyle_lossy::rgb_to_xterm(exact).into() })
    };
    let line = |y| {
        let cell = |x| format!("{}▄", Style::new().bg_color(color(x, y)).fg_color(color(x, y + 1)));
        (0..image.width()).map(cell).chain([Reset.to_string()]).collect::<String>()
    };
    (0..image.height()).step_by(2).map(line).collect::<Vec<_>>().join("\n")
}
