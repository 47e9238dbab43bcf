//! The texture statements of MTL: a file name among options.

use rastrum_math::nalgebra::Matrix2x3;
use rastrum_shading::{Channel, ImageMap};
use rastrum_texture::{Filter, Sampler, Texture, Wrap};

use crate::text::Words;

/// A texture statement, and its image once that is read.
#[derive(Clone)]
pub(super) struct MapStatement {
    pub file: String,
    pub texture: Option<Texture>,
    /// `-bm`
    pub bump_multiplier: f32,
    /// The second number of `-mm`.
    pub gain: f32,
    /// `-imfchan`
    pub channel: Option<Channel>,
    scale: [f64; 2],
    offset: [f64; 2],
    wrap: Wrap,
}

/// Reads up to `most` finite numbers, and keeps as many as there is room for.
pub(super) fn optional_numbers(words: &mut Words, most: usize, kept: &mut [f64]) -> usize {
    for index in 0..most {
        let mut ahead = *words;
        let Some(number) = ahead.number().ok().filter(|&number| (number as f32).is_finite()) else {
            return index;
        };
        *words = ahead;
        if let Some(slot) = kept.get_mut(index) {
            *slot = number;
        }
    }
    most
}

/// A file name without quotes, and without a comment after its extension.
pub(super) fn file_name(written: &str) -> &str {
    let is_after_extension = |&(at, _): &(usize, _)| {
        written[..at].ends_with([' ', '\t'])
            && written[..at].trim_end().bytes().rev().take(5).any(|byte| byte == b'.')
    };
    let end = written.match_indices('#').find(is_after_extension).map_or(written.len(), |(at, _)| at);
    written[..end].trim().trim_matches('"')
}

/// Some exporters put a backslash before each space in a name.
pub(super) fn unescaped(name: &str) -> String {
    name.replace("\\ ", " ")
}

impl MapStatement {
    /// Reads what follows the keyword. Options may stand before and after the name.
    pub fn parse(line: &str) -> Option<Self> {
        let mut map = Self {
            file: String::new(),
            texture: None,
            bump_multiplier: 1.0,
            gain: 1.0,
            channel: None,
            scale: [1.0; 2],
            offset: [0.0; 2],
            wrap: Wrap::Repeat,
        };
        let mut words = Words::new(line.as_bytes(), 0);
        while map.option(&mut words) {}
        let start = words.offset();
        let mut end = line.len();
        while !words.word().is_empty() {
            let before = words.offset();
            if map.option(&mut words) {
                end = end.min(before);
            }
        }
        map.file = unescaped(file_name(&line[start..end]));
        (!map.file.is_empty()).then_some(map)
    }

    /// Reads an option, if one comes next.
    fn option(&mut self, words: &mut Words) -> bool {
        let mut ahead = *words;
        let mut numbers = [1.0; 2];
        match &ahead.word().to_ascii_lowercase()[..] {
            b"-s" => _ = optional_numbers(&mut ahead, 3, &mut self.scale),
            b"-o" => _ = optional_numbers(&mut ahead, 3, &mut self.offset),
            b"-t" => _ = optional_numbers(&mut ahead, 3, &mut []),
            b"-bm" => {
                optional_numbers(&mut ahead, 1, &mut numbers);
                self.bump_multiplier = numbers[0] as f32;
            }
            b"-mm" => {
                optional_numbers(&mut ahead, 2, &mut numbers);
                self.gain = numbers[1].max(0.0) as f32;
            }
            b"-clamp" => {
                self.wrap = if ahead.word().eq_ignore_ascii_case(b"on") { Wrap::Clamp } else { Wrap::Repeat }
            }
            b"-imfchan" => {
                self.channel = Some(match ahead.word() {
                    b"g" => Channel::Green,
                    b"b" => Channel::Blue,
                    b"m" | b"a" => Channel::Alpha,
                    _ => Channel::Red,
                });
            }
            b"-blendu" | b"-blendv" | b"-boost" | b"-cc" | b"-colorspace" | b"-texres" | b"-type" => {
                _ = ahead.word()
            }
            _ => return false,
        }
        *words = ahead;
        true
    }

    /// The image as a material uses it, if it could be read.
    pub fn image(&self) -> Option<ImageMap> {
        let [across, up] = self.scale;
        let [right, above] = self.offset;
        // The options act on coordinates whose v runs up the image.
        let transform = Matrix2x3::new(across, 0.0, right, 0.0, up, 1.0 - up - above);
        Some(ImageMap {
            sampler: Sampler::new(Filter::default(), self.wrap),
            transform: (transform != Matrix2x3::identity()).then_some(transform),
            ..self.texture.clone()?.into()
        })
    }

    /// The mean red, green, blue and alpha of the image.
    pub fn mean(&self) -> Option<[f32; 4]> {
        Some(self.texture.as_ref()?.level(usize::MAX)[(0, 0)].0)
    }
}
