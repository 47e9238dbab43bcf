//! From options to the types that the renderer takes.

use std::path::PathBuf;
use std::sync::Arc;

use rastrum_io::ImageLoader;
use rastrum_math::Rgb;
use rastrum_pipeline::{Background, Outputs, Settings, Surroundings};
use rastrum_scene::Lens;
use rastrum_shading::{EnvironmentLight, Overrides};
use rastrum_texture::ColorSpace;

use super::maps::Maps;
use super::{Plan, Preset};
use crate::Error;
use crate::edits::{Edits, Paint};
use crate::environment::{environment_of, read_environment_with};
use crate::options::{BackgroundSource, EnvironmentSource, Options, environment_files, load_options};
use crate::scenes::Staging;
use crate::views::{CameraList, Replacements, Views, given_pose};

const WIREFRAME: [u8; 3] = [0x10; 3];
const PANORAMA_SIZE: [u32; 2] = [2048, 1024];
const BUMP_HEIGHT: f32 = 0.01;
const DISPLACEMENT_HEIGHT: f32 = 0.04;
/// The exponent where its map is white.
const MAPPED_SHININESS: f32 = 128.0;

impl Plan {
    /// Checks the options, and then reads the environment, maps and cameras that they name. What is
    /// wrong with the options themselves is an [`Error::Usage`].
    pub fn new(options: &Options, outputs: Outputs) -> Result<Self, Error> {
        Self::with_preset(options, outputs, Preset::default())
    }

    /// The same, with other defaults.
    pub fn with_preset(options: &Options, outputs: Outputs, preset: Preset) -> Result<Self, Error> {
        // There is no `..`, so a new option does not compile until it has its place below.
        #[rustfmt::skip]
        #[deny(unused_variables)]
        let Options {
            asset_root, max_memory, scene: _, variant: _, animation: _, time: _, joints: _,
            size, eye, target, up, azimuth, elevation, camera, pose, axes, near, far,
            fov: _, orthographic: _, intrinsics: _, skew: _, distortion: _, fisheye: _, panorama: _,
            turntable, views, elevations, seed, cameras, frames, fps,
            light, headlight, ambient, environment, environment_layout, cube_face, environment_intensity,
            environment_rotation, environment_shadows, shadows, ground_shadow,
            background, uv_space, exposure, tonemap, aa, wireframe, wireframe_color, line_width, point_size,
            shading, frequency, filter, wrap, visibility, interpolation, mip_levels, device, simd,
            kd, kd_map, ka, ka_map, specular, specular_map, shininess, shininess_map, metallic, roughness,
            normal_map, bump_map, bump_height, occlusion_map,
            back_faces, lines, points, point_radius, vertex_normals, crease_angle, subdivide, displacement_map, displacement_height,
        } = options.clone();

        let base = preset.settings;
        let lens = options.lens();
        let environment_files = environment_files(&environment, &cube_face);
        let wireframe_color =
            wireframe_color.or(base.wireframe).unwrap_or(Rgb::from_srgb8(WIREFRAME).opaque());
        let mut settings = Settings {
            size: size.unwrap_or(if lens == Some(Lens::Panorama) { PANORAMA_SIZE } else { base.size }),
            outputs: Outputs { ids: outputs.ids || outputs.objects, ..outputs },
            uv_space: uv_space.unwrap_or(base.uv_space),
            antialiasing: aa.unwrap_or(base.antialiasing),
            visibility: visibility.unwrap_or(base.visibility),
            interpolation: interpolation.unwrap_or(base.interpolation),
            frequency: frequency.unwrap_or(base.frequency),
            overrides: Overrides {
                reflectance: shading.unwrap_or(base.overrides.reflectance),
                // With a map, these two are edits instead.
                specular: specular.or(base.overrides.specular).filter(|_| specular_map.is_none()),
                shininess: shininess.or(base.overrides.shininess).filter(|_| shininess_map.is_none()),
                filter: filter.or(base.overrides.filter),
            },
            mip_levels: mip_levels.unwrap_or(base.mip_levels),
            lights: if light.is_empty() { base.lights } else { Some(light) },
            headlight: headlight.map_or(base.headlight, |headlight| headlight.0),
            ambient: ambient.unwrap_or(base.ambient),
            environment: match &environment {
                Some(EnvironmentSource::Ready(surroundings)) => surroundings.clone(),
                None if environment_files.is_empty() => base.environment,
                // It stands in until the image is ready.
                _ => Surroundings::Studio,
            },
            environment_intensity: environment_intensity.unwrap_or(base.environment_intensity),
            environment_rotation: environment_rotation.map_or(base.environment_rotation, f64::to_radians),
            environment_shadows: environment_shadows.unwrap_or(base.environment_shadows),
            shadows: shadows.unwrap_or(base.shadows),
            ground_shadow: ground_shadow.unwrap_or(base.ground_shadow),
            exposure: exposure.unwrap_or(base.exposure),
            tone_map: tonemap.unwrap_or(base.tone_map),
            background: match &background {
                Some(BackgroundSource::Ready(background)) => background.clone(),
                _ => inherited_background(base.background, &environment),
            },
            wireframe: wireframe.unwrap_or(base.wireframe.is_some()).then_some(wireframe_color),
            point_size: point_size.unwrap_or(base.point_size),
            line_width: line_width.unwrap_or(base.line_width),
            simd: simd.unwrap_or(base.simd),
            ..base
        };
        options.validate(&settings, lens)?;
        if let Some(kind) = device {
            settings.device = kind.open()?;
        }

        let load_options = load_options(asset_root, max_memory);
        let replacements = Replacements { size, axes, lens };
        let read_list =
            |path: PathBuf| CameraList::read(&path, replacements, settings.size, load_options.limits.memory);
        let seed = seed.unwrap_or_default();
        let views = Views {
            list: cameras.map(read_list).transpose()?,
            pose: given_pose(pose, axes)?,
            axes,
            up,
            camera,
            preset: preset.view,
            eye,
            target,
            azimuth: azimuth.map(f64::to_radians),
            elevation: elevation.map(f64::to_radians),
            lens,
            near,
            far,
            turntable,
            over_sphere: views,
            elevations: elevations.unwrap_or([-90.0, 90.0]).map(f64::to_radians),
            seed,
        };
        settings.size = views.list.as_ref().map_or(settings.size, |list| list.size);

        let images = ImageLoader::new(&load_options);
        if outputs.any_color() {
            let map = match &environment {
                Some(EnvironmentSource::Image(image)) => Some(environment_of(image, environment_layout)?),
                _ if environment_files.is_empty() => None,
                _ => Some(read_environment_with(&images, environment_files, environment_layout)?),
            };
            if let Some(map) = map {
                settings.environment = Surroundings::Map(Arc::new(EnvironmentLight::new(map)?));
            }
            if let Some(BackgroundSource::File(path)) = &background {
                settings.background = Background::Image(images.photograph(path)?);
            }
        }

        let maps = Maps { images: &images, seed };
        let factor = shininess.unwrap_or(MAPPED_SHININESS);
        let edits = Edits {
            kd: maps.color(kd, kd_map)?,
            ka: maps.color(ka, ka_map)?,
            ks: maps.color(specular, specular_map)?.filter(|paint| paint.map.is_some()),
            exponent: maps.numbers(shininess_map)?.map(|map| Paint { factor, map: Some(map) }),
            metallic,
            roughness,
            normal_map: normal_map.map(|path| images.texture(&path, ColorSpace::Linear)).transpose()?,
            bump: maps.relief(bump_map, bump_height.unwrap_or(BUMP_HEIGHT))?,
            occlusion: maps.numbers(occlusion_map)?,
            wrap,
            double_sided: back_faces,
            without_lines: lines == Some(false),
            without_points: points == Some(false),
            point_radius,
            normals: vertex_normals.or(crease_angle.map(|_| Some(Default::default()))),
            crease_angle: crease_angle.map(f32::to_radians),
            subdivisions: subdivide,
            displacement: maps
                .relief(displacement_map, displacement_height.unwrap_or(DISPLACEMENT_HEIGHT))?,
        };
        let image_memory = images.memory();

        Ok(Self {
            takes_shape_from_model: views.camera.is_some() && size.is_none() && lens != Some(Lens::Panorama),
            load_options,
            staging: Staging { pose: options.model_pose(), up: views.up(), edits },
            views,
            frames,
            fps,
            settings,
            files: options.files().map(PathBuf::from).collect(),
            all_textures: outputs.any_color(),
            image_memory,
        })
    }
}

/// A preset's background, unless that is the environment which the options turn off.
fn inherited_background(preset: Background, environment: &Option<EnvironmentSource>) -> Background {
    match (&preset, environment) {
        (Background::Environment, Some(EnvironmentSource::Ready(Surroundings::None))) => {
            Settings::default().background
        }
        _ => preset,
    }
}
