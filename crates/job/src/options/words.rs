//! The values that are one of a few words. Each word is spelled here and nowhere else.

use rastrum_geometry::NormalWeighting;
use rastrum_io::OutputFormat;
use rastrum_math::{Axis, SimdLevel};
use rastrum_pipeline::{Antialiasing, Device, EnvironmentShadows, Frequency};
use rastrum_raster::{Interpolation, Visibility};
use rastrum_shading::{Reflectance, ToneMap};
use rastrum_texture::{Filter, Layout, Pattern, Wrap};

use super::given::Given;
use super::values::Value;
use crate::Error;
use crate::views::Axes;

/// One reflectance model for every material, or what each asks for.
pub type Shading = Option<Reflectance>;

/// How vertex normals are made from faces. Without a weighting there are none, and faces are flat.
pub type VertexNormals = Option<NormalWeighting>;

/// Where frames are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceKind {
    /// On the processor.
    Cpu,
    /// On the GPU that the process shares.
    Gpu,
}

impl DeviceKind {
    /// The device itself.
    pub fn open(self) -> Result<Device, Error> {
        match self {
            Self::Cpu => Ok(Device::default()),
            #[cfg(feature = "gpu")]
            Self::Gpu => Ok(rastrum_gpu::Gpu::shared().map_err(rastrum_pipeline::Error::from)?.into()),
            #[cfg(not(feature = "gpu"))]
            Self::Gpu => Err(Error::usage("drawing on a GPU needs the crate's feature `gpu`")),
        }
    }
}

/// The loader that a transforms.json is written for. What that loader would misread is refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TransformsStyle {
    /// No loader in particular: names are whole, and depths are as the options say.
    #[default]
    Plain,
    /// NeRF's Blender loader and those that follow it, such as that of 3D Gaussian Splatting.
    Nerf,
    /// Instant NGP.
    InstantNgp,
    /// Nerfstudio's own parser.
    Nerfstudio,
}

fn expected_one_of(words: &[&str]) -> String {
    format!("expected one of {}", words.join(", "))
}

macro_rules! words {
    ($($type:ty { $($word:literal => $value:expr),+ $(,)? })+) => {$(
        impl Value for $type {
            const WORDS: &[&str] = &[$($word),+];

            fn from_given(given: &Given) -> Result<Self, String> {
                match given.text().unwrap_or_default().to_ascii_lowercase().as_str() {
                    $($word => Ok($value),)+
                    _ => Err(expected_one_of(Self::WORDS)),
                }
            }
        }
    )+};
}

impl Value for bool {
    const WORDS: &[&str] = &["on", "off"];

    fn from_given(given: &Given) -> Result<Self, String> {
        match (given, given.text().unwrap_or_default().to_ascii_lowercase().as_str()) {
            (Given::Bool(true), _) | (_, "on") => Ok(true),
            (Given::Bool(false), _) | (_, "off") => Ok(false),
            _ => Err(expected_one_of(Self::WORDS)),
        }
    }
}

words! {
    Axis {
        "x" => Self::X,
        "y" => Self::Y,
        "z" => Self::Z,
        "-x" => Self::NegativeX,
        "-y" => Self::NegativeY,
        "-z" => Self::NegativeZ,
    }
    Axes { "opengl" => Self::OpenGl, "opencv" => Self::OpenCv }
    Antialiasing { "none" => Self::None, "msaa4" => Self::Msaa4, "ssaa4" => Self::Ssaa4, "ssaa16" => Self::Ssaa16 }
    Visibility { "zbuffer" => Self::ZBuffer, "painter" => Self::Painter }
    DeviceKind { "cpu" => Self::Cpu, "gpu" => Self::Gpu }
    Interpolation { "perspective" => Self::Perspective, "affine" => Self::Affine }
    Frequency { "flat" => Self::Flat, "gouraud" => Self::Gouraud, "phong" => Self::Phong }
    ToneMap { "neutral" => Self::Neutral, "aces" => Self::Aces, "none" => Self::None }
    EnvironmentShadows { "off" => Self::Off, "fast" => Self::Fast, "fine" => Self::Fine }
    Wrap { "repeat" => Self::Repeat, "mirror" => Self::Mirror, "clamp" => Self::Clamp }
    Layout { "latlong" => Self::LatLong, "sphere" => Self::Sphere, "cube" => Self::Cube }
    Shading {
        "auto" => None,
        "pbr" => Some(Reflectance::Pbr),
        "blinn-phong" => Some(Reflectance::BlinnPhong),
        "phong" => Some(Reflectance::Phong),
        "lambert" => Some(Reflectance::Lambert),
        "ambient" => Some(Reflectance::Ambient),
        "unlit" => Some(Reflectance::Unlit),
    }
    Filter {
        "nearest" => Self::Nearest,
        "bilinear" => Self::Bilinear,
        "bicubic" => Self::Bicubic,
        "trilinear" => Self::Trilinear,
        "sharp" => Self::Sharp,
        "anisotropic" => Self::Anisotropic,
    }
    VertexNormals {
        "average" => Some(NormalWeighting::Average),
        "area" => Some(NormalWeighting::Area),
        "angle" => Some(NormalWeighting::Angle),
        "none" => None,
    }
    Pattern {
        "perlin" => Self::Perlin,
        "fractal" => Self::Fractal,
        "turbulence" => Self::Turbulence,
        "marble" => Self::Marble,
        "wood" => Self::Wood,
    }
    OutputFormat {
        "png" => Self::Png,
        "jpg" => Self::Jpeg,
        "webp" => Self::WebP,
        "exr" => Self::Exr,
        "gif" => Self::Gif,
        "apng" => Self::Apng,
    }
    TransformsStyle {
        "plain" => Self::Plain,
        "nerf" => Self::Nerf,
        "instant-ngp" => Self::InstantNgp,
        "nerfstudio" => Self::Nerfstudio,
    }
    SimdLevel {
        "best" => Self::best(),
        "avx2" => Self::avx2().ok_or("this processor has no AVX2")?,
        "baseline" => Self::BASELINE,
    }
}
