//! A frame's buffers as pictures to look at.

use std::borrow::Cow;

use crate::{Error, Frame, Outputs};

/// One of the things that a frame knows about each pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// The shaded picture.
    Color,
    /// As a picture, white is near and dark grey is far.
    Depth,
    /// As a picture, −1 to 1 along x, y and z become red, green and blue.
    Normals,
    /// As a picture, each object has a colour of its own.
    Ids,
    /// As a picture, each triangle has a colour of its own.
    Triangles,
    /// As a picture, the three weights are red, green and blue.
    Barycentrics,
}

impl Layer {
    /// Its name in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::Color => "colour",
            Self::Depth => "depth",
            Self::Normals => "normals",
            Self::Ids => "IDs",
            Self::Triangles => "triangle numbers",
            Self::Barycentrics => "barycentrics",
        }
    }

    /// Asks for its buffer.
    pub fn request(self, outputs: &mut Outputs) {
        *match self {
            Self::Color => &mut outputs.color,
            Self::Depth => &mut outputs.depth,
            Self::Normals => &mut outputs.normals,
            Self::Ids => &mut outputs.ids,
            Self::Triangles => &mut outputs.triangles,
            Self::Barycentrics => &mut outputs.barycentrics,
        } = true;
    }
}

impl Frame {
    /// A layer as 8-bit RGBA pixels. Ground truth is transparent where nothing is drawn.
    pub fn view(&self, layer: Layer) -> Result<Cow<'_, [[u8; 4]]>, Error> {
        let pixels = match layer {
            Layer::Color => Cow::Borrowed(&self.color[..]),
            Layer::Depth => shades(&self.depth).into(),
            Layer::Normals => {
                painted(&self.normals, |normal| normal.map(|value| byte(value * 0.5 + 0.5))).into()
            }
            Layer::Ids => painted(&self.ids, label).into(),
            Layer::Triangles => painted(&self.triangles, label).into(),
            Layer::Barycentrics => painted(&self.barycentrics, |weights| weights.map(byte)).into(),
        };
        if pixels.is_empty() { Err(Error::NotRendered(layer.name())) } else { Ok(pixels) }
    }
}

fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

fn painted<T: Copy + Default + PartialEq>(values: &[T], color: impl Fn(T) -> [u8; 3]) -> Vec<[u8; 4]> {
    let opaque = |[r, g, b]: [u8; 3]| [r, g, b, 255];
    values.iter().map(|&value| if value == T::default() { [0; 4] } else { opaque(color(value)) }).collect()
}

fn shades(depth: &[f32]) -> Vec<[u8; 4]> {
    let drawn = depth.iter().filter(|&&depth| depth != 0.0);
    let (near, far) =
        drawn.fold((f32::MAX, f32::MIN), |(near, far), &depth| (near.min(depth), far.max(depth)));
    // A flat surface that faces the eye stays flat: rounding errors are not stretched into a pattern.
    let span = (far - near).max(far.abs() * 1e-3);
    painted(depth, |depth| [byte(1.0 - 0.85 * (depth - near) / span); 3])
}

/// Each channel steps by its own irrational share, so that neighbouring numbers look far apart.
fn label(number: u32) -> [u8; 3] {
    [0xd1b5_4a33_u32, 0xabc9_8389, 0x6a09_e667]
        .map(|step| 48 + ((number.wrapping_mul(step) >> 24) * 208 / 256) as u8)
}
