//! Everything that can be asked of a render, with one field for each option.

mod checks;
mod files;
mod flags;
mod given;
mod lens;
mod sources;
mod values;
mod words;

use std::path::PathBuf;

use rastrum_math::nalgebra::{Matrix4, Point3};
use rastrum_math::{Axis, Rgb, Rgba, SimdLevel};
use rastrum_pipeline::{Antialiasing, EnvironmentShadows, Frequency};
use rastrum_raster::{Interpolation, Visibility};
use rastrum_scene::Choice;
use rastrum_shading::{Light, ToneMap};
use rastrum_texture::{Filter, Layout, Wrap};

use crate::views::Axes;

pub(crate) use self::files::{environment_files, load_options};
pub(crate) use self::flags::{Field, flags};
pub use self::flags::{Flag, Flags};
pub use self::given::Given;
pub use self::sources::{BackgroundSource, EnvironmentSource, MapSource};
pub use self::values::{Bytes, Coefficients, Headlight, JointPositions, Value};
pub use self::words::{DeviceKind, Shading, TransformsStyle, VertexNormals};

flags! {
    /// What is drawn, and how. A field that is not set has its default. Angles are in degrees.
    pub struct Options {
        "Model" {
            /// A folder that the model may read files from, besides its own
            asset_root: Option<PathBuf> = "DIR",
            /// The most memory that a model and its images may take; what fits, up to 16G, if not given
            max_memory: Option<Bytes> = "SIZE",
            /// One of the file's scenes, by name or index
            scene: Option<Choice> = "NAME",
            /// One of the file's sets of materials, by name or index
            variant: Option<Choice> = "NAME",
            /// One of the file's animations, by name or index; the first, if only a time is given
            animation: Option<Choice> = "NAME",
            /// The moment of the animation. Without it or an animation, the model is at rest
            time: Option<f64> = "SECONDS",
            /// The positions of a robot's joints, in radians and metres; 0 for those that are not named
            joints: Option<JointPositions> = "NAME=VALUE,...",
        }
        "Camera" {
            /// The picture's size in pixels; 1024x1024 if not given, or 1024 long in the shape of `camera`
            size: Option<[u32; 2]> = "WxH",
            /// Where the camera is, in the file's own coordinates. Without it, the model fills the frame
            eye: Option<Point3<f64>> = "X,Y,Z",
            /// What the camera looks at and turns about; the model's centre, if not given
            target: Option<Point3<f64>> = "X,Y,Z",
            /// Orients the camera and the default lighting: -y for the identity as an OpenCV `pose`, else the
            /// file's own. The model is never rotated
            up: Option<Axis> = "AXIS",
            /// The camera's angle about the up axis, from the front (default: 30)
            azimuth: Option<f64> = "DEGREES",
            /// The camera's angle above the horizon (default: 20)
            elevation: Option<f64> = "DEGREES",
            /// One of the file's own cameras, by name or index
            camera: Option<Choice> = "NAME",
            /// A rigid camera-to-world matrix: 12 or 16 numbers, row by row. It needs `axes`
            pose: Option<Matrix4<f64>> = "MATRIX",
            /// The camera's axes in `pose`, and in `cameras`, where they are otherwise OpenGL's
            axes: Option<Axes> = "AXES",
            /// The vertical field of view (default: 30)
            fov: Option<f64> = "DEGREES",
            /// An orthographic view, this many model units tall
            orthographic: Option<f64> = "HEIGHT",
            /// An OpenCV pinhole camera, where whole coordinates are pixel centres
            intrinsics: Option<[f64; 4]> = "FX,FY,CX,CY",
            /// The entry beside FX in OpenCV's K, with `intrinsics` (default: 0)
            skew: Option<f64> = "PIXELS",
            /// OpenCV's distortion, with `intrinsics`. K3 may follow, or K3,K4,K5,K6
            distortion: Option<Coefficients> = "K1,K2,P1,P2",
            /// OpenCV's fisheye model, with `intrinsics`. Depth is then the distance from the eye
            fisheye: Option<[f64; 4]> = "K1,K2,K3,K4",
            /// A full latitude-longitude view, 2048x1024 unless `size` is given. Without a camera it is level,
            /// and taken from the model's centre. Depth is the distance from the eye
            panorama: Option<bool> = "",
            /// The distance of the near plane; fitted to the scene, if not given
            near: Option<f64> = "DISTANCE",
            /// The distance of the far plane; fitted to the scene, if not given
            far: Option<f64> = "DISTANCE",
        }
        "Many views" {
            /// N views, turned about the up axis through the target. Lights stay put
            turntable: Option<u32> = "N",
            /// N views, spread evenly over a sphere around the target
            views: Option<u32> = "N",
            /// The band of that sphere (default: -90,90)
            elevations: Option<[f64; 2]> = "LOW,HIGH",
            /// Picks the views over the sphere, and the noise of solid textures (default: 0)
            seed: Option<u32> = "N",
            /// The views of a NeRF-style transforms.json
            cameras: Option<PathBuf> = "FILE",
            /// N frames of the animation: 1/fps apart with `fps`, or else spread over its length
            frames: Option<u32> = "N",
            /// Frames per second, of `frames` and of a GIF or APNG
            fps: Option<f64> = "RATE",
        }
        "Light" {
            /// directional:X,Y,Z:I (towards the light), point:X,Y,Z:I or spot:X,Y,Z:DX,DY,DZ:INNER,OUTER:I,
            /// where I is a number or R,G,B. Repeatable; replaces the file's lights and the default ones
            light: Vec<Light> = "LIGHT",
            /// A light that shines along the view axis: on, or its intensity as a number or R,G,B. It joins any
            /// `light`, and replaces the file's lights and the default ones
            headlight: Option<Headlight> = "",
            /// Light from everywhere, which adds A × ka × occlusion (default: 0)
            ambient: Option<Rgb> = "A",
            /// Image-based light: studio, none or an image file (default: studio)
            environment: Option<EnvironmentSource> = "SOURCE",
            /// The layout of that file; told by its shape, if not given
            environment_layout: Option<Layout> = "LAYOUT",
            /// An environment as six images: a skybox's right, left, top, bottom, front and back
            cube_face: Vec<PathBuf> = "FILE",
            /// Multiplies the environment's light (default: 1)
            environment_intensity: Option<f32> = "FACTOR",
            /// Turns the environment about the up axis (default: 0)
            environment_rotation: Option<f64> = "DEGREES",
            /// How objects block the environment's light (default: fast)
            environment_shadows: Option<EnvironmentShadows> = "off|fast|fine",
            /// Whether lights cast shadows
            shadows: Option<bool> = "on|off",
            /// Lays a soft shadow on the ground under the model
            ground_shadow: Option<bool> = "",
        }
        "Picture" {
            /// #rrggbb, #rrggbbaa, transparent, environment, or an image, which is stretched to fill the
            /// picture (default: transparent)
            background: Option<BackgroundSource> = "SOURCE",
            /// Draws each triangle where its texture coordinates lie, to bake a texture
            uv_space: Option<bool> = "",
            /// Multiplies all light before tone mapping (default: 1)
            exposure: Option<f32> = "FACTOR",
            /// The curve from light to picture; none clamps (default: neutral)
            tonemap: Option<ToneMap> = "CURVE",
            /// Anti-aliasing (default: msaa4)
            aa: Option<Antialiasing> = "MODE",
            /// Draws the edges of the triangles over them
            wireframe: Option<bool> = "",
            /// The colour of those edges (default: #101010)
            wireframe_color: Option<Rgba> = "COLOUR",
            /// The width of lines and of the wireframe (default: 1.5)
            line_width: Option<f32> = "PIXELS",
            /// The side of a point; enough for a cloud to close up, if not given
            point_size: Option<f32> = "PIXELS",
        }
        "Technique" {
            /// The reflectance model; auto is what each material asks for (default: auto)
            shading: Option<Shading> = "MODEL",
            /// Shades once per face, vertex or pixel (default: phong)
            frequency: Option<Frequency> = "RATE",
            /// The filter of every texture, in place of its own
            filter: Option<Filter> = "MODE",
            /// The wrap mode of every texture, in place of its own
            wrap: Option<Wrap> = "MODE",
            /// Which triangle is seen (default: zbuffer)
            visibility: Option<Visibility> = "MODE",
            /// How values vary across a triangle (default: perspective)
            interpolation: Option<Interpolation> = "MODE",
            /// Colours each pixel by the mip level that it reads
            mip_levels: Option<bool> = "",
            /// Where frames are drawn. A GPU does not give the same bytes (default: cpu)
            device: Option<DeviceKind> = "cpu|gpu",
            /// The instruction set, which changes no byte of the output (default: best)
            simd: Option<SimdLevel> = "LEVEL",
        }
        "Material" {
            /// The base colour, or kd: a number, R,G,B or #rrggbb
            kd: Option<Rgb> = "COLOUR",
            /// Multiplies kd. A MAP is an image file, or perlin, fractal, turbulence, marble or wood with
            /// an optional :SIZE, as a share of the model's longest side
            kd_map: Option<MapSource> = "MAP",
            /// ka, where it differs from kd
            ka: Option<Rgb> = "COLOUR",
            /// Multiplies ka
            ka_map: Option<MapSource> = "MAP",
            /// ks, for phong and blinn-phong
            specular: Option<Rgb> = "KS",
            /// Multiplies ks
            specular_map: Option<MapSource> = "MAP",
            /// The exponent of phong and blinn-phong
            shininess: Option<f32> = "P",
            /// Multiplies the exponent, which is 128 unless it is given
            shininess_map: Option<MapSource> = "MAP",
            /// From 0 for a dielectric to 1 for a metal. It makes every material PBR
            metallic: Option<f32> = "SHARE",
            /// From 0 for a mirror to 1. It makes every material PBR
            roughness: Option<f32> = "SHARE",
            /// A tangent-space normal map, with green up
            normal_map: Option<PathBuf> = "FILE",
            /// Heights that bend the normals
            bump_map: Option<MapSource> = "MAP",
            /// The height of white in it, as a share of the model's longest side (default: 0.01)
            bump_height: Option<f32> = "SHARE",
            /// How much ambient and environment light arrives
            occlusion_map: Option<MapSource> = "MAP",
        }
        "Shape" {
            /// Whether faces are drawn from behind; as each material says, if not given
            back_faces: Option<bool> = "on|off",
            /// Whether the model's lines are drawn (default: on)
            lines: Option<bool> = "on|off",
            /// Whether its points are drawn (default: on)
            points: Option<bool> = "on|off",
            /// Draws points as discs of this radius in model units, so that nearer ones are larger
            point_radius: Option<f32> = "DISTANCE",
            /// Makes vertex normals from the faces, weighted like this; none shades flat
            vertex_normals: Option<VertexNormals> = "WEIGHT",
            /// Makes vertex normals, and keeps edges that bend by more than this sharp
            crease_angle: Option<f32> = "DEGREES",
            /// Cuts each triangle into four, N times over; under displacement, as often as stays quick
            subdivide: Option<u32> = "N",
            /// Heights that move the vertices along their normals
            displacement_map: Option<MapSource> = "MAP",
            /// The height of white in it, as a share of the model's longest side (default: 0.04)
            displacement_height: Option<f32> = "SHARE",
        }
    }
}
