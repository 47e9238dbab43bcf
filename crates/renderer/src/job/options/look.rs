//! From options to the types that the renderer takes.

use std::path::{Path, PathBuf};

use rastrum_io::{ImageLoader, LoadOptions};
use rastrum_scene::Pose;
use rastrum_texture::ColorSpace;

use super::{EnvironmentSource, MapSource, Options};
use crate::edits::{Edits, Paint, Relief, Swatch};
use crate::{Background, Error, Lens, Overrides, Rgb, Settings, Surroundings};

const WIREFRAME: [u8; 3] = [0x10; 3];
const BUMP_HEIGHT: f32 = 0.01;
const DISPLACEMENT_HEIGHT: f32 = 0.04;
/// The exponent where its map is white.
const MAPPED_SHININESS: f32 = 128.0;

impl Options {
    /// How a model is read.
    pub fn load_options(&self) -> LoadOptions {
        let mut options = LoadOptions { asset_root: self.asset_root.clone(), ..LoadOptions::default() };
        options.limits.memory = self.max_memory.map_or(options.limits.memory, |bytes| bytes.0);
        options
    }

    /// Which scene, moment and variant of a model is shown.
    pub fn model_pose(&self) -> Pose {
        Pose {
            scene: self.scene.clone(),
            animation: self.animation.clone(),
            time: self.time,
            variant: self.variant.clone(),
        }
    }

    /// The lens, if one is named.
    pub(crate) fn lens(&self) -> Option<Lens> {
        let perspective = self.fov.map(|fov| Lens::Perspective { fov: fov.to_radians() });
        let pinhole =
            self.intrinsics.map(|[fx, fy, cx, cy]| Lens::Intrinsics { focal: [fx, fy], principal: [cx, cy] });
        perspective.or(pinhole).or(self.orthographic.map(|height| Lens::Orthographic { height }))
    }

    /// The options over `base`. The studio stands in for an environment that has yet to be read.
    pub(crate) fn settings(&self, base: Settings) -> Settings {
        let wireframe =
            self.wireframe_color.or(base.wireframe).unwrap_or(Rgb::from_srgb8(WIREFRAME).with_alpha(1.0));
        Settings {
            size: self.size.unwrap_or(base.size),
            antialiasing: self.aa.unwrap_or(base.antialiasing),
            visibility: self.visibility.unwrap_or(base.visibility),
            interpolation: self.interpolation.unwrap_or(base.interpolation),
            frequency: self.frequency.unwrap_or(base.frequency),
            overrides: Overrides {
                reflectance: self.shading.unwrap_or(base.overrides.reflectance),
                // With a map, these two are edits instead.
                specular: self.specular.or(base.overrides.specular).filter(|_| self.specular_map.is_none()),
                shininess: self
                    .shininess
                    .or(base.overrides.shininess)
                    .filter(|_| self.shininess_map.is_none()),
                filter: self.filter.or(base.overrides.filter),
            },
            mip_levels: self.mip_levels.unwrap_or(base.mip_levels),
            lights: if self.light.is_empty() { base.lights } else { Some(self.light.clone()) },
            ambient: self.ambient.unwrap_or(base.ambient),
            environment: match &self.environment {
                Some(EnvironmentSource::Ready(surroundings)) => surroundings.clone(),
                None if self.cube_face.is_empty() => base.environment,
                _ => Surroundings::Studio,
            },
            environment_intensity: self.environment_intensity.unwrap_or(base.environment_intensity),
            environment_rotation: self
                .environment_rotation
                .map_or(base.environment_rotation, f64::to_radians),
            shadows: self.shadows.unwrap_or(base.shadows),
            ground_shadow: self.ground_shadow.unwrap_or(base.ground_shadow),
            exposure: self.exposure.unwrap_or(base.exposure),
            tone_map: self.tonemap.unwrap_or(base.tone_map),
            background: self.background.unwrap_or(match self.environment {
                // The base's background may be the environment that has just been turned off.
                Some(EnvironmentSource::Ready(Surroundings::None))
                    if base.background == Background::Environment =>
                {
                    Settings::default().background
                }
                _ => base.background,
            }),
            wireframe: self.wireframe.unwrap_or(base.wireframe.is_some()).then_some(wireframe),
            point_size: self.point_size.unwrap_or(base.point_size),
            line_width: self.line_width.unwrap_or(base.line_width),
            simd: self.simd.unwrap_or(base.simd),
            ..base
        }
    }

    pub(super) fn maps(&self) -> impl Iterator<Item = &MapSource> {
        let colors = [&self.kd_map, &self.ka_map, &self.specular_map];
        let numbers = [&self.shininess_map, &self.bump_map, &self.occlusion_map, &self.displacement_map];
        colors.into_iter().chain(numbers).flatten()
    }

    /// The files that the environment is read from: none, one or six.
    pub(crate) fn environment_files(&self) -> &[PathBuf] {
        match &self.environment {
            Some(EnvironmentSource::File(path)) => std::slice::from_ref(path),
            _ => &self.cube_face,
        }
    }

    /// Every file that the options name for reading.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let maps =
            self.maps().filter_map(|map| if let MapSource::File(path) = map { Some(path) } else { None });
        maps.chain(&self.normal_map).chain(self.environment_files()).chain(&self.cameras).map(AsRef::as_ref)
    }

    /// The changes to the scene. This reads their images.
    pub(crate) fn edits(&self, images: &ImageLoader) -> Result<Edits, Error> {
        let swatch = |source: &Option<MapSource>, space| -> Result<_, Error> {
            Ok(match *source {
                Some(MapSource::File(ref path)) => Some(Swatch::Image(images.texture(path, space)?)),
                Some(MapSource::Solid(pattern, size)) => {
                    Some(Swatch::Solid { pattern, size, seed: self.seed.unwrap_or_default() })
                }
                None => None,
            })
        };
        let color = |factor: Option<Rgb>, map| -> Result<_, Error> {
            let map = swatch(map, ColorSpace::Srgb)?;
            Ok(factor.or(map.is_some().then_some(Rgb::WHITE)).map(|factor| Paint { factor, map }))
        };
        let relief = |map, height| -> Result<_, Error> {
            Ok(swatch(map, ColorSpace::Linear)?.map(|map| Relief { map, height }))
        };
        let factor = self.shininess.unwrap_or(MAPPED_SHININESS);
        Ok(Edits {
            kd: color(self.kd, &self.kd_map)?,
            ka: color(self.ka, &self.ka_map)?,
            ks: color(self.specular, &self.specular_map)?.filter(|paint| paint.map.is_some()),
            exponent: swatch(&self.shininess_map, ColorSpace::Linear)?
                .map(|map| Paint { factor, map: Some(map) }),
            metallic: self.metallic,
            roughness: self.roughness,
            normal_map: self
                .normal_map
                .as_ref()
                .map(|path| images.texture(path, ColorSpace::Linear))
                .transpose()?,
            bump: relief(&self.bump_map, self.bump_height.unwrap_or(BUMP_HEIGHT))?,
            occlusion: swatch(&self.occlusion_map, ColorSpace::Linear)?,
            wrap: self.wrap,
            normals: self.vertex_normals.or(self.crease_angle.map(|_| Some(Default::default()))),
            crease_angle: self.crease_angle.map(f32::to_radians),
            subdivisions: self.subdivide,
            displacement: relief(
                &self.displacement_map,
                self.displacement_height.unwrap_or(DISPLACEMENT_HEIGHT),
            )?,
        })
    }
}
