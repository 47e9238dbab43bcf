//! The filters as the textbooks have them, one channel at a time in `f64`.

use proptest::prelude::*;
use rastrum_texture::image::{DynamicImage, Rgba32FImage, RgbaImage};
use rastrum_texture::{ColorSpace, Texture, Wrap};

pub const WRAPS: [Wrap; 3] = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp];

/// Linear values, row by row.
#[derive(Clone, Debug)]
pub struct Grid {
    pub size: [i64; 2],
    pub values: Vec<f64>,
}

pub fn decode(encoded: f64) -> f64 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::pow((encoded + 0.055) / 1.055, 2.4) }
}

/// A random texture in any of the formats that texels are stored in, and its green channel.
pub fn texture(longest: u32) -> impl Strategy<Value = (Texture, Grid)> {
    let bytes = prop::collection::vec(any::<u8>(), (4 * longest * longest) as usize);
    (1..=longest, 1..=longest, bytes, 0..5).prop_map(|(width, height, bytes, format)| {
        let bytes = &bytes[..(4 * width * height) as usize];
        let image = DynamicImage::from(RgbaImage::from_raw(width, height, bytes.to_vec()).unwrap());
        let space = if format % 2 == 1 { ColorSpace::Srgb } else { ColorSpace::Linear };
        let curve = |value| if space == ColorSpace::Srgb { decode(value) } else { value };
        let values = bytes.chunks(4).map(|texel| curve(f64::from(texel[1]) / 255.0)).collect();
        let image = match format {
            0 | 1 => image,
            2 | 3 => image.into_rgba16().into(),
            _ => image.into_rgba32f().into(),
        };
        (Texture::new(image, space).unwrap(), Grid { size: [width.into(), height.into()], values })
    })
}

pub fn wraps() -> impl Strategy<Value = [Wrap; 2]> {
    prop::array::uniform2(prop::sample::select(&WRAPS[..]))
}

impl Grid {
    pub fn of(level: &Rgba32FImage) -> Self {
        let values = level.pixels().map(|texel| texel[1].into()).collect();
        Self { size: [level.width().into(), level.height().into()], values }
    }

    pub fn texel(&self, at: [i64; 2], wrap: [Wrap; 2]) -> f64 {
        let [x, y] = [0, 1].map(|axis| {
            let index = at[axis];
            let side = self.size[axis];
            match wrap[axis] {
                Wrap::Repeat => index.rem_euclid(side),
                Wrap::Mirror => index.rem_euclid(2 * side).min((-1 - index).rem_euclid(2 * side)),
                Wrap::Clamp => index.clamp(0, side - 1),
            }
        });
        self.values[(y * self.size[0] + x) as usize]
    }

    pub fn nearest(&self, uv: [f32; 2], wrap: [Wrap; 2]) -> f64 {
        self.texel([0, 1].map(|axis| (f64::from(uv[axis]) * self.size[axis] as f64).floor() as i64), wrap)
    }

    /// The texels within `radius` of a point, each with its offset from it.
    pub fn around(&self, uv: [f32; 2], wrap: [Wrap; 2], radius: i64) -> Vec<(f64, [f64; 2])> {
        let [x, y] = [0, 1].map(|axis| f64::from(uv[axis]) * self.size[axis] as f64 - 0.5);
        let near = |center: f64| center.floor() as i64 + 1 - radius..=center.floor() as i64 + radius;
        let texel = |column, row| (self.texel([column, row], wrap), [column as f64 - x, row as f64 - y]);
        near(y).flat_map(|row| near(x).map(move |column| texel(column, row))).collect()
    }

    fn convolve(&self, uv: [f32; 2], wrap: [Wrap; 2], radius: i64, kernel: fn(f64) -> f64) -> f64 {
        self.around(uv, wrap, radius)
            .iter()
            .map(|(value, [x, y])| value * kernel(x.abs()) * kernel(y.abs()))
            .sum()
    }

    pub fn bilinear(&self, uv: [f32; 2], wrap: [Wrap; 2]) -> f64 {
        self.convolve(uv, wrap, 1, |t| 1.0 - t)
    }

    pub fn catmull_rom(&self, uv: [f32; 2], wrap: [Wrap; 2]) -> f64 {
        self.convolve(uv, wrap, 2, |t| {
            if t < 1.0 { (1.5 * t - 2.5) * t * t + 1.0 } else { ((-0.5 * t + 2.5) * t - 4.0) * t + 2.0 }
        })
    }

    /// Each new texel is the mean of the area that it covers.
    pub fn halved(&self) -> Self {
        let size = self.size.map(|side| (side / 2).max(1));
        let share = |axis: usize, new: i64, old: i64| {
            let scale = size[axis] as f64 / self.size[axis] as f64;
            (((old + 1) as f64 * scale).min((new + 1) as f64) - (old as f64 * scale).max(new as f64)).max(0.0)
        };
        let mean = |new: i64| {
            let weight = |old| {
                share(0, new % size[0], old % self.size[0]) * share(1, new / size[0], old / self.size[0])
            };
            (0..).zip(&self.values).map(|(old, value)| value * weight(old)).sum()
        };
        Self { size, values: (0..size[0] * size[1]).map(mean).collect() }
    }
}

/// Values from 0 to 1 as a picture of the digits 0 to 9.
pub fn digits(width: u32, height: u32, value: impl Fn(u32, u32) -> f64) -> String {
    let row = |y| {
        (0..width).map(|x| format!("{:.0}", (value(x, y) * 9.0).clamp(0.0, 9.0))).collect::<String>() + "\n"
    };
    (0..height).map(row).collect()
}
